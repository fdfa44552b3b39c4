//! Mistakes in loot, recipes, vendors, guilds and quests, and what generated quests can count on.

use throng_content::key_of;

use crate::fixture::{load, refused};

const WARES: &str = "items.ore = { value = 1, stack = 5 }
items.letter = {}
creatures.elder = {}
spawns.elder = { map = 'yard', creature = 'elder', at = [0, 0] }
";

#[track_caller]
fn is_refused(toml: &str, words: &str) {
    refused(&format!("{WARES}{toml}"), words);
}

#[test]
fn loot_and_recipes() {
    is_refused("loot.a.gold = [2, 1]", "runs backwards");
    is_refused("loot.a.rows = [{}]", "exactly one of item");
    is_refused("loot.a.rows = [{ table = 'a' }]", "refers to itself");
    is_refused("loot.a.rows = [{ item = 'ore', count = [1, 999] }]", "can drop 200 stacks");
    let row = "{ item = 'ore', group = 'g', chance = 0.6 }";
    is_refused(&format!("loot.a.rows = [{row}, {row}]"), "more than 1 together");
    is_refused("looting.rarities = { rare = 0.6, magic = 0.6 }", "more than 1");
    is_refused(
        "recipes.a = { item = 'ore', count = 6, materials = [{ item = 'ore' }] }",
        "more than a stack",
    );
    is_refused(
        "recipes.a = { item = 'ore', materials = [{ item = 'ore' }, { item = 'ore' }] }",
        "repeats ore",
    );
}

#[test]
fn vendors() {
    is_refused("vendors.a.stock = [{ item = 'letter' }]", "would be free");
    is_refused("vendors.a.categories = ['gems']", "no item's category");
}

#[test]
fn quests_can_be_begun_and_completed() {
    let quest = |rest: &str, words| {
        is_refused(&format!("[quests.a]\ngiver.creature = 'elder'\n{rest}"), words)
    };
    quest("taker.creature = 'wolf'", "spawns nowhere");
    quest("taker = {}", "exactly one of creature");
    quest("after = ['a']", "leads back to this quest");
    quest("objectives = [{ type = 'kill', creature = 'wolf', count = 1 }]", "spawns nowhere");
    quest("objectives = [{ type = 'collect', item = 'ore', count = 1 }]", "nobody can get");
    let craft = "objectives = [{ type = 'craft', item = 'ore', count = 1 }]";
    quest(craft, "nobody can make");
    let recipe = "recipes.smelt = { item = 'ore', materials = [{ item = 'letter' }] }";
    is_refused(
        &format!("{recipe}\n[quests.a]\ngiver.creature = 'elder'\n{craft}"),
        "nobody can make",
    );
    quest("level = 101", "above the highest level");
    quest("objectives = [{ type = 'deliver', item = 'ore' }]", "has a value or a use");
    quest(
        "objectives = [{ type = 'deliver', item = 'letter' }, { type = 'deliver', item = 'letter' }]",
        "repeats",
    );
    is_refused(
        "quests.b = { giver.creature = 'elder', reward.items = [{ item = 'letter' }] }
        quests.c = { giver.creature = 'elder', objectives = [{ type = 'collect', item = 'letter', count = 1 }] }
        quests.d = { giver.creature = 'elder', objectives = [{ type = 'deliver', item = 'letter' }] }",
        "has a value or a use",
    );
    quest("reward.items = [{ item = 'ore', count = 6 }]", "more than a stack");
    quest("[quest_templates]\na = { type = 'kill', giver.creature = 'elder' }", "the same hash");
    is_refused(
        "quest_templates.a = { type = 'deliver', giver.creature = 'elder' }",
        "lacks a parcel",
    );
}

#[test]
fn a_generated_quest_counts_on_nothing_in_a_sealed_room_or_too_far_away() {
    let spawn = |id, x| {
        format!(
            "spawns.{id} = {{ map = 'yard', creature = 'wolf', at = [{x}, 0] }}\nzones.{id} = {{ map = 'yard', at = [{x}, 0], size = [1, 1] }}\n"
        )
    };
    for (within, expected) in [(11, &["near", "far"][..]), (7, &["near"])] {
        let template = format!(
            "quest_templates.a = {{ type = 'kill', giver.creature = 'elder', within_cells = {within} }}"
        );
        let content = load(
            &[WARES, &spawn("near", 4), &spawn("far", 8), &spawn("sealed", 11), &template].concat(),
        )
        .unwrap();
        let [around] = content.surroundings() else { panic!("the elder has one post") };
        assert_eq!((around.zones.len(), around.spawns.len()), (expected.len(), expected.len() + 1));
        assert!(expected.iter().all(|id| around.zones.contains(&key_of(id)) && around.spawns.contains(&key_of(id))));
    }
}
