//! What the content puts on one map.

use rustc_hash::FxHashMap;
use throng_codec::Key;
use throng_codec::quantise::units;
use throng_content::schema::{self, ObjectType, Rules};
use throng_content::{Entry, Map};
use throng_movement::limits::{SECTOR_CELLS, UNITS_PER_FLOOR_STEP};

use crate::level::Cells;
use crate::{Kind, MapId, Tuning};

/// What is scattered over a map whose file names no creature.
pub(super) const ANY_CREATURE: &str = "creature";

/// A spawn of the content, or of the map's own file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spawn {
    /// None for one of the map's.
    pub key: Key,
    /// Its key, or its place in the map's file.
    pub number: u32,
    pub kind: Kind,
    pub cells: Cells,
    pub count: u32,
    pub height: Option<i32>,
    pub object: Option<ObjectType>,
    pub is_persistent: bool,
}

/// Those that touch one sector.
#[derive(Debug, Default)]
struct Areas {
    /// Smallest first.
    zones: Vec<(Key, Cells)>,
    /// Triggers and portals.
    sensors: Vec<Spawn>,
}

#[derive(Debug)]
pub(crate) struct MapSheet {
    pub key: Key,
    pub spawns: Vec<Spawn>,
    /// Any of those is.
    pub is_persistent: bool,
    areas: FxHashMap<[u16; 2], Areas>,
}

impl MapSheet {
    pub(super) fn new(id: MapId, map: &Map, rules: &Rules, tuning: &Tuning) -> Self {
        let key = Key::of(map.name());
        let mut spawns = match tuning.creatures.filter(|_| id == MapId::START) {
            Some(total) => scattered(map, total),
            None => (0..)
                .zip(map.spawns())
                .map(|(number, spawn)| Spawn::of_map(number, spawn))
                .collect(),
        };
        let mut areas = FxHashMap::<_, Areas>::default();
        for entry in rules.spawns.entries().iter().filter(|entry| entry.value.map.key() == key.0) {
            let kind =
                entry.value.object.and_then(|object| rules.objects.get(object)).map(|it| it.r#type);
            let spawn = Spawn::of_content(entry, kind);
            if matches!(kind, Some(ObjectType::Trigger | ObjectType::Portal)) {
                spawn
                    .cells
                    .sectors()
                    .for_each(|at| areas.entry(at).or_default().sensors.push(spawn));
            }
            spawns.push(spawn);
        }
        for zone in rules.zones.entries().iter().filter(|entry| entry.value.map.key() == key.0) {
            let cells = Cells::sized(zone.value.at, zone.value.size);
            cells
                .sectors()
                .for_each(|at| areas.entry(at).or_default().zones.push((Key(zone.key), cells)));
        }
        areas.values_mut().for_each(|areas| areas.zones.sort_by_key(|(_, cells)| cells.count()));
        Self { key, is_persistent: spawns.iter().any(|spawn| spawn.is_persistent), spawns, areas }
    }

    pub fn has_areas(&self) -> bool {
        !self.areas.is_empty()
    }

    pub fn zone_at(&self, cell: [i32; 2]) -> Key {
        let zones = self.areas_at(cell).map_or(&[][..], |areas| &areas.zones);
        zones.iter().find(|(_, cells)| cells.contains(cell)).map_or(Key::NONE, |&(key, _)| key)
    }

    pub fn sensors_near(&self, cell: [i32; 2]) -> &[Spawn] {
        self.areas_at(cell).map_or(&[], |areas| &areas.sensors)
    }

    fn areas_at(&self, cell: [i32; 2]) -> Option<&Areas> {
        self.areas.get(&cell.map(|at| (at / SECTOR_CELLS as i32) as u16))
    }
}

impl Spawn {
    pub fn fills_its_area(&self) -> bool {
        matches!(self.object, Some(ObjectType::Door | ObjectType::Trigger | ObjectType::Portal))
    }

    fn of_map(number: u32, spawn: &throng_content::Spawn) -> Self {
        Self {
            key: Key::NONE,
            number,
            kind: Kind(Key::of(&spawn.creature).0),
            cells: Cells::of(&spawn.area),
            count: spawn.count,
            height: spawn.height.map(|height| i32::from(height) * UNITS_PER_FLOOR_STEP),
            object: None,
            is_persistent: false,
        }
    }

    fn of_content(
        Entry { key, value: spawn, .. }: &Entry<schema::Spawn>,
        object: Option<ObjectType>,
    ) -> Self {
        let kind = spawn.creature.map(u32::from).or(spawn.object.map(u32::from));
        Self {
            key: Key(*key),
            number: *key,
            kind: Kind(kind.expect("a spawn names one of the two")),
            cells: Cells::sized(spawn.at, spawn.size),
            count: spawn.count,
            height: spawn.height_m.map(units),
            object,
            is_persistent: spawn.persistent,
        }
    }
}

/// `total` creatures all over the map, of the kinds that its file names.
fn scattered(map: &Map, total: u32) -> Vec<Spawn> {
    let mut names: Vec<_> = map.spawns().iter().map(|spawn| spawn.creature.as_str()).collect();
    names.sort_unstable();
    names.dedup();
    names.extend(names.is_empty().then_some(ANY_CREATURE));
    let (whole, kinds) =
        (throng_content::Area::new(0, 0, map.width(), map.height()), names.len() as u32);
    let spawn = |(number, name)| {
        Spawn::of_map(number, &throng_content::Spawn::new(name, whole, (total + number) / kinds))
    };
    (0..).zip(names).map(spawn).collect()
}
