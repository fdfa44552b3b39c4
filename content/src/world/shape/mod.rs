//! The schema as data. The checks, the JSON Schema and the reference all read it.
#![allow(missing_docs, reason = "it is exported only for the macros")]

mod described;

use std::sync::LazyLock;

pub use serde_json::Value;

use super::schema::Rules;
use crate::limits::MAX_ENTRIES;

/// What a file may hold, without any addition.
pub(crate) static ROOT: LazyLock<Record> = LazyLock::new(Record::of::<Rules>);

pub enum Shape {
    Flag,
    Number {
        whole: bool,
        range: [f64; 2],
    },
    Text {
        max_bytes: usize,
    },
    /// The id that an entry is defined under.
    Id,
    /// The id of an entry of this table.
    Reference(&'static str),
    Word(Choice),
    List {
        item: Box<Shape>,
        count: [usize; 2],
    },
    Map {
        key: Box<Shape>,
        value: Box<Shape>,
        max_count: usize,
    },
    Record(Record),
    /// One of several records, named by the key `type`.
    Variants(Choice),
}

pub struct Record {
    /// The type's name in snake case.
    pub name: String,
    pub docs: &'static str,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub name: &'static str,
    pub docs: &'static str,
    pub required: bool,
    pub shape: Shape,
    pub default: Option<Value>,
    /// It is one of the keys of a [`Card`](super::schema::Card).
    pub on_card: bool,
}

pub struct Choice {
    pub name: String,
    pub docs: &'static str,
    pub options: Vec<Record>,
}

/// The limits of a key. Those on numbers and texts reach into its lists and tables.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    pub numbers: Option<[f64; 2]>,
    pub count: Option<[usize; 2]>,
    pub bytes: Option<usize>,
}

/// A type that a file can hold.
pub trait Described {
    fn shape(bounds: Bounds) -> Shape;

    /// This default as a file would give it, if it can.
    fn written(&self) -> Option<Value> {
        None
    }

    /// Whether it is anything but an absent option.
    fn is_present(&self) -> bool {
        true
    }
}

/// A type whose values have ids.
pub trait Tabled {
    const TABLE: &str;
}

impl Bounds {
    pub const fn count(self, min: usize, max: usize) -> Self {
        Self { count: Some([min, max]), ..self }
    }

    fn within(self) -> Self {
        Self { count: None, ..self }
    }

    fn map(self, key: Shape, value: Shape) -> Shape {
        let max_count = self.count.map_or(MAX_ENTRIES, |[_, max]| max);
        Shape::Map { key: key.into(), value: value.into(), max_count }
    }
}

impl Record {
    pub(crate) fn of<T: Described>() -> Self {
        match T::shape(Bounds::default()) {
            Shape::Record(record) => record,
            _ => panic!("`records!` must define what a file holds"),
        }
    }

    pub fn new(name: &str, docs: &'static str) -> Self {
        Self { name: snake_case(name), docs: docs.trim(), fields: Vec::new() }
    }

    /// `how` is the field's serde attribute, if it has one.
    pub fn add<T: Described>(
        &mut self,
        name: &'static str,
        docs: &'static str,
        how: &str,
        default: T,
        bounds: Bounds,
    ) {
        match T::shape(bounds) {
            Shape::Record(inner) if how == "flatten" => {
                let on_card = inner.name == "card";
                self.fields
                    .extend(inner.fields.into_iter().map(|field| Field { on_card, ..field }));
            }
            shape => {
                let (name, docs) = (name.trim_start_matches("r#"), docs.trim());
                let required = docs.starts_with("Required.");
                let default = match &shape {
                    _ if required => None,
                    Shape::Record(inner) if default.is_present() => Some(inner.defaults()),
                    _ => default.written(),
                };
                self.fields.push(Field { name, docs, required, shape, default, on_card: false });
            }
        }
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    fn defaults(&self) -> Value {
        let pair = |field: &Field| Some((field.name, field.default.clone()?));
        self.fields.iter().filter_map(pair).collect()
    }
}

impl Choice {
    pub fn new(name: &str, docs: &'static str, options: Vec<Record>) -> Self {
        Self { name: snake_case(name), docs: docs.trim(), options }
    }

    pub fn words(&self) -> impl Iterator<Item = &str> + Clone {
        self.options.iter().map(|option| option.name.as_str())
    }
}

pub fn snake_case(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && !words.is_empty() {
            words.push('_');
        }
        words.push(letter.to_ascii_lowercase());
    }
    words
}
