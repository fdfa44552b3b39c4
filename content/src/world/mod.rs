//! A world: its rules and its maps.

mod addition;
mod assets;
mod cards;
mod checks;
mod conform;
mod export;
mod flood;
mod ground;
mod listing;
mod load;
mod maps;
mod merge;
mod node;
mod packing;
mod problem;
pub mod schema;
pub mod shape;
mod starter;
mod suggest;
mod surroundings;
mod table;
mod transplant;
mod version;
mod wording;

use std::any::Any;
use std::sync::Arc;

use serde_json::Value;

pub use self::addition::{Addition, WorldFormat};
pub use self::assets::Asset;
use self::assets::Assets;
use self::cards::Cards;
pub use self::cards::Shown;
pub use self::checks::Review;
pub use self::problem::{Problem, Problems};
use self::schema::Rules;
pub use self::surroundings::Surroundings;
pub use self::table::{Entry, Ref, Table, key_of};
use crate::Map;

/// A world that has passed every check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Content {
    /// What its TOML files say.
    pub rules: Rules,
    /// Its maps, each named by its id. The main one is first.
    #[doc(hidden)]
    pub maps: Vec<Map>,
    /// A hash of all that it says. Clients cache templates by it.
    pub version: u64,
    /// A hash of its files, without the assets. Unlike the version, it is the same in every release.
    #[doc(hidden)]
    pub fingerprint: u64,
    /// The rules as they were loaded, with their defaults, and with references as ids.
    document: Arc<Value>,
    cards: Arc<Cards>,
    assets: Arc<Assets>,
    surroundings: Arc<[Surroundings]>,
    additions: Vec<Arc<dyn Any + Send + Sync>>,
}

impl Content {
    /// A world of nothing but maps. Nobody can fight in it, and the maps' creatures only wander.
    #[doc(hidden)]
    pub fn bare(maps: Vec<Map>) -> Self {
        let (rules, document, cards, assets, surroundings, additions) = Default::default();
        Self {
            rules,
            maps,
            version: 0,
            fingerprint: 0,
            document,
            cards,
            assets,
            surroundings,
            additions,
        }
    }

    /// What an addition has made of the world, if that was loaded in a format which has it.
    pub fn addition<A: Addition>(&self) -> Option<&A> {
        self.additions.iter().find_map(|it| it.downcast_ref())
    }

    fn new(rules: Rules, maps: Vec<Map>, document: Value) -> Self {
        let (version, cards) = (version::of(&document, &maps), Cards::new(&document).into());
        let surroundings = surroundings::survey(&rules, &maps).into();
        Self {
            rules,
            maps,
            version,
            fingerprint: 0,
            document: document.into(),
            cards,
            assets: Arc::default(),
            surroundings,
            additions: Vec::new(),
        }
    }

    fn with(self, assets: Assets) -> Self {
        Self { assets: assets.into(), ..self }
    }

    /// The name of a map that differs between the two: in its place among the maps, its terrain,
    /// its warps and spawns, or its water. Only without one can a running server change over.
    #[doc(hidden)]
    pub fn changed_map<'a>(&'a self, other: &'a Content) -> Option<&'a str> {
        let water = |content: &Content, map: &Map| {
            content.rules.maps.get(key_of(map.name())).and_then(|settings| settings.water_m)
        };
        let lacks = |content: &Content, map: &Map| {
            content.maps.iter().all(|known| known.name() != map.name())
        };
        let added = self.maps.iter().find(|map| lacks(other, map));
        let changed =
            added.or_else(|| other.maps.iter().find(|map| lacks(self, map))).or_else(|| {
                let mut pairs = self.maps.iter().zip(other.maps.iter());
                let pair =
                    pairs.find(|(new, old)| new != old || water(self, new) != water(other, old));
                pair.map(|(new, _)| new)
            });
        changed.map(|map| map.name())
    }
}
