//! A world: its rules and its maps.

mod cards;
mod checks;
mod conform;
mod export;
mod listing;
mod load;
mod maps;
mod merge;
mod node;
mod problem;
pub mod schema;
mod shape;
mod starter;
mod suggest;
mod table;
mod transplant;
mod version;
mod wording;

use std::sync::Arc;

use serde_json::Value;

use self::cards::Cards;
pub use self::cards::Shown;
pub use self::problem::{Problem, Problems};
use self::schema::Rules;
pub use self::table::{Entry, Ref, Table, key_of};
use crate::Map;

/// A world that has passed every check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Content {
    /// What its TOML files say.
    pub rules: Rules,
    /// Its maps, each named by its id. The main one is first.
    pub maps: Vec<Map>,
    /// A hash of all that it says. Clients cache templates by it.
    pub version: u64,
    /// The rules as they were loaded, with their defaults, and with references as ids.
    document: Arc<Value>,
    cards: Arc<Cards>,
}

impl Content {
    /// A world of nothing but maps. Nobody can fight in it, and the maps' creatures only wander.
    pub fn bare(maps: Vec<Map>) -> Self {
        let (rules, document, cards) = Default::default();
        Self { rules, maps, version: 0, document, cards }
    }

    fn new(rules: Rules, maps: Vec<Map>, document: Value) -> Self {
        let (version, cards) = (version::of(&document, &maps), Cards::new(&document).into());
        Self { rules, maps, version, document: document.into(), cards }
    }

    /// Whether both have the same maps in the same order, with the same terrain, warps, spawns of
    /// their own and water. Only then can a running server change from one to the other.
    pub fn has_terrain_of(&self, other: &Content) -> bool {
        let water = |content: &Content, map: &Map| {
            content.rules.maps.get(key_of(map.name())).and_then(|settings| settings.water_m)
        };
        self.maps == other.maps && self.maps.iter().all(|map| water(self, map) == water(other, map))
    }
}
