//! An object with what it inherits: its own values come first, then its template's, then its
//! tile's.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::rc::Rc;

use super::document::{Element, Files, Value};
use super::geometry::{Bounds, Pixels};
use super::tileset::Tilesets;
use crate::error::MapError;

/// `type` is spelled `class` by Tiled 1.9 alone.
const ATTRIBUTES: [&str; 6] = ["name", "type", "class", "width", "height", "rotation"];
const PROPERTIES: [&str; 7] =
    ["dest_map", "dest_x", "dest_y", "dest_height", "private", "monster_id", "max_beings"];

/// The attributes and properties that matter to warps and spawns.
#[derive(Clone, Default)]
pub(super) struct Fields {
    values: Vec<Value>,
    /// The property `height`, in metres. It is kept apart from the attribute, which is in pixels.
    pub height: Option<Value>,
}

impl Fields {
    pub fn of(element: &Element) -> Self {
        let attributes = ATTRIBUTES.iter().filter_map(|name| element.attribute(name).cloned());
        let properties = PROPERTIES.iter().filter_map(|name| element.property(name));
        Self { values: attributes.chain(properties).collect(), height: element.property("height") }
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.values.iter().find(|value| &*value.name == name)
    }

    pub fn class(&self) -> Option<&Value> {
        self.values.iter().find(|value| matches!(&*value.name, "type" | "class"))
    }

    pub fn inherit(&mut self, parent: &Fields) {
        self.height = self.height.take().or_else(|| parent.height.clone());
        for value in &parent.values {
            if self.get(&value.name).is_none() {
                self.values.push(value.clone());
            }
        }
    }

    fn number(&self, name: &str) -> Result<f64, MapError> {
        self.get(name).map_or(Ok(0.0), Value::number)
    }
}

#[derive(Clone)]
enum Shape {
    /// A rectangle or an ellipse, which hangs from its top left corner.
    Rectangle,
    /// A point, a polygon or a polyline, relative to the object's position.
    Points(Bounds),
    Tile {
        anchor: [f64; 2],
        default_size: Pixels,
        fields: Fields,
    },
}

pub(super) struct Object {
    pub fields: Fields,
    shape: Shape,
}

impl Object {
    /// The object as it is written, without inheritance.
    fn read(element: &Element, tilesets: &Tilesets) -> Result<Self, MapError> {
        let gid = element.attribute("gid").map_or(Ok(0), Value::unsigned)?;
        let shape = if let Some(tile) = tilesets.find(gid, &element.place)? {
            let fields = tile.fields().cloned().unwrap_or_default();
            Shape::Tile { anchor: tile.anchor(), default_size: tile.size(), fields }
        } else if let Some(polygon) = element.child("polygon").or(element.child("polyline")) {
            Shape::Points(polygon_bounds(polygon)?)
        } else if element.child("point").is_some() {
            Shape::Points(Bounds::point([0.0; 2]))
        } else {
            Shape::Rectangle
        };
        Ok(Self { fields: Fields::of(element), shape })
    }

    /// Whether it is a rectangle that was given no size. A point has none by nature.
    pub fn is_sizeless(&self) -> Result<bool, MapError> {
        Ok(matches!(self.shape, Shape::Rectangle) && self.size()? == [0.0; 2])
    }

    pub fn bounds(&self, position: Pixels) -> Result<Bounds, MapError> {
        let upright = match self.shape {
            Shape::Rectangle => Bounds::point([0.0; 2]).including(self.size()?),
            Shape::Points(bounds) => bounds,
            Shape::Tile { anchor, default_size, .. } => {
                // Old versions give tile objects no size.
                let size =
                    Some(self.size()?).filter(|&size| size != [0.0; 2]).unwrap_or(default_size);
                let corner = |edge: f64| [0, 1].map(|axis| (edge - anchor[axis]) * size[axis]);
                Bounds::point(corner(0.0)).including(corner(1.0))
            }
        };
        Ok(upright.placed(self.fields.number("rotation")?, position))
    }

    fn size(&self) -> Result<Pixels, MapError> {
        Ok([self.fields.number("width")?, self.fields.number("height")?])
    }
}

fn polygon_bounds(polygon: &Element) -> Result<Bounds, MapError> {
    let mut bounds: Option<Bounds> = None;
    if let Some(points) = polygon.attribute("points") {
        let number = |text| Value::new("a coordinate", text, points.place.clone()).number();
        for pair in points.text.split_whitespace() {
            let (x, y) = pair.split_once(',').unwrap_or((pair, ""));
            let point = [number(x)?, number(y)?];
            bounds = Some(bounds.map_or(Bounds::point(point), |bounds| bounds.including(point)));
        }
    }
    Ok(bounds.unwrap_or(Bounds::point([0.0; 2])))
}

/// Reads the objects of one map, and each of their templates once.
pub(super) struct Objects<'a, 'origin> {
    tilesets: &'a Tilesets,
    files: &'a mut Files<'origin>,
    templates: BTreeMap<Rc<str>, Object>,
}

impl<'a, 'origin> Objects<'a, 'origin> {
    pub fn new(tilesets: &'a Tilesets, files: &'a mut Files<'origin>) -> Self {
        Self { tilesets, files, templates: BTreeMap::new() }
    }

    pub fn resolve(&mut self, element: &Element) -> Result<Object, MapError> {
        let mut object = Object::read(element, self.tilesets)?;
        if let Some(link) = element.attribute("template") {
            let template = self.template(link)?;
            object.fields.inherit(&template.fields);
            if matches!(object.shape, Shape::Rectangle) {
                object.shape = template.shape.clone();
            }
        }
        if let Shape::Tile { fields, .. } = &object.shape {
            object.fields.inherit(fields);
        }
        Ok(object)
    }

    fn template(&mut self, link: &Value) -> Result<&Object, MapError> {
        let vacancy = match self.templates.entry(link.text.clone()) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(vacancy) => vacancy,
        };
        let template = self.files.follow(link, "template")?;
        let object = template.child("object").ok_or_else(|| {
            template.place.error("the template holds no object", "save it again in Tiled")
        })?;
        // A template numbers its tile by its own tileset, not by the map's.
        let tilesets = Tilesets::load(&template, self.files)?;
        Ok(vacancy.insert(Object::read(object, &tilesets)?))
    }
}
