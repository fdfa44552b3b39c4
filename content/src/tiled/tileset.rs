//! Tilesets, and what a global tile id means. Images and tile counts are never needed.

use std::collections::{BTreeMap, BTreeSet};

use super::document::{Element, Files, Place, Value};
use super::geometry::Pixels;
use super::object::Fields;
use crate::error::MapError;

/// The top four bits of a global id flip or turn the picture, and say nothing of the cell.
const FLIP_BITS: u32 = 0xF000_0000;
const SOLID_PROPERTIES: [&str; 4] = ["collides", "collision", "blocked", "solid"];

/// The tilesets of one map or template, in the order of their first ids.
pub(super) struct Tilesets(Vec<Tileset>);

impl Tilesets {
    pub fn load(owner: &Element, files: &mut Files) -> Result<Self, MapError> {
        let mut tilesets = Vec::new();
        for entry in owner.all("tileset") {
            let first_gid = entry.required("firstgid")?.unsigned()?;
            tilesets.push(match entry.attribute("source") {
                Some(link) => Tileset::read(first_gid, &files.follow(link, "tileset")?)?,
                None => Tileset::read(first_gid, entry)?,
            });
        }
        tilesets.sort_by_key(|tileset| tileset.first_gid);
        Ok(Self(tilesets))
    }

    /// The tile that a global id at `place` stands for, or `None` for the empty tile.
    pub fn find(&self, gid: u32, place: &Place) -> Result<Option<Tile<'_>>, MapError> {
        let gid = gid & !FLIP_BITS;
        if gid == 0 {
            return Ok(None);
        }
        let candidates = &self.0[..self.0.partition_point(|tileset| tileset.first_gid <= gid)];
        let tileset = candidates.last().ok_or_else(|| {
            place.error(
                format!("tile {gid} belongs to no tileset"),
                "add its tileset or erase the tile",
            )
        })?;
        Ok(Some(Tile { tileset, id: gid - tileset.first_gid }))
    }
}

struct Tileset {
    first_gid: u32,
    is_collision: bool,
    tile_size: Pixels,
    anchor: [f64; 2],
    solid: BTreeSet<u32>,
    fields: BTreeMap<u32, Fields>,
    /// The tiles' valid heights. An invalid one is a fault only if a layer with a height uses it.
    heights: BTreeMap<u32, i16>,
}

impl Tileset {
    fn read(first_gid: u32, element: &Element) -> Result<Self, MapError> {
        let mut tileset = Self {
            first_gid,
            is_collision: element.is_named("collision"),
            tile_size: [element.number("tilewidth")?, element.number("tileheight")?],
            anchor: anchor(element.attribute("objectalignment")),
            solid: BTreeSet::new(),
            fields: BTreeMap::new(),
            heights: BTreeMap::new(),
        };
        for tile in element.all("tile") {
            let id = tile.required("id")?.unsigned()?;
            if is_solid(tile) {
                tileset.solid.insert(id);
            }
            // Old JSON describes one tile in two places.
            tileset.fields.entry(id).or_default().inherit(&Fields::of(tile));
        }
        let height = |fields: &Fields| fields.height.as_ref()?.height().ok();
        tileset.heights =
            tileset.fields.iter().filter_map(|(&id, fields)| Some((id, height(fields)?))).collect();
        Ok(tileset)
    }
}

fn is_solid(tile: &Element) -> bool {
    let has_shapes =
        tile.child("objectgroup").is_some_and(|shapes| shapes.child("object").is_some());
    has_shapes
        || SOLID_PROPERTIES
            .iter()
            .any(|name| tile.property(name).is_some_and(|value| value.is_true()))
}

fn anchor(alignment: Option<&Value>) -> [f64; 2] {
    match alignment.map(|alignment| &*alignment.text) {
        Some("topleft") => [0.0, 0.0],
        Some("top") => [0.5, 0.0],
        Some("topright") => [1.0, 0.0],
        Some("left") => [0.0, 0.5],
        Some("center") => [0.5, 0.5],
        Some("right") => [1.0, 0.5],
        Some("bottom") => [0.5, 1.0],
        Some("bottomright") => [1.0, 1.0],
        _ => [0.0, 1.0],
    }
}

#[derive(Clone, Copy)]
pub(super) struct Tile<'a> {
    tileset: &'a Tileset,
    id: u32,
}

impl<'a> Tile<'a> {
    /// The Mana World paints open ground with the first tile of its collision tileset.
    pub fn is_walkable_marker(self) -> bool {
        self.tileset.is_collision && self.id == 0
    }

    pub fn is_solid(self) -> bool {
        self.tileset.solid.contains(&self.id)
    }

    /// What it adds to its layer's height, in 1/32 m.
    pub fn height(self) -> Result<i16, MapError> {
        match self.tileset.heights.get(&self.id) {
            Some(&height) => Ok(height),
            None => {
                self.fields().and_then(|fields| fields.height.as_ref()).map_or(Ok(0), Value::height)
            }
        }
    }

    pub fn size(self) -> Pixels {
        self.tileset.tile_size
    }

    /// The point of a tile object that its position names, as fractions of its size.
    pub fn anchor(self) -> [f64; 2] {
        self.tileset.anchor
    }

    /// What objects of this tile inherit.
    pub fn fields(self) -> Option<&'a Fields> {
        self.tileset.fields.get(&self.id)
    }
}
