//! A TOML value that knows where it stands.

use std::collections::BTreeMap;

use toml::de::{DeTable, DeValue};

use super::problem::{Report, Spot};
use crate::error::{quoted, reported};

/// Recovery from one mistake can make the parser stumble over all that follows.
const SYNTAX_PROBLEMS_A_FILE: usize = 10;

pub(super) struct Node {
    pub spot: Spot,
    pub data: Data,
    /// A problem has been reported in it, so what it seems to say would mislead further checks.
    pub damaged: bool,
}

pub(super) enum Data {
    Flag(bool),
    Whole(i128),
    Number(f64),
    Text(String),
    Date,
    List(Vec<Node>),
    Table(BTreeMap<String, Node>),
    /// Stands in for a key that is missing or misspelt.
    Unknown,
}

impl Node {
    pub fn unknown(spot: Spot) -> Self {
        Self { spot, data: Data::Unknown, damaged: true }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        match &self.data {
            Data::Table(table) => table.get(key),
            _ => None,
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &Node)> {
        let table = if let Data::Table(table) = &self.data { Some(table) } else { None };
        table.into_iter().flatten().map(|(key, node)| (key.as_str(), node))
    }

    pub fn items(&self) -> &[Node] {
        if let Data::List(items) = &self.data { items } else { &[] }
    }

    pub fn text(&self) -> Option<&str> {
        if let Data::Text(text) = &self.data { Some(text) } else { None }
    }

    /// The value in a few words.
    pub fn described(&self) -> String {
        match &self.data {
            Data::Flag(flag) => flag.to_string(),
            Data::Whole(number) => number.to_string(),
            Data::Number(number) => format!("{number:?}"),
            Data::Text(text) => format!("the text {}", quoted(text)),
            Data::Date => "a date or time".into(),
            Data::List(_) => "a list".into(),
            Data::Table(_) => "a table".into(),
            Data::Unknown => "missing".into(),
        }
    }
}

/// The keys of a file, unless its syntax is wrong.
pub(super) fn parse(text: &str, file: u32, report: &mut Report) -> Option<BTreeMap<String, Node>> {
    let lines = Lines { file, breaks: text.match_indices('\n').map(|(at, _)| at).collect() };
    let (table, mut errors) = DeTable::parse_recoverable(text);
    if errors.is_empty() {
        return Some(lines.table(table.into_inner()));
    }
    let spot = |error: &toml::de::Error| lines.spot(error.span().map_or(0, |span| span.start));
    errors.sort_by_key(spot);
    errors.dedup_by_key(|error| spot(error));
    for error in errors.iter().take(SYNTAX_PROBLEMS_A_FILE) {
        let cure = if error.message().contains("duplicate") {
            "keep one of the two, or rename it; a `[table]` has one header in a file, with all its entries below"
        } else {
            "write `[table.id]` or `key = value`, with texts in straight quotes and a point in fractions"
        };
        report.at(spot(error), format!("this is not TOML: {}", reported(error.message())), cure);
    }
    None
}

struct Lines {
    file: u32,
    breaks: Vec<usize>,
}

impl Lines {
    fn spot(&self, offset: usize) -> Spot {
        Spot { file: self.file, line: 1 + self.breaks.partition_point(|&at| at < offset) as u32 }
    }

    fn table(&self, table: DeTable) -> BTreeMap<String, Node> {
        let entries = table.into_iter().map(|(key, value)| {
            let node = self.node(key.span().start, value.into_inner());
            (key.into_inner().into_owned(), node)
        });
        entries.collect()
    }

    /// The parser limits the depth.
    fn node(&self, offset: usize, value: DeValue) -> Node {
        let data = match value {
            DeValue::Boolean(flag) => Data::Flag(flag),
            DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
                .map_or(Data::Number(f64::INFINITY), Data::Whole),
            DeValue::Float(number) => Data::Number(number.as_str().parse().unwrap_or(f64::NAN)),
            DeValue::String(text) => Data::Text(text.into_owned()),
            DeValue::Datetime(_) => Data::Date,
            DeValue::Array(items) => Data::List(
                items
                    .into_iter()
                    .map(|item| self.node(item.span().start, item.into_inner()))
                    .collect(),
            ),
            DeValue::Table(table) => Data::Table(self.table(table)),
        };
        Node { spot: self.spot(offset), data, damaged: false }
    }
}
