//! What operators have switched off, by its id.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use throng_codec::Key;
use throng_content::key_of;
use throng_content::schema::Rules;
use throng_realm::{Restrictions, Way};
use utoipa::ToSchema;

/// What is switched off.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub(crate) struct Switches {
    pub items: BTreeSet<String>,
    pub spells: BTreeSet<String>,
    pub quests: BTreeSet<String>,
    pub vendors: BTreeSet<String>,
    /// Of trading.
    pub ways: BTreeSet<String>,
}

const WAYS: &str = "gifts, trade, mail, auctions, vendors, guild_bank or crafting";

fn way(id: &str) -> Option<Way> {
    serde_json::from_value(id.into()).ok()
}

pub(super) fn keys(ids: &BTreeSet<String>) -> BTreeSet<Key> {
    ids.iter().map(|id| Key::of(id)).collect()
}

impl Switches {
    /// What is off can be switched on again although the content no longer has it.
    pub fn set(&mut self, rules: &Rules, kind: &str, id: &str, is_off: bool) -> Result<(), String> {
        let (ids, is_known) = match kind {
            "item" => (&mut self.items, rules.items.get(key_of(id)).is_some()),
            "spell" => (&mut self.spells, rules.spells.get(key_of(id)).is_some()),
            "quest" => (
                &mut self.quests,
                rules.quests.get(key_of(id)).is_some()
                    || rules.quest_templates.get(key_of(id)).is_some(),
            ),
            "vendor" => (&mut self.vendors, rules.vendors.get(key_of(id)).is_some()),
            "way" => (&mut self.ways, way(id).is_some()),
            _ => {
                return Err(format!(
                    "nothing of the kind {kind:?} has a switch; use item, spell, quest, vendor or way"
                ));
            }
        };
        if !is_known && !ids.contains(id) {
            let cure = if kind == "way" { WAYS } else { "an id from the world's files" };
            return Err(format!("there is no {kind} {id:?}; use {cure}"));
        }
        _ = if is_off { ids.insert(id.into()) } else { ids.remove(id) };
        Ok(())
    }

    pub(super) fn restrictions(&self) -> Restrictions {
        let mut it = Restrictions::default();
        (it.items, it.quests, it.vendors) =
            (keys(&self.items), keys(&self.quests), keys(&self.vendors));
        it.ways = self.ways.iter().filter_map(|id| way(id)).collect();
        it
    }
}
