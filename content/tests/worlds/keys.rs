//! Syntax, keys, types, ranges, ids and references.

use throng_content::limits::MAX_PROBLEMS;
use throng_content::{Content, key_of};

use crate::fixture::*;

#[test]
fn wrong_syntax_stops_only_its_own_file_and_blames_nothing_that_refers_to_it() {
    let other = [("b.toml", "[creatures.bear]\nattack = 'maul'\nlevel = 0")];
    let problems = load_with("[spells.maul]\nname = \"Maul\ncast_s = 1,5", &other).unwrap_err();
    let spots: Vec<_> = problems.list().iter().map(|it| (&*it.file, it.line.unwrap())).collect();
    assert_eq!(spots, [("a.toml", 2), ("a.toml", 3), ("b.toml", 3)]);
    refused("[spells.a]\n[spells.a]", "keep one of the two");
    refused(&format!("a = {}", "[".repeat(100_000)), "this is not TOML");
}

#[test]
fn unknown_keys_and_words_get_a_guess() {
    refused("[spels.a]", "a world has no table spels; did you mean \"spells\"?");
    refused("[spells.a]\ncooldwon_s = 1", "has no key cooldwon_s; did you mean \"cooldown_s\"?");
    refused("[spells.a]\nrange = 1", "did you mean \"range_m\"?");
    refused("[spells.a.cost]\ngold = 1", "remove it, or use health, mana or stamina");
    refused("[spells.a]\naim = 'Grund'", "did you mean \"ground\"?");
    refused("[spells.a]\naim = 'me'", "use target, caster, ground or direction");
    refused("[stats.helth]", "did you mean \"health\"?");
    refused("[[spells.a.effects]]\ntype = 'hael'", "did you mean \"heal\"?");
    refused("[[spells.a.effects]]\ntype = 'dispel'\nall = true", "effects[0] has no key all");
    refused("[places.a]\nat = [0, 0]\nmpa = 'yard'", "did you mean \"map\"?");
}

#[test]
fn wrong_types_and_missing_keys() {
    refused(
        "[spells.a]\nlevel = '3'",
        "cannot be the text \"3\"; write a whole number from 1 to 255",
    );
    refused("[spells.a]\nlevel = 1.5", "cannot be 1.5");
    refused("[spells.a]\nname = 2026-01-01", "cannot be a date or time");
    refused("[spells.a]\npeaceful = 1", "write true or false");
    refused("[[spells]]", "spells cannot be a list");
    refused("[places.a]\nmap = 'yard'\nat = [1]", "has 1 entry; give exactly 2");
    refused("places.a = { map = 'yard' }", "places.a lacks the key at");
    refused("spells.a.effects = [{ amount = 1 }]", "lacks the key type");
    refused("spells.a.effects = [{ type = 'blink' }]", "lacks the key distance_m");
    only(Content::from_files(&[]), ".: ", "no TOML file has the table [world]");
}

#[test]
fn numbers_lists_and_texts_are_bounded() {
    for number in ["nan", "inf", "-1", "31536001", "1e400", &"9".repeat(50)] {
        refused(&format!("spells.a.cast_s = {number}"), "");
    }
    refused("features.a = { slot = 8, options = ['a'] }", "from 0 to 7");
    refused("features.a = { slot = 0, options = [] }", "give at least 1");
    let options = list(257, |index| format!("'{index}'"));
    refused(&format!("features.a = {{ slot = 0, options = [{options}] }}"), "at most 256");
    let effects = list(9, |_| "{ type = 'dispel' }".into());
    refused(&format!("spells.a.effects = [{effects}]"), "at most 8");
    refused(&format!("spells.a.name = '{}'", "x".repeat(201)), "shorten it to 200");
    let attributes = list(12, |index| format!("a{index} = {{}}"));
    only(load(&format!("attributes = {{ {attributes} }}")), "0.toml:5:", "at most 12");
    let future = BASE.replace("format = 1", "format = 2");
    only(load_with("", &[("0.toml", &future)]), "0.toml:2:", "reads format 1, so update it");
}

#[test]
fn whole_numbers_and_fractions_mean_the_same() {
    let [whole, fraction] = ["cast_s = 2\nlevel = 0x10", "level = 16.0\ncast_s = 2_0e-1"]
        .map(|keys| load(&format!("[spells.a]\n{keys}")).unwrap());
    assert_eq!(whole.rules.spells.get(key_of("a")).unwrap().cast_s, 2.0);
    assert_eq!(whole.version, fraction.version);
    assert_ne!(whole.version, load("spells.a = { cast_s = 2, level = 17 }").unwrap().version);
}

#[test]
fn ids_are_well_formed_and_told_apart() {
    refused("creatures.a.attack = 'Big Bite'\n[spells.'Big Bite']", "is not an id");
    refused(&format!("[spells.{}]", "a".repeat(65)), "is not an id");
    refused("[spells.bite]", "spells.bite is defined here and at 0.toml:7");
    refused("[world]", "world is defined here and at 0.toml:2");
    refused("[spells.costarring]\n[spells.liquid]", "same hash as spells.costarring");
    refused("[spells.b0ccrhg]", "hash is 0");
    refused("objects.wolf.type = 'chest'", "same hash as creatures.wolf");
}

#[test]
fn references_name_something() {
    refused("creatures.a.attack = 'bit'", "not among the spells; did you mean \"bite\"?");
    refused("creatures.a.faction = 'wild'", "define it as [factions.wild]");
    refused("classes.a.spells = [\n'bite',\n'claw']", "spells[1] names \"claw\"");
    refused("stats.health.per_attribute.strenght = 1", "did you mean \"strength\"?");
}

#[test]
fn problems_of_every_stage_come_at_once_and_in_order() {
    let toml = "[spawns.a]\nmap = 'yard'\ncreature = 'wolv'\nat = [2, 1]\ncuont = 2\n\
        [spells.a]\nicon = 'a.png'\nlevel = 0\n[skills.a]";
    let lines: Vec<_> = load(toml).unwrap_err().list().iter().filter_map(|it| it.line).collect();
    assert_eq!(lines, [3, 4, 5, 7, 8, 9]);
}

#[test]
fn the_list_of_problems_is_bounded_and_escaped() {
    let toml: String = (0..2_000).map(|index| format!("spells.a{index}.level = 0\n")).collect();
    assert_eq!(load(&toml).unwrap_err().list().len(), MAX_PROBLEMS + 1);
    only(load_with("", &[("\x1b\n.toml", "a = 1")]), "\\u{1b}\\n.toml:1: ", "no table a");
}
