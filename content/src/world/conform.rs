//! Holds the tree of a world's files against the schema: keys, types, ranges and references.
//!
//! What passes comes out as JSON with every default filled in. What does not is reported and left
//! out, so the result always deserializes and the other checks can run.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use super::merge::Merged;
use super::node::{Data, Node};
use super::problem::{Report, Spot};
use super::shape::{Choice, Record, Shape};
use super::suggest::{self, did_you_mean, nearest};
use super::wording::expected;
use crate::error::quoted;
use crate::limits::{FORMAT, MAX_ID_BYTES};

type Table = BTreeMap<String, Node>;

pub(super) fn conform(merged: &mut Merged, root: &Record, report: &mut Report) -> Value {
    let ids_of = |node: &Node| node.entries().map(|(id, _)| id.to_owned()).collect();
    let ids = merged.tables.iter().map(|(table, node)| (table.clone(), ids_of(node))).collect();
    let mut walk = Walk { ids, broken: &merged.broken, report };
    let tables = root.fields.iter().filter_map(|field| {
        let node = merged.tables.get_mut(field.name);
        let value = node.and_then(|node| walk.value(field.name, node, &field.shape));
        Some((field.name, value.or_else(|| field.default.clone())?))
    });
    tables.collect()
}

struct Walk<'a> {
    ids: BTreeMap<String, BTreeSet<String>>,
    broken: &'a [String],
    report: &'a mut Report,
}

impl Walk<'_> {
    fn value(&mut self, path: &str, node: &mut Node, shape: &Shape) -> Option<Value> {
        let spot = node.spot;
        let value = match (shape, &mut node.data) {
            (_, Data::Unknown) => None,
            (Shape::Flag, Data::Flag(flag)) => Some((*flag).into()),
            (&Shape::Number { whole, range }, &mut Data::Whole(number)) => {
                in_range(number as f64, whole, range).or_else(|| self.refuse(path, node, shape))
            }
            (&Shape::Number { whole, range }, &mut Data::Number(number)) => {
                in_range(number, whole, range).or_else(|| self.refuse(path, node, shape))
            }
            (Shape::Text { .. } | Shape::Reference(_) | Shape::Word(_), Data::Text(text)) => {
                self.admits(path, spot, text, shape).then(|| text.as_str().into())
            }
            (Shape::List { item, count }, Data::List(items)) => {
                let before = items.len();
                let list = self.list(path, spot, items, item, *count);
                node.damaged = items.len() < before;
                list
            }
            (Shape::Map { key, value, max_count }, Data::Table(table)) => {
                node.damaged = !self.fits(path, spot, table.len(), [0, *max_count]);
                Some(self.map(path, table, key, value))
            }
            (Shape::Record(record), Data::Table(table)) => {
                Some(self.record(path, spot, table, record).into())
            }
            (Shape::Variants(choice), Data::Table(table)) => {
                self.variant(path, spot, table, choice)
            }
            _ => self.refuse(path, node, shape),
        };
        node.damaged |= value.is_none()
            || node.items().iter().any(|item| item.damaged)
            || node.entries().any(|(_, entry)| entry.damaged);
        value
    }

    fn refuse(&mut self, path: &str, node: &Node, shape: &Shape) -> Option<Value> {
        let cure = match (&node.data, shape) {
            (&Data::Whole(format), _) if path == "world.format" && format > FORMAT.into() => {
                format!("this Throng reads format {FORMAT}, so update it")
            }
            (Data::Table(_), Shape::Text { .. }) if path.starts_with("translations.") => {
                "put the whole path in quotes, as in \"spells.fireball.name\" = \"Feuerball\""
                    .into()
            }
            _ => format!("write {}", expected(shape)),
        };
        self.report.at(node.spot, format!("{path} cannot be {}", node.described()), cure);
        None
    }

    /// Checks a text, which is a value or a key.
    fn admits(&mut self, path: &str, spot: Spot, text: &str, shape: &Shape) -> bool {
        let (cause, cure) = match shape {
            Shape::Text { max_bytes } if text.len() > *max_bytes => {
                (format!("{path} has {} bytes", text.len()), format!("shorten it to {max_bytes}"))
            }
            Shape::Word(choice) if !choice.words().any(|word| word == text) => {
                let cause = format!("{path} cannot name {}", quoted(text));
                (cause, suggest::one_of(text, choice.words()))
            }
            Shape::Reference(table) => {
                let ids = self.ids.get(*table);
                if ids.is_some_and(|ids| ids.contains(text)) {
                    return true;
                }
                if self.broken.iter().any(|file| file.contains(text)) {
                    return false;
                }
                let ids = ids.filter(|_| !self.report.is_full()).into_iter().flatten();
                let cause =
                    format!("{path} names {}, which is not among the {table}", quoted(text));
                (cause, suggest::define(table, text, ids.map(String::as_str)))
            }
            Shape::Id if !is_id(text) => {
                let cure = format!("use 1 to {MAX_ID_BYTES} of a-z, 0-9, `_`, `.` and `-`");
                self.report.at(spot, format!("{} in {path} is not an id", quoted(text)), cure);
                // It stays, so that what refers to it is not blamed too.
                return true;
            }
            _ => return true,
        };
        self.report.at(spot, cause, cure);
        false
    }

    fn fits(&mut self, path: &str, spot: Spot, count: usize, [min, max]: [usize; 2]) -> bool {
        let cure = match count {
            _ if (min..=max).contains(&count) => return true,
            _ if min == max => format!("give exactly {min}"),
            _ if count < min => format!("give at least {min}"),
            _ => format!("give at most {max}"),
        };
        let entries = if count == 1 { "entry" } else { "entries" };
        self.report.at(spot, format!("{path} has {count} {entries}"), cure);
        false
    }

    fn list(
        &mut self,
        path: &str,
        spot: Spot,
        items: &mut Vec<Node>,
        shape: &Shape,
        count: [usize; 2],
    ) -> Option<Value> {
        let fits = self.fits(path, spot, items.len(), count);
        let (mut values, mut places) = (Vec::new(), 0..);
        // The nodes that stay are those of the values, so that one index finds both.
        items.retain_mut(|item| {
            let path = format!("{path}[{}]", places.next().unwrap_or(0));
            self.value(&path, item, shape).map(|value| values.push(value)).is_some()
        });
        (fits && values.len() >= count[0]).then(|| values.into())
    }

    fn map(&mut self, path: &str, table: &mut Table, keys: &Shape, values: &Shape) -> Value {
        let entries = table.iter_mut().filter_map(|(key, node)| {
            let admitted = self.admits(path, node.spot, key, keys);
            let value = self.value(&format!("{path}.{}", suggest::key(key)), node, values);
            node.damaged |= !admitted;
            value.filter(|_| admitted).map(|value| (key.as_str(), value))
        });
        entries.collect()
    }

    fn record(
        &mut self,
        path: &str,
        spot: Spot,
        table: &mut Table,
        record: &Record,
    ) -> Map<String, Value> {
        let strangers: Vec<_> =
            table.extract_if(.., |key, _| record.field(key).is_none()).collect();
        for (key, node) in strangers {
            let names = record.fields.iter().map(|field| field.name);
            let meant = nearest(&key, names.clone());
            let cure = match meant {
                Some(meant) => did_you_mean(meant),
                None if record.fields.is_empty() => "remove it".into(),
                None => format!("remove it, or use {}", suggest::listed(names)),
            };
            self.report.at(node.spot, format!("{path} has no key {}", suggest::key(&key)), cure);
            if let Some(meant) = meant {
                table.entry(meant.to_owned()).or_insert(Node::unknown(node.spot));
            }
        }
        let values = record.fields.iter().filter_map(|field| {
            if field.required && !table.contains_key(field.name) {
                let cure = format!("add it, with {}", expected(&field.shape));
                self.report.at(spot, format!("{path} lacks the key {}", field.name), cure);
                table.insert(field.name.to_owned(), Node::unknown(spot));
            }
            let value = table
                .get_mut(field.name)
                .and_then(|node| self.value(&format!("{path}.{}", field.name), node, &field.shape));
            Some((field.name.to_owned(), value.or_else(|| field.default.clone())?))
        });
        values.collect()
    }

    fn variant(
        &mut self,
        path: &str,
        spot: Spot,
        table: &mut Table,
        choice: &Choice,
    ) -> Option<Value> {
        let Some(tag) = table.remove("type") else {
            let cure = format!("add it, with {}", suggest::listed(choice.words()));
            self.report.at(spot, format!("{path} lacks the key type"), cure);
            return None;
        };
        let word = tag.text().unwrap_or_default();
        let Some(record) = choice.options.iter().find(|option| option.name == word) else {
            let cause = format!("{path}.type cannot be {}", tag.described());
            self.report.at(tag.spot, cause, suggest::one_of(word, choice.words()));
            return None;
        };
        let mut values = self.record(path, spot, table, record);
        values.insert("type".into(), word.into());
        let whole = record.fields.iter().all(|field| values.contains_key(field.name));
        whole.then(|| values.into())
    }
}

/// Both `5` and `5.0` come out the same, so that the version does not tell them apart.
fn in_range(number: f64, whole: bool, [min, max]: [f64; 2]) -> Option<Value> {
    match (min..=max).contains(&number) {
        true if whole => (number.fract() == 0.0).then(|| (number as u64).into()),
        true => Some((number + 0.0).into()),
        false => None,
    }
}

fn is_id(text: &str) -> bool {
    (1..=MAX_ID_BYTES).contains(&text.len())
        && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'.' | b'-'))
}
