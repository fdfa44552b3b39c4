//! `docs/reference/content.md`.

use serde_json::Value;

use crate::limits::{MAX_CHECKED_SECTORS, MAX_DETAILS_BYTES, MAX_DOOR_CELLS, MAX_KNOWN_SPELLS};
use crate::limits::{MAX_FOLDER_DEPTH, MAX_ID_BYTES, MAX_PROBLEMS};
use crate::limits::{MAX_REACH_M, MAX_SPAWN_COUNT, MAX_SPEED_FACTOR, MAX_ZONES};
use crate::limits::{MAX_TOML_BYTES, MAX_TOML_FILES, MAX_WORLD_ENTRIES};
use crate::world::cards::{is_public, shelves};
use crate::world::schema::Card;
use crate::world::shape::{Bounds, Described, Field, ROOT, Record, Shape};

const KEYS: &str = "| Key | Value | Default | Meaning |\n|---|---|---|---|\n";

/// The reference of a world's files, in Markdown.
pub fn reference() -> String {
    let card = Card::shape(Bounds::default());
    let mut page = Page { text: introduction(), parts: vec![&card] };
    page.text += "\n## Tables\n\n| Table | Holds | At most |\n|---|---|---|\n";
    for Field { name, docs, shape, .. } in &ROOT.fields {
        let most = if let Shape::Map { max_count, .. } = shape { *max_count } else { 1 };
        page.text += &format!("| [`{name}`](#{name}) | {docs} | {} |\n", grouped(most as f64));
    }
    for field in &ROOT.fields {
        page.table(field);
    }
    page.text += "\n## Parts\n";
    let mut next = 0;
    while let Some(&part) = page.parts.get(next) {
        page.part(part);
        next += 1;
    }
    page.text
}

fn introduction() -> String {
    format!(
        include_str!("introduction.md"),
        id_bytes = MAX_ID_BYTES,
        problems = grouped(MAX_PROBLEMS as f64),
        entries = grouped(MAX_WORLD_ENTRIES as f64),
        depth = MAX_FOLDER_DEPTH,
        files = grouped(MAX_TOML_FILES as f64),
        mebibytes = MAX_TOML_BYTES >> 20,
        spells = MAX_KNOWN_SPELLS,
        reach_m = MAX_REACH_M,
        spawned = grouped(MAX_SPAWN_COUNT.into()),
        zones = grouped(MAX_ZONES as f64),
        door = MAX_DOOR_CELLS,
        speed = MAX_SPEED_FACTOR,
        details = grouped(MAX_DETAILS_BYTES as f64),
        sectors = MAX_CHECKED_SECTORS,
    )
}

struct Page<'a> {
    text: String,
    /// The named shapes that have been linked to, each of which gets a section.
    parts: Vec<&'a Shape>,
}

impl<'a> Page<'a> {
    fn table(&mut self, field: &'a Field) {
        let name = field.name;
        let (heading, inner) = match &field.shape {
            Shape::Map { key, value, .. } => match &**key {
                Shape::Id => (format!("`[{name}.ID]`."), &**value),
                Shape::Text { .. } => (format!("`[{name}.LANGUAGE]`."), &**value),
                key => {
                    (format!("`[{name}.KEY]`, where the key is a {}.", self.value(key)), &**value)
                }
            },
            other => (format!("`[{name}]`."), other),
        };
        let Shape::Record(record) = inner else {
            return self.text += &format!("\n### {name}\n\n{heading} {}\n", field.docs);
        };
        self.text += &format!("\n### {name}\n\n{heading} {}", record.docs);
        if record.fields.iter().any(|field| field.on_card) {
            self.text += " It has the keys of a [card](#card).";
        }
        let own = || record.fields.iter().filter(|field| !field.on_card);
        if shelves().any(|(table, _)| table == name) && own().any(|it| !is_public(name, it.name)) {
            let public = own().filter(|field| is_public(name, field.name));
            let public: Vec<_> = public.map(|field| format!("`{}`", field.name)).collect();
            if !public.is_empty() {
                self.text +=
                    &format!(" Of the keys below, clients get only {}.", public.join(", "));
            }
        }
        self.text += "\n";
        self.keys(record);
    }

    fn part(&mut self, shape: &'a Shape) {
        match shape {
            Shape::Record(record) => {
                self.text += &format!("\n### {}\n\n{}\n", record.name, record.docs);
                self.keys(record);
            }
            Shape::Word(choice) => {
                self.text += &format!("\n### {}\n\n{}\n\n", choice.name, choice.docs);
                self.text += "| Word | Meaning |\n|---|---|\n";
                for word in &choice.options {
                    self.text += &format!("| `{}` | {} |\n", word.name, word.docs);
                }
            }
            Shape::Variants(choice) => {
                self.text += &format!("\n### {}\n\n{}\n", choice.name, choice.docs);
                for variant in &choice.options {
                    self.text +=
                        &format!("\n**`type = \"{}\"`.** {}\n", variant.name, variant.docs);
                    self.keys(variant);
                }
            }
            _ => {}
        }
    }

    fn keys(&mut self, record: &'a Record) {
        for (row, field) in record.fields.iter().filter(|field| !field.on_card).enumerate() {
            if row == 0 {
                self.text += &format!("\n{KEYS}");
            }
            let default = match (&field.default, &field.shape) {
                _ if field.required => "required".into(),
                (None, _) | (_, Shape::Record(_)) => String::new(),
                (Some(value), _) => match written(value).as_str() {
                    "\"\"" | "[]" | "{  }" => String::new(),
                    text => format!("`{text}`"),
                },
            };
            let (value, docs) =
                (self.value(&field.shape), field.docs.trim_start_matches("Required. "));
            self.text += &format!("| `{}` | {value} | {default} | {docs} |\n", field.name);
        }
    }

    fn value(&mut self, shape: &'a Shape) -> String {
        match shape {
            Shape::Flag => "true or false".into(),
            Shape::Number { range: [min, max], .. } if min == max => grouped(*min),
            Shape::Number { whole, range: [min, max] } => {
                let whole = if *whole { "whole, " } else { "" };
                format!("{whole}{} to {}", grouped(*min), grouped(*max))
            }
            Shape::Text { max_bytes } => format!("text, {} bytes", grouped(*max_bytes as f64)),
            Shape::Id => "id".into(),
            Shape::Reference(table) => format!("id in [{table}](#{table})"),
            Shape::List { item, count: [min, max] } => {
                let count = match min {
                    _ if min == max => min.to_string(),
                    0 => format!("up to {max}"),
                    _ => format!("{min} to {max}"),
                };
                format!("list of {count}: {}", self.value(item))
            }
            Shape::Map { key, value, .. } => {
                format!("by {}: {}", self.value(key), self.value(value))
            }
            Shape::Record(_) | Shape::Word(_) | Shape::Variants(_) => {
                let name = name_of(shape);
                if self.parts.iter().all(|part| name_of(part) != name) {
                    self.parts.push(shape);
                }
                format!("[{name}](#{name})")
            }
        }
    }
}

fn name_of(shape: &Shape) -> &str {
    match shape {
        Shape::Record(record) => &record.name,
        Shape::Word(choice) | Shape::Variants(choice) => &choice.name,
        _ => "",
    }
}

/// A default as TOML.
fn written(value: &Value) -> String {
    match value {
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        Value::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(written)).join(", "))
        }
        Value::Object(table) => {
            let mut pairs: Vec<_> =
                table.iter().map(|(key, it)| format!("{key} = {}", written(it))).collect();
            pairs.sort();
            format!("{{ {} }}", pairs.join(", "))
        }
        other => other.to_string(),
    }
}

/// With commas between the thousands.
fn grouped(number: f64) -> String {
    if number.abs() < 1_000.0 {
        return number.to_string();
    }
    format!("{},{:03}", grouped((number / 1_000.0).trunc()), number.abs() % 1_000.0)
}
