//! A Tiled file of either format as a tree of TMX elements that know where they came from.

mod files;
mod json;
mod source;
mod value;
mod xml;

pub(super) use files::Files;
pub(super) use value::{Place, UNITS_PER_M, Value};

use crate::error::MapError;

/// The cure for a file that Tiled cannot have written.
pub(super) const REPAIR: &str = "correct it, or save the file again in Tiled";

pub(super) struct Element {
    pub tag: String,
    pub place: Place,
    /// What lies between the tags. In JSON, the value of `data`.
    pub text: String,
    /// Where `text` begins.
    pub text_place: Place,
    /// The `<tile>` children of layer data, which are too many to keep as elements.
    pub tiles: Vec<u32>,
    attributes: Vec<Value>,
    children: Vec<Element>,
}

impl Element {
    fn new(tag: &str, place: Place) -> Self {
        Self {
            tag: tag.to_owned(),
            text: String::new(),
            text_place: place.clone(),
            place,
            tiles: Vec::new(),
            attributes: Vec::new(),
            children: Vec::new(),
        }
    }

    /// An empty attribute counts as missing, because JSON writes those that XML leaves out.
    pub fn attribute(&self, name: &str) -> Option<&Value> {
        self.attributes.iter().find(|value| &*value.name == name && !value.text.is_empty())
    }

    pub fn required(&self, name: &str) -> Result<&Value, MapError> {
        self.attribute(name).ok_or_else(|| {
            self.place.error(
                format!("the {} has no {name}", self.tag),
                "add it, or save the file again in Tiled",
            )
        })
    }

    /// A numeric attribute that defaults to zero.
    pub fn number(&self, name: &str) -> Result<f64, MapError> {
        self.attribute(name).map_or(Ok(0.0), Value::number)
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.attribute("name").is_some_and(|value| value.is(name))
    }

    pub fn children(&self) -> &[Element] {
        &self.children
    }

    pub fn all<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Element> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    pub fn child(&self, tag: &str) -> Option<&Element> {
        self.children.iter().find(|child| child.tag == tag)
    }

    /// The custom property of this name in any letter case, unless it is empty.
    pub fn property(&self, name: &str) -> Option<Value> {
        let property =
            self.child("properties")?.all("property").find(|property| property.is_named(name))?;
        let value = match property.attribute("value") {
            Some(value) => Value { name: name.into(), ..value.clone() },
            None => Value::new(name, property.text.trim(), property.place.clone()),
        };
        (!value.text.is_empty()).then_some(value)
    }
}
