//! Loads the maps that a world names.

use std::path::Path;

use super::listing::Listing;
use super::node::Node;
use super::problem::Report;
use super::schema::{MapSettings, Rules};
use super::suggest::{did_you_mean, nearest};
use super::{Entry, key_of};
use crate::Map;
use crate::error::quoted;
use crate::limits::MAX_MAPS;
use crate::origin::{Origin, plain};

/// Those that load, the main one first. `table` is the node of `[maps]`.
pub(super) fn load(
    origin: Origin,
    listing: &Listing,
    rules: &Rules,
    table: Option<&Node>,
    report: &mut Report,
) -> Vec<Map> {
    let entries = rules.maps.entries().iter().take(MAX_MAPS);
    let maps = entries.filter_map(|entry| {
        let node = table?.get(&entry.id)?;
        Some(load_one(origin, listing, entry, node, report)?.named(&entry.id))
    });
    let mut maps: Vec<_> = maps.collect();
    maps.sort_by_key(|map| key_of(map.name()) != rules.world.map.key());
    maps
}

fn load_one(
    origin: Origin,
    listing: &Listing,
    entry: &Entry<MapSettings>,
    node: &Node,
    report: &mut Report,
) -> Option<Map> {
    let (id, settings) = (&entry.id, &entry.value);
    let loaded = match (node.get("file"), node.get("generate")) {
        (Some(key), None) => {
            let file = settings.file.as_deref()?;
            let Some(path) = plain(Path::new(file)) else {
                let cause = format!("maps.{id}.file lies outside the world's folder");
                report.at(key.spot, cause, "move the map into it, and give its path from there");
                return None;
            };
            if !path.to_str().is_some_and(|path| listing.files.contains(path)) {
                let cure = nearest(file, listing.files.iter().map(String::as_str))
                    .map_or("give its path from the world's folder".into(), did_you_mean);
                let cause = format!("maps.{id}.file names {}, which does not exist", quoted(file));
                report.at(key.spot, cause, cure);
                return None;
            }
            Map::read(origin, &path)
        }
        (None, Some(_)) => Map::generate(settings.generate?, settings.seed),
        _ => {
            let cause = format!("maps.{id} needs exactly one of file and generate");
            report.at(node.spot, cause, "name a map's file, or the side of a generated map");
            return None;
        }
    };
    let loaded = loaded.and_then(|map| match &settings.paint {
        Some(file) => crate::paint::load(map, origin, Path::new(file)),
        None => Ok(map),
    });
    loaded.map_err(|error| report.of_map(error)).ok()
}
