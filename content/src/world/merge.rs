//! Reads a world's TOML files into one tree.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;

use super::listing::Listing;
use super::node::{self, Data, Node};
use super::problem::{Report, Spot};
use super::shape::{Record, Shape};
use super::suggest;
use super::wording::expected;
use crate::limits::{MAX_TOML_BYTES, MAX_TOML_FILES};
use crate::origin::Origin;
use crate::text_file::{self, NOT_UTF_8};

#[derive(Default)]
pub(super) struct Merged {
    pub tables: BTreeMap<String, Node>,
    /// The texts of the files that could not be used, which may define what seems to be missing.
    pub broken: Vec<String>,
}

pub(super) fn read(
    origin: Origin,
    listing: &Listing,
    root: &Record,
    report: &mut Report,
) -> Merged {
    let (mut merged, mut bytes_left) = (Merged::default(), MAX_TOML_BYTES);
    for (count, path) in listing.ending_in("toml").enumerate() {
        let bytes = match origin.read(Path::new(path), bytes_left) {
            Ok(Some(bytes)) if count < MAX_TOML_FILES => bytes,
            Ok(_) => {
                let cause = format!(
                    "the TOML files are past the limit of {MAX_TOML_FILES} files or {} MiB",
                    MAX_TOML_BYTES >> 20
                );
                report.in_file(path, cause, "move what is not the world's out of its folder");
                merged.broken.push(String::new());
                break;
            }
            Err(error) => {
                report.in_file(path, format!("cannot read it: {error}"), "check its permissions");
                merged.broken.push(String::new());
                continue;
            }
        };
        bytes_left -= bytes.len() as u64;
        merged.add(report.register(path), &bytes, root, report);
    }
    merged
}

impl Merged {
    /// Whether an id that seems to be missing may be defined in a file that could not be used.
    pub fn may_hide(&self, id: &str) -> bool {
        self.broken.iter().any(|text| text.contains(id))
    }

    fn add(&mut self, file: u32, bytes: &[u8], root: &Record, report: &mut Report) {
        let text = match text_file::decode(bytes) {
            // Line ends are part of a text that spans lines.
            Ok(text) => text.replace("\r\n", "\n"),
            Err(line) => {
                let [cause, cure] = NOT_UTF_8;
                report.at(Spot { file, line: line as u32 }, cause, cure);
                // Without its zeros, UTF-16 shows its ids.
                return self.broken.push(String::from_utf8_lossy(bytes).replace('\0', ""));
            }
        };
        let Some(tables) = node::parse(&text, file, report) else {
            return self.broken.push(text);
        };
        for (key, node) in tables {
            match root.field(&key) {
                Some(field) => insert(&mut self.tables, "", key, node, &field.shape, report),
                None => {
                    let names = root.fields.iter().map(|field| field.name);
                    let cause = format!("a world has no table {}", suggest::key(&key));
                    report.at(node.spot, cause, suggest::one_of(&key, names));
                    let ids: Vec<_> = node.entries().map(|(id, _)| id).collect();
                    self.broken.push(ids.join(" "));
                }
            }
        }
    }
}

/// Tables of things merge; the things themselves do not.
fn insert(
    table: &mut BTreeMap<String, Node>,
    prefix: &str,
    key: String,
    node: Node,
    shape: &Shape,
    report: &mut Report,
) {
    let path = format!("{prefix}{}", suggest::key(&key));
    if matches!(shape, Shape::Map { .. }) && !matches!(node.data, Data::Table(_)) {
        let cause = format!("{path} cannot be {}", node.described());
        return report.at(node.spot, cause, format!("write {}", expected(shape)));
    }
    let first = match table.entry(key) {
        Entry::Vacant(place) => {
            place.insert(node);
            return;
        }
        Entry::Occupied(place) => place.into_mut(),
    };
    match (shape, &mut first.data, node.data) {
        (Shape::Map { value, .. }, Data::Table(first), Data::Table(second)) => {
            for (key, node) in second {
                insert(first, &format!("{path}."), key, node, value, report);
            }
        }
        _ => {
            let cause = format!("{path} is defined here and at {}", report.name(first.spot));
            report.at(node.spot, cause, "keep it in one place, or rename one of the two");
        }
    }
}
