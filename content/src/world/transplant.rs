//! A world's rules on other maps.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Content;
use super::cards::{entries, split_path};
use super::schema::Rules;
use crate::Map;

const TIED_TO_MAPS: &[&str] = &[
    "creatures",
    "objects",
    "maps",
    "places",
    "zones",
    "spawns",
    "battlegrounds",
    "quests",
    "quest_templates",
    "lines",
    "recipes",
];

impl Content {
    /// The same rules of characters and combat on other maps, the main one first. It has no
    /// creatures, spawns, objects, places, zones, map settings, battlegrounds, recipes, quests or dialogue, no
    /// races' starts, no spells that summon or teleport, and no additions.
    #[doc(hidden)]
    pub fn on_maps(self, maps: Vec<Map>) -> Content {
        let mut document = Value::clone(&self.document);
        for &table in TIED_TO_MAPS {
            document[table] = json!({});
        }
        document["world"]["map"] = maps.first().map_or("", Map::name).into();
        let lost = entries(&document["spells"]).filter(|(_, spell)| needs_maps(spell));
        let lost: Vec<Value> = lost.map(|(id, _)| id.as_str().into()).collect();
        if let Some(spells) = document.get_mut("spells").and_then(Value::as_object_mut) {
            spells.retain(|_, spell| !needs_maps(spell));
        }
        for table in ["classes", "races"] {
            for learner in tables_in(&mut document, table) {
                learner.retain(|key, value| key != "attack" || !lost.contains(value));
                for (key, list) in learner {
                    match (key.as_str(), list.as_array_mut()) {
                        ("starts", Some(places)) => places.clear(),
                        ("spells" | "trained_spells", Some(ids)) => {
                            ids.retain(|id| !lost.contains(id))
                        }
                        _ => {}
                    }
                }
            }
        }
        let is_lost = |(table, id, _): (&str, &str, &str)| {
            TIED_TO_MAPS.contains(&table) || table == "spells" && lost.iter().any(|lost| lost == id)
        };
        for translations in tables_in(&mut document, "translations") {
            translations.retain(|path, _| !split_path(path).is_some_and(is_lost));
        }
        let rules = Rules::deserialize(&document).expect("it deserialized before it was pruned");
        // A caller may have changed these since they were loaded.
        let Rules { levels, combat, death, stats, .. } = self.rules;
        let rules = Rules { levels, combat, death, stats, ..rules };
        Content { assets: self.assets, ..Content::new(rules, maps, document) }
    }
}

fn needs_maps(spell: &Value) -> bool {
    let lists = ["effects", "caster_effects"].map(|key| spell[key].as_array());
    let mut effects = lists.into_iter().flatten().flatten();
    effects.any(|effect| effect["type"] == "summon" || effect["type"] == "teleport")
}

fn tables_in<'a>(
    document: &'a mut Value,
    table: &str,
) -> impl Iterator<Item = &'a mut serde_json::Map<String, Value>> {
    let entries = document.get_mut(table).and_then(Value::as_object_mut).into_iter().flatten();
    entries.filter_map(|(_, entry)| entry.as_object_mut())
}
