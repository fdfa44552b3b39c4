//! Warps, portals and triggers that move a player lead somewhere, and not round in a circle.

use rustc_hash::FxHashMap;

use super::ground::area;
use super::ground::{Cell, Grounds, contains, height_of, parts, split, whole};
use super::placing::fault_of;
use super::{Draft, Key};
use crate::error::quoted;
use crate::world::problem::Report;
use crate::world::schema::{ObjectType, Place};
use crate::world::{key_of, suggest};
use crate::{Area, Map, Warp};

/// An area that takes whoever steps into it elsewhere.
pub(super) struct Exit<'a> {
    key: Key<'a>,
    /// What follows the key's path when a problem is about this exit.
    subject: String,
    pub map: u32,
    pub area: Area,
    floors: Floors,
    /// None if it leads nowhere, which has been reported.
    pub to: Option<Arrival>,
}

enum Floors {
    All,
    /// From 1 m below this height to 1.5 m above it.
    Around(i32),
    /// In each cell the highest up to this height, or else the lowest.
    UpTo(Option<i32>),
}

#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub map: u32,
    /// Without one it is anywhere.
    pub cell: Option<Cell>,
    pub height: Option<i32>,
}

impl Exit<'_> {
    pub fn blame(&self, report: &mut Report, predicate: &str, cure: impl Into<String>) {
        self.key.blame(report, format!("{}{predicate}", self.subject), cure);
    }

    /// Whether it takes one who stands on this floor of a cell in its area.
    pub fn takes(&self, grounds: &mut Grounds, cell: Cell, floor: usize) -> bool {
        match self.floors {
            Floors::All => true,
            Floors::Around(height) => (grounds.floors(self.map, cell).get(floor))
                .is_some_and(|floor| (height - 32..=height + 48).contains(&floor.height)),
            Floors::UpTo(height) => grounds.floor_at(self.map, cell, height) == Some(floor),
        }
    }
}

impl From<&Place> for Arrival {
    fn from(place: &Place) -> Self {
        Self { map: place.map.key(), cell: Some(place.at), height: place.height_m.map(height_of) }
    }
}

pub(super) fn check<'a>(
    draft: &Draft<'a>,
    grounds: &mut Grounds,
    report: &mut Report,
) -> Vec<Exit<'a>> {
    let mut exits = of_spawns(draft, grounds);
    for map in draft.maps {
        exits.extend(map.warps().iter().map(|warp| of_warp(draft, map, warp, grounds, report)));
    }
    loops(&exits, grounds, report);
    exits
}

fn of_spawns<'a>(draft: &Draft<'a>, grounds: &mut Grounds) -> Vec<Exit<'a>> {
    let rules = draft.rules;
    let exits = draft.each(&rules.spawns).filter_map(|(key, spawn)| {
        let object = rules.objects.get(spawn.object?)?;
        let (map, area) = (spawn.map.key(), area(spawn.at, spawn.size));
        let to = rules.places.get(object.to?).map(Arrival::from);
        let last = [area.x + area.width - 1, area.y + area.height - 1];
        let floors = Floors::UpTo(spawn.height_m.map(height_of));
        (matches!(object.r#type, ObjectType::Portal | ObjectType::Trigger)
            && key.trusts(&["at", "size", "height_m"])
            && contains(whole(grounds.map(map)?), last)
            && grounds.has_floor_in(map, area))
        .then(|| Exit { key, subject: String::new(), map, area, floors, to })
    });
    exits.collect()
}

fn of_warp<'a>(
    draft: &Draft<'a>,
    map: &Map,
    warp: &Warp,
    grounds: &mut Grounds,
    report: &mut Report,
) -> Exit<'a> {
    let maps = draft.table("maps");
    let name = if warp.name.is_empty() { String::new() } else { quoted(&warp.name) + " " };
    let mut exit = Exit {
        key: maps.get(map.name()).get("file"),
        subject: format!("has a warp {name}at {:?} that ", [warp.area.x, warp.area.y]),
        map: key_of(map.name()),
        area: warp.area,
        floors: warp.height.map_or(Floors::All, |height| Floors::Around(height.into())),
        to: None,
    };
    let id = if warp.destination_map.is_empty() { map.name() } else { &warp.destination_map };
    let cell = warp.destination_x.zip(warp.destination_y).map(Cell::from);
    let fault =
        grounds.map(key_of(id)).zip(cell).and_then(|(map, cell)| fault_of(map, cell, grounds));
    if !maps.has(id) {
        if !draft.merged.may_hide(id) {
            let ids = draft.rules.maps.entries().iter().map(|entry| entry.id.as_str());
            let predicate = format!("leads to {}, which is not among the maps", quoted(id));
            exit.blame(report, &predicate, suggest::define("maps", id, ids));
        }
    } else if let Some((predicate, cure)) = fault {
        exit.blame(report, &format!("leads to a cell that {predicate}"), cure);
    } else {
        let height = warp.destination_height.map(i32::from);
        exit.to = Some(Arrival { map: key_of(id), cell, height });
    }
    exit
}

fn loops(exits: &[Exit], grounds: &mut Grounds, report: &mut Report) {
    let mut by_sector: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, exit) in exits.iter().enumerate() {
        for (sector, _) in parts(exit.area) {
            by_sector.entry((exit.map, sector)).or_default().push(index);
        }
    }
    let mut next = |exit: &Exit| {
        let Arrival { map, cell, height } = exit.to?;
        let (cell, floor) = (cell?, grounds.floor_at(map, cell?, height)?);
        let mut near = by_sector.get(&(map, split(cell).0))?.iter().copied();
        near.find(|&it| contains(exits[it].area, cell) && exits[it].takes(grounds, cell, floor))
    };
    // Each exit is marked with the first one from which it was come to.
    let mut marks = vec![None; exits.len()];
    for first in 0..exits.len() {
        let (mut chain, mut at) = (Vec::new(), Some(first));
        while let Some(index) = at.filter(|&index| marks[index].is_none()) {
            marks[index] = Some(first);
            chain.push(index);
            at = next(&exits[index]);
        }
        if let Some(start) = chain.iter().position(|&index| Some(index) == at) {
            let predicate = match chain[start + 1..].first().map(|&index| &exits[index]) {
                None => "leads into its own area".into(),
                Some(Exit { key, area, .. }) => format!(
                    "leads into the area at {:?} of {}, and so round in a loop",
                    [area.x, area.y],
                    key.path
                ),
            };
            exits[chain[start]].blame(report, &predicate, "let it lead to a cell beside that area");
        }
    }
}
