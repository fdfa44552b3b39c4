//! What generated quests can send a player to. It is worked out at load, from the terrain.

use super::flood::Flood;
use super::ground::{Cell, Grounds, area, cells, contains, height_of};
use super::schema::{QuestTemplate, Rules, Spawn};
use super::{Content, Entry};
use crate::{Area, Map};

/// What is near one spawn of a template's giver, and can be walked to and back from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Surroundings {
    /// The key of the template.
    pub template: u32,
    /// That of the giver's map.
    pub map: u32,
    /// The giver's cell.
    pub at: [u32; 2],
    /// The keys of the spawns, the giver's own among them.
    pub spawns: Vec<u32>,
    /// Those of the zones that the giver is not in.
    pub zones: Vec<u32>,
}

impl Content {
    /// One for each spawn of each quest template's giver.
    #[doc(hidden)]
    pub fn surroundings(&self) -> &[Surroundings] {
        &self.surroundings
    }
}

pub(super) fn survey(rules: &Rules, maps: &[Map]) -> Vec<Surroundings> {
    let (mut grounds, mut all) = (Grounds::new(maps), Vec::new());
    for template in rules.quest_templates.entries() {
        let spawns = rules.spawns.entries().iter().map(|it| &it.value);
        let posts = spawns.filter(|spawn| spawn.kind() == template.value.giver.key());
        all.extend(posts.filter_map(|post| around(rules, &mut grounds, template, post)));
    }
    all
}

fn around(
    rules: &Rules,
    grounds: &mut Grounds,
    template: &Entry<QuestTemplate>,
    post: &Spawn,
) -> Option<Surroundings> {
    let (map, within) = (post.map.key(), template.value.within_cells);
    let (settings, height) = (rules.maps.get(map)?, post.height_m.map(height_of));
    let (at, floor) = cells(area(post.at, post.size))
        .find_map(|cell| Some((cell, grounds.floor_at(map, cell, height)?)))?;
    // A detour may lead twice as far away.
    let mut flood =
        Flood::new(map, settings.water_m.map(height_of)).for_round_trips(square(at, 2 * within));
    match settings.generate {
        Some(_) => flood.cover(),
        None => drop(flood.spread(grounds, at, floor)),
    }
    let is_near = |area| overlaps(area, square(at, within));

    let spawns = rules.spawns.entries().iter().filter(|Entry { value: spawn, .. }| {
        let (area, height) = (area(spawn.at, spawn.size), spawn.height_m.map(height_of));
        let is_its_floor = |cell, floor| grounds.floor_at(map, cell, height) == Some(floor);
        spawn.map == post.map && is_near(area) && flood.touches(area, is_its_floor)
    });
    let zones = rules.zones.entries().iter().filter(|Entry { value: zone, .. }| {
        let area = area(zone.at, zone.size);
        zone.map == post.map
            && is_near(area)
            && !contains(area, at)
            && flood.touches(area, |_, _| true)
    });
    let (spawns, zones) = (spawns.map(|it| it.key).collect(), zones.map(|it| it.key).collect());
    Some(Surroundings { template: template.key, map, at, spawns, zones })
}

fn square(middle: Cell, reach: u32) -> Area {
    let corner = middle.map(|at| at.saturating_sub(reach));
    area(corner, [0, 1].map(|axis| middle[axis] + reach + 1 - corner[axis]))
}

fn overlaps(one: Area, other: Area) -> bool {
    one.x.max(other.x) < (one.x + one.width).min(other.x + other.width)
        && one.y.max(other.y) < (one.y + one.height).min(other.y + other.height)
}
