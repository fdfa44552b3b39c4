//! One version of a world's content, indexed for the rules.

mod creation;
mod sheet;

use rustc_hash::FxHashMap;
use throng_codec::Key;
use throng_codec::quantise::units;
use throng_content::schema::{Place, Rules};
use throng_content::{Content, Map, key_of};

pub use self::creation::{ChoiceError, Choices};
pub(crate) use self::sheet::{MapSheet, Spawn};
use crate::{Destination, Instance, Kind, MapId, Tuning};

const _: () = assert!(Key::of("the same hash").0 == key_of("the same hash"));

/// One version of a world's content, indexed for the rules. All shards share it.
#[derive(Debug)]
pub struct Rulebook {
    content: Content,
    sheets: Vec<MapSheet>,
    map_ids: FxHashMap<u32, MapId>,
    /// The creatures that the maps' own files name.
    strangers: FxHashMap<Kind, String>,
    cell_units: i32,
}

impl Rulebook {
    /// `tuning` must be the game's. To replace its rulebook, the content must have the same terrain.
    pub fn new(content: Content, tuning: &Tuning) -> Self {
        let ids = || (0..).map(MapId).zip(&content.maps);
        let spawns = content.maps.iter().flat_map(Map::spawns);
        let names = spawns.map(|spawn| spawn.creature.as_str()).chain([sheet::ANY_CREATURE]);
        Self {
            sheets: ids().map(|(id, map)| MapSheet::new(id, map, &content.rules, tuning)).collect(),
            map_ids: ids().map(|(id, map)| (key_of(map.name()), id)).collect(),
            strangers: names.map(|name| (Kind(key_of(name)), name.into())).collect(),
            cell_units: units(tuning.cell_m),
            content,
        }
    }

    /// The content.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// The content's version.
    pub fn version(&self) -> u64 {
        self.content.version
    }

    /// The id of the creature or the object that entities of `kind` are.
    pub fn id_of(&self, kind: Kind) -> &str {
        let Rules { creatures, objects, .. } = self.rules();
        let ids = [
            creatures.entry(kind.0).map(|it| &it.id),
            objects.entry(kind.0).map(|it| &it.id),
            self.strangers.get(&kind),
        ];
        ids.into_iter()
            .flatten()
            .next()
            .map_or(if kind == Kind::PLAYER { "player" } else { "" }, String::as_str)
    }

    /// What they are called, in the world's own language.
    pub fn name_of(&self, kind: Kind) -> &str {
        let card = ["creatures", "objects"]
            .into_iter()
            .find_map(|table| self.content.card(table, kind.0, ""));
        card.map_or_else(|| self.id_of(kind), |card| card.name)
    }

    /// Whether anything on a map has marks that outlast a run.
    pub fn has_persistent_spawns(&self, map: MapId) -> bool {
        self.sheet(map).is_persistent
    }

    /// Where a place is, in the shared instance of its map.
    pub fn destination(&self, place: impl Into<u32>) -> Option<Destination> {
        let Place { map, at, height_m, .. } = self.rules().places.get(place)?;
        let instance = Instance::shared(*self.map_ids.get(&map.key())?);
        Some(Destination::new(instance, Some(self.centre_of(*at)), height_m.map(units)))
    }

    /// What the content's files say.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.content.rules
    }

    #[inline]
    pub(crate) fn sheet(&self, map: MapId) -> &MapSheet {
        &self.sheets[usize::from(map.0)]
    }

    pub(crate) fn centre_of(&self, cell: [u32; 2]) -> [i32; 2] {
        cell.map(|at| at.cast_signed() * self.cell_units + self.cell_units / 2)
    }
}
