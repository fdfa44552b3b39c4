//! What objects, spawns and battlegrounds say, apart from where they are.

use std::collections::BTreeMap;

use super::{Draft, Key};
use crate::limits::{MAX_DOOR_CELLS, MAX_SPAWN_COUNT, MAX_ZONES};
use crate::world::key_of;
use crate::world::problem::Report;
use crate::world::schema::{Battleground, Object, ObjectType, Rules, Spawn};

pub(super) fn check(draft: &Draft, report: &mut Report) {
    let rules = draft.rules;
    for (key, it) in draft.each(&rules.objects) {
        object(rules, &key, it, report);
    }
    for (key, it) in draft.each(&rules.spawns) {
        spawn(rules, &key, it, report);
    }
    for (key, it) in draft.each(&rules.battlegrounds) {
        battleground(rules, &key, it, report);
    }
    if let Some(main) = rules.maps.entry(rules.world.map).filter(|map| map.value.dungeon.is_some())
    {
        let key = draft.table("maps").get(&main.id).get("dungeon");
        key.blame(report, "is on the main map, which everybody shares", "remove it");
    }
    totals(draft, report);
}

fn object(rules: &Rules, key: &Key, object: &Object, report: &mut Report) {
    match object.r#type {
        ObjectType::Portal if !key.has("to") => {
            key.blame(report, "is a portal that leads nowhere", "add to, with the id of a place");
        }
        ObjectType::Node if !key.has("skill") => {
            key.blame(report, "is a node without a skill", "add one, or make it a chest");
        }
        _ => {}
    }
    if matches!(object.r#type, ObjectType::Portal | ObjectType::Trigger) {
        key.forbid(report, &["use_s", "range_m"], "on what is stepped into", "remove it");
    }
    if matches!(object.r#type, ObjectType::Door | ObjectType::Portal) {
        key.forbid(
            report,
            &["experience", "spell"],
            "on what can be used over and over",
            "put a chest or a trigger beside it",
        );
    }
    if object.r#type == ObjectType::Fixture {
        let names =
            ["use_s", "range_m", "level", "skill", "reset_s", "experience", "spell", "text", "to"];
        key.forbid(report, &names, "on what is not used", "remove it, or make this a chest");
    }
    if !key.has("skill") {
        key.forbid(report, &["skill_level"], "without a skill", "add one, or remove this");
    }
    if let Some(skill) = object.skill.and_then(|skill| rules.skills.get(skill))
        && object.skill_level > skill.max
    {
        let cure = format!("lower it to {}", skill.max);
        key.get("skill_level").blame(report, "is above the skill's max", cure);
    }
}

fn spawn(rules: &Rules, key: &Key, spawn: &Spawn, report: &mut Report) {
    key.demand_one_of(report, &["creature", "object"]);
    if key.has("creature") {
        if spawn.once {
            key.forbid(report, &["respawn_s"], "with once = true", "remove one of the two");
        }
        return;
    }
    let Some(object) = spawn.object.and_then(|object| rules.objects.get(object)) else { return };
    key.forbid(report, &["patrol"], "on an object", "remove it");
    key.forbid(report, &["respawn_s"], "on an object", "give the object a reset_s");
    if spawn.count > 1
        && matches!(object.r#type, ObjectType::Door | ObjectType::Trigger | ObjectType::Portal)
    {
        let when = "on a door, trigger or portal, which fills its area";
        key.forbid(report, &["count"], when, "write a spawn for each");
    }
    if matches!(object.r#type, ObjectType::Door | ObjectType::Trigger)
        && spawn.size.iter().any(|&side| side > MAX_DOOR_CELLS)
    {
        let cure = format!("make each side at most {MAX_DOOR_CELLS} cells");
        key.get("size").blame(report, "is too large for a door or a trigger", cure);
    }
}

fn battleground(rules: &Rules, key: &Key, battleground: &Battleground, report: &mut Report) {
    if battleground.min_team_size > battleground.team_size && key.trusts(&["team_size"]) {
        key.get("min_team_size").blame(report, "is more than team_size", "lower it");
    }
    let map_of = |start| rules.maps.entry(rules.places.get(start)?.map);
    let [Some(map), Some(other)] = battleground.starts.map(map_of) else { return };
    let predicate = if map.key != other.key {
        format!("lie on two maps, {} and {}", map.id, other.id)
    } else if map.key == rules.world.map.key() {
        "lie on the main map".into()
    } else if map.value.dungeon.is_some() {
        format!("lie in the dungeon {}", map.id)
    } else {
        return;
    };
    key.get("starts").blame(report, predicate, "put both on a map of the battleground's own");
}

/// Blames the spawn or zone that takes a map past its limit.
fn totals(draft: &Draft, report: &mut Report) {
    let own = |map: &crate::Map| map.spawns().iter().map(|spawn| u64::from(spawn.count)).sum();
    let mut counts: BTreeMap<u32, u64> =
        draft.maps.iter().map(|map| (key_of(map.name()), own(map))).collect();
    for (key, spawn) in draft.each(&draft.rules.spawns) {
        let count = counts.entry(spawn.map.key()).or_default();
        let before = std::mem::replace(count, *count + u64::from(spawn.count));
        if (before..*count).contains(&MAX_SPAWN_COUNT.into()) {
            let predicate = format!("takes its map past {MAX_SPAWN_COUNT} creatures and objects");
            key.get("count").blame(report, predicate, "lower the counts");
        }
    }
    let mut zones = BTreeMap::new();
    for (key, zone) in draft.each(&draft.rules.zones) {
        let count = zones.entry(zone.map).or_insert(0);
        *count += 1;
        if *count == MAX_ZONES + 1 {
            key.blame(report, format!("takes its map past {MAX_ZONES} zones"), "merge some");
        }
    }
}
