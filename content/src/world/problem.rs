//! What is wrong with a world.

use std::fmt;

use serde::Serialize;

use crate::error::{MapError, write_escaped};
use crate::limits::MAX_PROBLEMS;

/// One mistake in a world. It displays as one line, `file:line: cause; suggestion`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// Relative to the world's folder, which itself is `.`.
    pub file: String,
    /// Counted from 1. A problem of a whole file has none.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
    /// What to do about it.
    pub suggestion: String,
}

/// Why a world was refused: at least one [`Problem`], in the order of files and lines. It displays
/// as one line for each, and serializes as a list.
#[derive(Clone, PartialEq, Eq, Serialize)]
pub struct Problems(Vec<Problem>);

impl Problems {
    /// One that is about a whole file. `error` names the cause, and after a semicolon the cure.
    pub(super) fn of_file(file: &std::path::Path, error: impl fmt::Display) -> Self {
        let text = error.to_string();
        let (cause, cure) =
            text.rsplit_once("; ").unwrap_or((&text, "check the file and its permissions"));
        let file = file.display().to_string();
        Self(vec![Problem { file, line: None, cause: cause.into(), suggestion: cure.into() }])
    }

    /// All of them.
    pub fn list(&self) -> &[Problem] {
        &self.0
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, cause, suggestion } = self;
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        write_escaped(formatter, &format!("{file}{line}: {cause}; {suggestion}"))
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.0.iter().map(Problem::to_string).collect();
        formatter.write_str(&lines.join("\n"))
    }
}

/// As it displays, so that a test that unwraps one can be read.
impl fmt::Debug for Problems {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "\n{self}")
    }
}

impl std::error::Error for Problem {}

impl std::error::Error for Problems {}

/// A line of one of the [`Report`]'s files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Spot {
    pub file: u32,
    pub line: u32,
}

/// Collects problems.
#[derive(Default)]
pub(super) struct Report {
    files: Vec<String>,
    problems: Vec<Problem>,
    cut_short: bool,
}

impl Report {
    /// The number by which spots name this file.
    pub fn register(&mut self, file: &str) -> u32 {
        self.files.push(file.to_owned());
        self.files.len() as u32 - 1
    }

    /// As `file:line`.
    pub fn name(&self, spot: Spot) -> String {
        format!("{}:{}", self.files[spot.file as usize], spot.line)
    }

    pub fn at(&mut self, spot: Spot, cause: impl Into<String>, suggestion: impl Into<String>) {
        let file = self.files[spot.file as usize].clone();
        self.push(file, Some(spot.line as usize), cause.into(), suggestion.into());
    }

    pub fn in_file(&mut self, file: &str, cause: impl Into<String>, suggestion: impl Into<String>) {
        self.push(file.to_owned(), None, cause.into(), suggestion.into());
    }

    pub fn of_map(&mut self, error: MapError) {
        self.push(error.file, error.line, error.fault.cause, error.fault.cure);
    }

    fn push(&mut self, file: String, line: Option<usize>, cause: String, suggestion: String) {
        if self.is_full() {
            self.cut_short = true;
        } else {
            self.problems.push(Problem { file, line, cause, suggestion });
        }
    }

    pub fn is_full(&self) -> bool {
        self.problems.len() >= MAX_PROBLEMS
    }

    pub fn finish(mut self) -> Result<(), Problems> {
        self.problems.sort();
        self.problems.dedup();
        if self.cut_short {
            self.problems.push(Problem {
                file: ".".into(),
                line: None,
                cause: format!("there are more than {MAX_PROBLEMS} problems"),
                suggestion: "correct these, and check again".into(),
            });
        }
        if self.problems.is_empty() { Ok(()) } else { Err(Problems(self.problems)) }
    }
}
