//! The checks that look at more than one key. Each passes over what an earlier problem has damaged,
//! so that one mistake is reported once.

mod assets;
mod characters;
mod creatures;
mod economy;
mod exits;
mod groups;
mod ids;
mod items;
mod key;
mod loot;
mod placing;
mod quests;
mod reach;
mod review;
mod spells;
mod texts;
mod things;

use serde_json::Value;

use self::key::Key;
pub use self::review::Review;
use super::listing::Listing;
use super::merge::Merged;
use super::problem::Report;
use super::schema::Rules;
use super::shape::{Record, Tabled};
use super::{Ref, Table, flood, ground};
use crate::Map;
use crate::origin::Origin;

/// A world that may yet be refused.
pub(super) struct Draft<'a> {
    pub origin: Origin<'a>,
    pub listing: &'a Listing,
    pub root: &'a Record,
    pub merged: &'a Merged,
    pub document: &'a Value,
    pub rules: &'a Rules,
    /// Those that loaded.
    pub maps: &'a [Map],
}

impl<'a> Draft<'a> {
    pub fn check(&self, report: &mut Report) {
        ids::check(self, report);
        characters::check(self, report);
        spells::check(self, report);
        creatures::check(self, report);
        economy::check(self, report);
        groups::check(self, report);
        items::check(self, report);
        loot::check(self, report);
        quests::check(self, report);
        things::check(self, report);
        texts::check(self, report);
        assets::check(self, report);

        let mut grounds = ground::Grounds::new(self.maps);
        placing::check(self, &mut grounds, report);
        let exits = exits::check(self, &mut grounds, report);
        reach::check(self, &exits, &mut grounds, report);
    }

    fn table(&self, name: &str) -> Key<'a> {
        Key::top(name, self.merged.tables.get(name))
    }

    fn each<T: Tabled>(&self, table: &'a Table<T>) -> impl Iterator<Item = (Key<'a>, &'a T)> {
        let key = self.table(T::TABLE);
        table.entries().iter().map(move |entry| (key.get(&entry.id), &entry.value))
    }

    /// Whether nothing was lost to a file that could not be used.
    fn is_complete(&self) -> bool {
        self.merged.broken.is_empty()
    }
}

fn id_of<T>(table: &Table<T>, reference: Ref<T>) -> &str {
    table.entry(reference).map_or("", |entry| &entry.id)
}
