//! Parses Tiled's XML. A DOCTYPE is skipped: nothing is fetched and no custom entity expands.

use std::fmt::Display;

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::source::Source;
use super::{Element, Place, REPAIR, Value};
use crate::error::{MapError, quoted, reported};

pub(super) fn parse(source: &mut Source) -> Result<Element, MapError> {
    let mut reader = Reader::from_str(source.text);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element> = Vec::new();
    loop {
        let place = source.place(reader.buffer_position() as usize);
        match reader.read_event().map_err(|error| malformed(&place, error))? {
            Event::Start(tag) => {
                source.check_depth(open.len())?;
                let is_counted =
                    !open.last().is_some_and(|parent| is_layer_tile(parent, tag.name().as_ref()));
                open.push(element(&tag, place, source, is_counted)?);
            }
            Event::End(_) => match (open.pop(), open.last_mut()) {
                (Some(child), Some(parent)) => adopt(parent, child)?,
                (Some(root), None) => return Ok(root),
                (None, _) => return Err(malformed(&place, "a tag is closed but not opened")),
            },
            Event::Text(text) => append(&mut open, &text, place),
            Event::CData(text) => append(&mut open, &text, place),
            Event::GeneralRef(name) => {
                let reference = format!("&{};", &*name);
                let text = unescape(&reference).map_err(|error| malformed(&place, error))?;
                append(&mut open, &text, place);
            }
            Event::Eof => {
                let tag = open.last().map_or("the first element".into(), |open| quoted(&open.tag));
                let cause = format!("the file ends before the end of {tag}");
                return Err(source.place(usize::MAX).error(cause, "restore the rest of the file"));
            }
            _ => {}
        }
    }
}

fn element(
    tag: &BytesStart,
    place: Place,
    source: &mut Source,
    is_counted: bool,
) -> Result<Element, MapError> {
    let mut element = Element::new(tag.name().as_ref(), place.clone());
    for attribute in tag.attributes() {
        let attribute = attribute.map_err(|error| malformed(&place, error))?;
        let name: &str = attribute.key.as_ref();
        if is_counted {
            source.spend(1)?;
        } else if name != "gid" {
            continue;
        }
        let text = attribute
            .normalized_value(XmlVersion::Implicit1_0)
            .map_err(|error| malformed(&place, error))?;
        element.attributes.push(Value::new(name, &text, place.clone()));
    }
    source.spend(is_counted.into())?;
    Ok(element)
}

fn adopt(parent: &mut Element, child: Element) -> Result<(), MapError> {
    if is_layer_tile(parent, &child.tag) {
        parent.tiles.push(child.attribute("gid").map_or(Ok(0), Value::unsigned)?);
    } else {
        parent.children.push(child);
    }
    Ok(())
}

fn is_layer_tile(parent: &Element, tag: &str) -> bool {
    tag == "tile" && matches!(parent.tag.as_str(), "data" | "chunk")
}

fn append(open: &mut [Element], text: &str, place: Place) {
    let Some(element) = open.last_mut() else { return };
    if element.text.is_empty() {
        // Most text is only the indentation between children.
        if text.trim().is_empty() {
            return;
        }
        element.text_place = place;
    }
    element.text.push_str(text);
}

fn malformed(place: &Place, error: impl Display) -> MapError {
    place.error(format!("the XML is malformed: {}", reported(error)), REPAIR)
}
