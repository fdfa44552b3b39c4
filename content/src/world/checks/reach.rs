//! Somebody can walk to every warp and portal.

use std::collections::BTreeMap;

use super::Draft;
use super::exits::{Arrival, Exit};
use super::flood::Flood;
use super::ground::{Grounds, height_of};
use super::spells::all_effects;
use crate::world::problem::Report;
use crate::world::schema::{Effect, ObjectType, Rules};

pub(super) fn check(draft: &Draft, exits: &[Exit], grounds: &mut Grounds, report: &mut Report) {
    let rules = draft.rules;
    if exits.is_empty() || !knows_all_ways(draft, exits, grounds) {
        return;
    }
    // Only the maps that have exits are walked.
    let mut maps: BTreeMap<u32, (Flood, Vec<&Exit>)> = BTreeMap::new();
    for exit in exits {
        let water = rules.maps.get(exit.map).and_then(|map| map.water_m).map(height_of);
        maps.entry(exit.map)
            .or_insert_with(|| (Flood::new(exit.map, water), Vec::new()))
            .1
            .push(exit);
    }
    let mut arrivals = entrances(rules);
    while let Some(Arrival { map, cell, height }) = arrivals.pop() {
        let Some((flood, waiting)) = maps.get_mut(&map).filter(|(_, it)| !it.is_empty()) else {
            continue;
        };
        match cell.map(|cell| (cell, grounds.floor_at(map, cell, height))) {
            // Every floor of a generated map can be walked to from every other.
            _ if rules.maps.get(map).is_some_and(|map| map.generate.is_some()) => flood.cover(),
            None => flood.spread_from_largest_part(grounds),
            Some((cell, Some(floor))) => {
                if flood.spread(grounds, cell, floor) == 0 {
                    continue;
                }
            }
            // The place has been blamed, and where it will be moved to is anybody's guess.
            Some((_, None)) => flood.cover(),
        }
        let reached = waiting.extract_if(.., |exit| {
            flood.touches(exit.area, |cell, floor| exit.takes(grounds, cell, floor))
        });
        arrivals.extend(reached.filter_map(|exit| exit.to));
    }
    for exit in maps.values().flat_map(|(_, waiting)| waiting) {
        let predicate =
            "is unreachable: nobody can walk there from a start, a graveyard or an arrival";
        exit.blame(report, predicate, "move it, or open a way with steps of at most 0.5 m");
    }
}

/// Whether no other problem hides a way in, which would make all behind it seem unreachable.
fn knows_all_ways(draft: &Draft, exits: &[Exit], grounds: &Grounds) -> bool {
    let rules = draft.rules;
    let leads = |object| {
        rules.objects.get(object).is_some_and(|it| is_stepped(it.r#type) && it.to.is_some())
    };
    let portals = rules.spawns.entries().iter().filter(|it| it.value.object.is_some_and(leads));
    let warps: usize = draft.maps.iter().map(|map| map.warps().len()).sum();
    draft.is_complete()
        && grounds.map(rules.world.map.key()).is_some()
        && draft.maps.len() == rules.maps.entries().len()
        && exits.iter().filter(|exit| exit.to.is_some()).count() == portals.count() + warps
        && draft.each(&rules.places).all(|(key, _)| key.trusts(&["map", "at", "height_m"]))
        && draft.each(&rules.races).all(|(key, _)| key.trusts(&["starts"]))
        && draft.each(&rules.battlegrounds).all(|(key, _)| key.trusts(&["starts"]))
        && draft.each(&rules.spawns).all(|(key, _)| key.trusts(&["object"]))
        && draft.each(&rules.objects).all(|(key, object)| {
            key.trusts(&["type", "to"]) && (object.r#type != ObjectType::Portal || key.has("to"))
        })
}

fn is_stepped(kind: ObjectType) -> bool {
    matches!(kind, ObjectType::Portal | ObjectType::Trigger)
}

/// Where players appear without having taken an exit.
fn entrances(rules: &Rules) -> Vec<Arrival> {
    let races = || rules.races.entries().iter().map(|race| &race.value.starts);
    let mut places: Vec<_> = races().flatten().copied().collect();
    places.extend(rules.maps.entries().iter().filter_map(|map| map.value.graveyard));
    places.extend(rules.zones.entries().iter().filter_map(|zone| zone.value.graveyard));
    places.extend(rules.battlegrounds.entries().iter().flat_map(|it| it.value.starts));
    let objects = rules.objects.entries().iter().map(|object| &object.value);
    places
        .extend(objects.filter(|object| !is_stepped(object.r#type)).filter_map(|object| object.to));
    for effect in rules.spells.entries().iter().flat_map(|spell| all_effects(&spell.value)) {
        if let &Effect::Teleport { place } = effect {
            places.push(place);
        }
    }
    let anywhere = races().next().is_none() || races().any(Vec::is_empty);
    let anywhere =
        anywhere.then_some(Arrival { map: rules.world.map.key(), cell: None, height: None });
    let places = places.into_iter().filter_map(|place| rules.places.get(place));
    anywhere.into_iter().chain(places.map(Arrival::from)).collect()
}
