//! Parses Tiled's JSON into the elements that the same file would have as XML.
//!
//! Values are taken one level at a time as raw slices of the text. A slice's address gives its
//! line, and what no rule reads is never built.

use std::borrow::Cow;
use std::fmt;

use serde::Deserializer;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::source::Source;
use super::{Element, Place, REPAIR, Value};
use crate::error::{MapError, reported};

/// Old files do not say what they hold, and are taken to be of the `expected` kind.
pub(super) fn parse(source: &mut Source, expected: &str) -> Result<Element, MapError> {
    let start = source.place(0);
    let root: &RawValue =
        serde_json::from_str(source.text).map_err(|error| malformed(&start, &error))?;
    let mut root = element(source, expected, root.get(), 0)?;
    if let Some(kind) = root.attribute("type") {
        root.tag = kind.text.to_string();
    }
    Ok(root)
}

fn element(source: &mut Source, tag: &str, json: &str, depth: usize) -> Result<Element, MapError> {
    let mut element = Element::new(tag, source.place_of(json));
    source.check_depth(depth)?;
    if !json.starts_with('{') {
        return Err(element.place.error(format!("the {tag} is not a JSON object"), REPAIR));
    }
    for (key, value) in entries(source, json)? {
        if value != "null" {
            add_member(source, &mut element, &key, value, depth + 1)?;
        }
    }
    Ok(element)
}

fn add_member(
    source: &mut Source,
    parent: &mut Element,
    key: &str,
    json: &str,
    depth: usize,
) -> Result<(), MapError> {
    let place = source.place_of(json);
    match key {
        "tilesets" | "objects" | "chunks" | "tiles" | "layers" => {
            for (id, json) in entries(source, json)? {
                let mut child = element(source, key.trim_end_matches('s'), json, depth)?;
                // Before Tiled 1.2, `tiles` is an object whose keys are the ids.
                child.attributes.push(Value::new("id", &id, child.place.clone()));
                parent.children.push(if key == "layers" { layer(child)? } else { child });
            }
        }
        "tileset" | "object" | "objectgroup" => {
            parent.children.push(element(source, key, json, depth)?)
        }
        "properties" => parent.children.push(properties(source, json, depth)?),
        // Before Tiled 1.2, the tiles' properties stand apart from the tiles.
        "tileproperties" => {
            for (id, json) in entries(source, json)? {
                let mut tile = Element::new("tile", source.place_of(json));
                tile.attributes.push(Value::new("id", &id, tile.place.clone()));
                tile.children.push(properties(source, json, depth)?);
                parent.children.push(tile);
            }
        }
        "polygon" | "polyline" => parent.children.push(polygon(source, json, depth)?),
        "point" if json == "true" => parent.children.push(Element::new(key, place)),
        "data" => {
            // Between its brackets, an array of numbers is CSV.
            let csv = json.strip_prefix('[').and_then(|json| json.strip_suffix(']'));
            parent.text = csv.map_or_else(|| scalar(json, &place), |csv| Ok(csv.into()))?.into();
            parent.text_place = place;
        }
        _ => parent.attributes.push(Value::new(key, &scalar(json, &place)?, place)),
    }
    Ok(())
}

/// Gives a layer the tag of its type, and moves a tile layer's tiles into a `data` child.
fn layer(mut layer: Element) -> Result<Element, MapError> {
    let kind = layer.required("type")?.text.clone();
    if &*kind != "tilelayer" {
        layer.tag = kind.to_string();
        return Ok(layer);
    }
    let mut data = Element::new("data", layer.text_place.clone());
    let csv = Value::new("encoding", "csv", layer.place.clone());
    data.attributes.push(layer.attribute("encoding").cloned().unwrap_or(csv));
    data.attributes.extend(layer.attribute("compression").cloned());
    data.text = std::mem::take(&mut layer.text);
    data.children = layer.children.extract_if(.., |child| child.tag == "chunk").collect();
    layer.children.push(data);
    Ok(layer)
}

/// Properties are an array of objects, or before Tiled 1.2 one object of names and values.
fn properties(source: &mut Source, json: &str, depth: usize) -> Result<Element, MapError> {
    let mut properties = Element::new("properties", source.place_of(json));
    for (name, value) in entries(source, json)? {
        properties.children.push(if json.starts_with('[') {
            element(source, "property", value, depth + 1)?
        } else {
            let place = source.place_of(value);
            let attributes = vec![
                Value::new("name", &name, place.clone()),
                Value::new("value", &scalar(value, &place)?, place.clone()),
            ];
            Element { attributes, ..Element::new("property", place) }
        });
    }
    Ok(properties)
}

fn polygon(source: &mut Source, json: &str, depth: usize) -> Result<Element, MapError> {
    let mut polygon = Element::new("polygon", source.place_of(json));
    let mut points = String::new();
    for (_, json) in entries(source, json)? {
        let point = element(source, "point", json, depth + 1)?;
        points += &format!("{},{} ", point.required("x")?.text, point.required("y")?.text);
    }
    polygon.attributes.push(Value::new("points", &points, polygon.place.clone()));
    Ok(polygon)
}

/// A string's contents, or any other value as it is written.
fn scalar<'a>(json: &'a str, place: &Place) -> Result<Cow<'a, str>, MapError> {
    if json.starts_with('"') {
        serde_json::from_str(json).map(Cow::Owned).map_err(|error| malformed(place, &error))
    } else {
        Ok(json.into())
    }
}

/// The members of an object, or the items of an array with empty keys.
fn entries<'a>(source: &mut Source, json: &'a str) -> Result<Vec<(String, &'a str)>, MapError> {
    let place = source.place_of(json);
    // One more than is left, for `spend` to refuse.
    let visitor = Entries { max: source.elements_left() + 1 };
    let entries = serde_json::Deserializer::from_str(json).deserialize_any(visitor);
    let entries = entries.map_err(|error| malformed(&place, &error))?;
    source.spend(entries.len())?;
    Ok(entries)
}

/// Keeps the first `max` entries and skips the rest.
struct Entries {
    max: usize,
}

impl<'a> Visitor<'a> for Entries {
    type Value = Vec<(String, &'a str)>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(item) = items.next_element::<&RawValue>()? {
            if entries.len() < self.max {
                entries.push((String::new(), item.get()));
            }
        }
        Ok(entries)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut members: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, value)) = members.next_entry::<String, &RawValue>()? {
            if entries.len() < self.max {
                entries.push((key, value.get()));
            }
        }
        Ok(entries)
    }
}

/// `start` is where the slice that failed to parse begins.
fn malformed(start: &Place, error: &serde_json::Error) -> MapError {
    let place = Place { line: start.line + error.line().saturating_sub(1), ..start.clone() };
    // The library's own position is relative to the slice, and would mislead.
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    place.error(format!("the JSON is malformed: {}", reported(message)), REPAIR)
}
