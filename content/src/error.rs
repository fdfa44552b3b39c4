//! The one line that a bad map is refused with.

use std::fmt::{self, Write};
use std::path::Path;

/// Why a map was refused. It displays as one line, `file:line: cause; cure`.
///
/// The line is left out when the fault has none, as for a file that cannot be opened. For a map
/// made in memory, its name stands in for the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MapError {
    pub(crate) file: String,
    pub(crate) line: Option<usize>,
    pub(crate) fault: Fault,
}

impl fmt::Display for MapError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        let Fault { cause, cure } = &self.fault;
        write_escaped(formatter, &format!("{}{line}: {cause}; {cure}", self.file))
    }
}

/// Paths and libraries' messages may hold line breaks or terminal escapes too.
pub(crate) fn write_escaped(formatter: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') {
            write!(formatter, "{}", character.escape_default())?;
        } else {
            formatter.write_char(character)?;
        }
    }
    Ok(())
}

impl std::error::Error for MapError {}

/// What is wrong and what to do about it, from code that does not know where it is reading.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    pub cause: String,
    pub cure: String,
}

impl Fault {
    pub fn new(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Self { cause: cause.into(), cure: cure.into() }
    }

    pub fn in_file(self, file: impl AsRef<Path>) -> MapError {
        MapError { file: shortened_path(file.as_ref()), line: None, fault: self }
    }

    pub fn at(self, file: &Path, line: usize) -> MapError {
        MapError { line: Some(line), ..self.in_file(file) }
    }
}

/// Text from a file, escaped, shortened and in quotes.
pub(crate) fn quoted(text: &str) -> String {
    format!("{:?}", shortened(text, 60))
}

/// A library's message, which may repeat any amount of the file.
pub(crate) fn reported(error: impl fmt::Display) -> String {
    shortened(&error.to_string(), 120)
}

/// The path of a tileset or template comes from the map, so it can be of any length.
fn shortened_path(path: &Path) -> String {
    shortened(&path.to_string_lossy(), 1024)
}

fn shortened(text: &str, max_characters: usize) -> String {
    match text.char_indices().nth(max_characters) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
