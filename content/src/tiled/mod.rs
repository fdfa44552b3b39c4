//! Maps from the Tiled editor. XML and JSON are parsed into the same [`document`], so each rule
//! is written once, in terms of TMX.

mod canvas;
mod document;
mod encoding;
mod geometry;
mod layers;
mod levels;
mod markers;
mod object;
mod sketch;
mod tileset;

use std::path::Path;

use crate::error::{MapError, quoted};
use crate::map::Map;
use crate::origin::Origin;
use document::{Element, Files};
use layers::Layers;
use tileset::Tilesets;

pub(crate) fn load(name: &str, origin: Origin, path: &Path) -> Result<Map, MapError> {
    let mut files = Files::new(origin);
    let root = files.open_map(path)?;
    require_orthogonal(&root)?;
    let layers = Layers::collect(&root)?;
    let tilesets = Tilesets::load(&root, &mut files)?;
    let (warps, spawns) = markers::collect(&layers, &tilesets, &mut files)?;
    let terrain = canvas::terrain(&layers, &tilesets, files.bytes_read())?;
    Ok(Map::new(name, layers.grid.size, terrain).with_objects(warps, spawns))
}

fn require_orthogonal(map: &Element) -> Result<(), MapError> {
    match map.attribute("orientation") {
        Some(orientation) if !orientation.is("orthogonal") => Err(orientation.place.error(
            format!("the orientation {} is not supported", quoted(&orientation.text)),
            "use a map whose orientation is orthogonal",
        )),
        _ => Ok(()),
    }
}
