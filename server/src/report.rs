//! What reporting commands print on standard output.

use std::io::{ErrorKind, Write};

use anyhow::Result;
use serde_json::Value;

#[derive(Clone, Copy, clap::Args)]
pub(crate) struct Format {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Format {
    /// Prints an object as JSON, or as a table of its keys and values.
    pub fn print(self, report: &Value) -> Result<()> {
        let Some(entries) = report.as_object().filter(|_| !self.json) else {
            return print(&report.to_string());
        };
        // An object within takes a row for each of its keys.
        let entries = entries.iter().flat_map(|(key, value)| {
            match value.as_object().filter(|it| !it.is_empty()) {
                Some(inner) => inner
                    .iter()
                    .map(|(part, value)| (format!("{key}.{}", part.escape_debug()), value))
                    .collect(),
                None => vec![(key.clone(), value)],
            }
        });
        let entries: Vec<_> = entries.collect();
        let width = entries.iter().map(|(key, _)| key.len()).max().unwrap_or(0);
        let rows = entries.iter().map(|(key, value)| match value {
            Value::String(text) => format!("{key:width$}  {}", text.escape_debug()),
            other => format!("{key:width$}  {other}"),
        });
        print(&rows.collect::<Vec<_>>().join("\n"))
    }
}

/// Prints a line. A reader that has gone away, as `head` does, is no error.
pub(crate) fn print(line: &str) -> Result<()> {
    match writeln!(std::io::stdout(), "{line}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Microseconds as milliseconds.
pub(crate) fn ms(us: u64) -> f64 {
    rounded(us as f64 / 1000.0, 1)
}

/// `value` with no more digits than a measurement deserves.
pub(crate) fn rounded(value: f64, decimals: i32) -> f64 {
    (value * 10f64.powi(decimals)).round() / 10f64.powi(decimals)
}
