//! Reads a file of bounded size as text.

use std::io;
use std::path::Path;

use crate::error::{Fault, MapError};
use crate::limits::MAX_FILE_BYTES;
use crate::origin::Origin;

/// Reads a UTF-8 file of at most `max_bytes` and drops its byte order mark.
///
/// `unreadable` words a failure to read, because the blame may lie with another file that named
/// this one.
pub(crate) fn read(
    origin: Origin,
    path: &Path,
    max_bytes: u64,
    unreadable: impl FnOnce(io::Error) -> MapError,
) -> Result<String, MapError> {
    let Some(bytes) = origin.read(path, max_bytes).map_err(unreadable)? else {
        let cause = format!("the map's files are past the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Fault::new(cause, "split the map or compress its layers").in_file(path));
    };
    let mut text = String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        Fault::new("the text is not UTF-8", "save the file as UTF-8")
            .at(path, 1 + line_breaks(valid))
    })?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}

/// The error for a map's own file that cannot be read.
pub(crate) fn unreadable_map(path: &Path, error: &io::Error) -> MapError {
    Fault::new(format!("cannot read the map: {error}"), "check the path and its permissions")
        .in_file(path)
}

pub(crate) fn line_breaks(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte == b'\n').count()
}
