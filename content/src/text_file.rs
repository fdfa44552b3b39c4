//! Reads a file of bounded size as text.

use std::io;
use std::path::Path;

use crate::error::{Fault, MapError};
use crate::limits::MAX_FILE_BYTES;
use crate::origin::Origin;

/// The cause and the cure for bytes that are no text.
pub(crate) const NOT_UTF_8: [&str; 2] = ["the text is not UTF-8", "save the file as UTF-8"];

/// Gives the text without its byte order mark, or the number of the first line that is not UTF-8.
pub(crate) fn decode(bytes: &[u8]) -> Result<&str, usize> {
    let text = str::from_utf8(bytes).map_err(|it| 1 + line_breaks(&bytes[..it.valid_up_to()]))?;
    Ok(text.trim_start_matches('\u{feff}'))
}

/// Reads a UTF-8 file of at most `max_bytes`, and fails with `too_large` for a longer one.
///
/// `unreadable` words a failure to read, because the blame may lie with another file that named
/// this one.
pub(crate) fn read(
    origin: Origin,
    path: &Path,
    (max_bytes, too_large): (u64, fn() -> Fault),
    unreadable: impl FnOnce(io::Error) -> MapError,
) -> Result<String, MapError> {
    let bytes = origin.read(path, max_bytes).map_err(unreadable)?;
    let bytes = bytes.ok_or_else(|| too_large().in_file(path))?;
    let [cause, cure] = NOT_UTF_8;
    decode(&bytes).map(String::from).map_err(|line| Fault::new(cause, cure).at(path, line))
}

pub(crate) fn map_too_large() -> Fault {
    let cause = format!("the map's files are past the limit of {} MiB", MAX_FILE_BYTES >> 20);
    Fault::new(cause, "split the map or compress its layers")
}

/// The error for a map's own file that cannot be read.
pub(crate) fn unreadable_map(path: &Path, error: &io::Error) -> MapError {
    Fault::new(format!("cannot read the map: {error}"), "check the path and its permissions")
        .in_file(path)
}

pub(crate) fn line_breaks(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte == b'\n').count()
}
