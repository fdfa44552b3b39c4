//! A world: its rules and its maps.

pub mod schema;
mod table;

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
}

impl Content {
    /// A world of nothing but maps. Nobody can fight in it, and the maps' creatures only wander.
    pub fn bare(maps: Vec<Map>) -> Self {
        Self { rules: Rules::default(), maps, version: 0 }
    }
}
