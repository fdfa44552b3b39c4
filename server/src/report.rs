//! What reporting commands print on standard output.

use std::io::{ErrorKind, Write};

use anyhow::Result;
use serde_json::Value;

#[derive(Clone, Copy, clap::Args)]
pub(crate) struct Format {
    /// Print one JSON object
    #[arg(long, global = true)]
    pub json: bool,
}

impl Format {
    /// Prints an object as JSON, or else [rendered](render). Null stands for an empty one.
    pub fn print(self, report: &Value) -> Result<()> {
        print(&match (self.json, report) {
            (true, Value::Null) => "{}".into(),
            (true, _) => report.to_string(),
            (false, _) => render(report),
        })
    }
}

/// A row for each value, however deep, and after those a table for each list of objects.
pub(crate) fn render(report: &Value) -> String {
    fn gather<'a>(
        key: String,
        value: &'a Value,
        rows: &mut Vec<Vec<String>>,
        lists: &mut Vec<(String, &'a [Value])>,
    ) {
        match value {
            Value::Object(inner) if !inner.is_empty() => {
                let prefix = if key.is_empty() { key } else { key + "." };
                inner.iter().for_each(|(part, value)| {
                    gather(format!("{prefix}{}", one_line(part)), value, rows, lists)
                });
            }
            Value::Array(list) if list.first().is_some_and(Value::is_object) => {
                lists.push((key, list))
            }
            Value::Null if key.is_empty() => rows.push(vec!["done".into()]),
            _ => rows.push(vec![key, cell(value)]),
        }
    }
    let (mut rows, mut lists) = (Vec::new(), Vec::new());
    gather(String::new(), report, &mut rows, &mut lists);
    let tables = lists.into_iter().map(|(title, list)| {
        let keys = Vec::from_iter(list[0].as_object().into_iter().flat_map(|it| it.keys()));
        let body = list.iter().map(|it| keys.iter().map(|&key| cell(&it[key])).collect());
        format!(
            "{title}:\n{}",
            table([keys.iter().map(|it| one_line(it)).collect()].into_iter().chain(body).collect())
        )
    });
    Vec::from_iter([table(rows)].into_iter().chain(tables).filter(|it| !it.is_empty())).join("\n\n")
}

fn cell(value: &Value) -> String {
    match value {
        Value::String(text) => one_line(text),
        Value::Null => "-".into(),
        other => other.to_string(),
    }
}

/// Text that can neither steer a terminal nor pass for a line of its own.
pub(crate) fn one_line(text: &str) -> String {
    harmless(text).replace('\n', "\\n")
}

/// Pads the columns.
pub(crate) fn table(rows: Vec<Vec<String>>) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max().unwrap_or(0)
    };
    let widths = Vec::from_iter(
        (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(|it| width(it).min(1000)),
    );
    let line = |row: &Vec<String>| {
        String::from_iter(row.iter().zip(&widths).map(|(it, width)| format!("{it:width$}  ")))
            .trim_end()
            .to_owned()
    };
    Vec::from_iter(rows.iter().map(line)).join("\n")
}

/// Spells out whatever would steer a terminal or turn text around, except line feeds. JSON stays the same JSON.
pub(crate) fn harmless(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for letter in text.chars() {
        if throng_codec::is_disruptive(letter) && letter != '\n' {
            plain += &format!("\\u{:04x}", u32::from(letter));
        } else {
            plain.push(letter);
        }
    }
    plain
}

/// Prints a line. A reader that has gone away, as `head` does, is no error.
pub(crate) fn print(line: &str) -> Result<()> {
    match writeln!(std::io::stdout(), "{}", harmless(line)) {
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
