//! Places, zones, spawns and patrols lie on their maps, and not in walls.

use super::ground::{Cell, Grounds, area, contains, whole};
use super::{Draft, Key};
use crate::error::quoted;
use crate::world::problem::Report;
use crate::world::{key_of, suggest};
use crate::{Area, Map};

pub(super) fn check(draft: &Draft, grounds: &mut Grounds, report: &mut Report) {
    let rules = draft.rules;
    for (key, place) in draft.each(&rules.places).filter(|(key, _)| key.trusts(&["at"])) {
        point(&key.get("at"), place.map.key(), place.at, grounds, report);
    }
    for (key, zone) in draft.each(&rules.zones).filter(|(key, _)| key.trusts(&["at", "size"])) {
        if let Some(map) = grounds.map(zone.map.key()) {
            is_on(&key, map, area(zone.at, zone.size), report);
        }
    }
    for (key, spawn) in draft.each(&rules.spawns) {
        let (id, area) = (spawn.map.key(), area(spawn.at, spawn.size));
        let Some(map) = grounds.map(id) else { continue };
        if key.trusts(&["at", "size"])
            && is_on(&key, map, area, report)
            && !grounds.has_floor_in(id, area)
        {
            let (predicate, cure) = in_wall(map, spawn.at, grounds);
            key.get("at").blame(report, predicate, cure);
        }
        for (index, &cell) in spawn.patrol.iter().enumerate() {
            point(&key.get("patrol").item(index), id, cell, grounds, report);
        }
    }
    for map in draft.maps {
        own_spawns(draft, map, grounds, report);
    }
}

/// Why nobody can stand in a cell, and what to do about it.
pub(super) fn fault_of(map: &Map, cell: Cell, grounds: &mut Grounds) -> Option<(String, String)> {
    if !contains(whole(map), cell) {
        return Some(off_map(map, cell));
    }
    grounds.floors(key_of(map.name()), cell).is_empty().then(|| in_wall(map, cell, grounds))
}

fn point(key: &Key, map: u32, cell: Cell, grounds: &mut Grounds, report: &mut Report) {
    if let Some((predicate, cure)) = grounds.map(map).and_then(|map| fault_of(map, cell, grounds)) {
        key.blame(report, predicate, cure);
    }
}

fn is_on(key: &Key, map: &Map, area: Area, report: &mut Report) -> bool {
    let corners =
        [("at", [area.x, area.y]), ("size", [area.x + area.width - 1, area.y + area.height - 1])];
    let Some((name, cell)) = corners.into_iter().find(|&(_, cell)| !contains(whole(map), cell))
    else {
        return true;
    };
    let (predicate, cure) = off_map(map, cell);
    key.get(name).blame(report, predicate, cure);
    false
}

fn off_map(map: &Map, cell: Cell) -> (String, String) {
    let last = [map.width() - 1, map.height() - 1];
    (
        format!("is off the map {} at {cell:?}", map.name()),
        format!("stay within [0, 0] and {last:?}"),
    )
}

fn in_wall(map: &Map, cell: Cell, grounds: &mut Grounds) -> (String, String) {
    let open = grounds.open_near(key_of(map.name()), cell);
    let cure = open.map_or("move it to open ground".into(), |it| format!("move it, as to {it:?}"));
    (format!("is inside a wall of {} at {cell:?}", map.name()), cure)
}

/// The spawns in a map's file. A generated map's wildlife is not of the studio's choosing.
fn own_spawns(draft: &Draft, map: &Map, grounds: &mut Grounds, report: &mut Report) {
    let (settings, creatures) = (draft.table("maps").get(map.name()), draft.table("creatures"));
    for spawn in map.spawns().iter().filter(|_| settings.has("file")) {
        let (key, id, at) = (settings.get("file"), &spawn.creature, [spawn.area.x, spawn.area.y]);
        if !creatures.has(id) && !draft.merged.may_hide(id) && !report.is_full() {
            let ids = draft.rules.creatures.entries().iter().map(|entry| entry.id.as_str());
            let predicate = format!(
                "has a spawn at {at:?} of {}, which is not among the creatures",
                quoted(id)
            );
            key.blame(report, predicate, suggest::define("creatures", id, ids));
        }
        if !grounds.has_floor_in(key_of(map.name()), spawn.area) {
            let (predicate, cure) = in_wall(map, at, grounds);
            key.blame(report, format!("has a spawn of {} that {predicate}", quoted(id)), cure);
        }
    }
}
