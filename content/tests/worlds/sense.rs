//! Keys that are each right, but not together; translations; assets.

use crate::fixture::*;

#[test]
fn exactly_one_of() {
    refused("[maps.a]", "exactly one of file and generate");
    refused("maps.a = { file = 'yard.map', generate = 16 }", "exactly one of file and generate");
    refused(
        "spawns.a = { map = 'yard', at = [0, 0] }",
        "exactly one of creature or object; add one",
    );
    refused("classes.a.modifiers = [{ stat = 'armour', resistance = 'fire' }]", "keep one");
}

#[test]
fn characters() {
    refused("[levels]\ngrowth = 1.6", "too large to count");
    refused("[death]\nrespawn_s = 9\nforced_respawn_s = 8", "less than respawn_s");
    refused(
        "classes.a.attributes.strength = 150\nraces.b.attributes.strength = 51",
        "201 strength",
    );
    refused("features.a = { slot = 1, options = ['x', 'x'] }", "repeats \"x\"");
    let feature = "{ slot = 1, options = ['x'] }";
    refused(&format!("features.a = {feature}\nfeatures.b = {feature}"), "also that of features.a");
    let (spells, ids) =
        (list(128, |it| format!("s{it} = {{}}")), list(128, |it| format!("'s{it}'")));
    let toml =
        format!("spells = {{ {spells} }}\nclasses.a.spells = [{ids}]\nraces.b.spells = ['bite']");
    refused(&toml, "with the class a come to 129 spells");
}

#[test]
fn a_skill_affects_something() {
    refused("[skills.a]", "affects nothing");
    refused("skills.a.potency = 0.1", "affects nothing");
    refused("spells.b.skill = 'a'\n[skills.a]", "affects nothing");
    refused("skills.a.modifiers = [{ stat = 'speed', multiply = 2 }]", "use add");
    load("spells.b.skill = 'a'\nskills.a.potency = 0.1").unwrap();
}

#[test]
fn spells_and_conditions() {
    refused("spells.a = { range_m = 90, radius_m = 11 }", "more than 100 m");
    refused("spells.a = { aim = 'caster', speed_m_per_s = 9 }", "has no effect");
    refused("spells.a.max_targets = 3", "without a radius_m");
    refused("spells.a = { aim = 'ground', effects = [{ type = 'dispel' }] }", "nobody to work on");
    refused("spells.a.effects = [{ type = 'heal', amount = 1, spread = 2 }]", "could be negative");
    refused("spells.a.affects = 'friends'\nclasses.b.attack = 'a'", "affects friends");
    refused("conditions.a.damage_per_s = 1", "needs a damage_kind");
    refused("conditions.a.damage_kind = 'fire'", "without damage_per_s");
    refused("conditions.a.max_stacks = 3", "unless it stacks");
    refused("conditions.a.stacking = 'stack'", "add max_stacks");
    let toml = "creatures.imp.casts = [{ spell = 'a' }]\nspells.a.effects = [{ type = 'summon', creature = 'imp' }]";
    refused(toml, "summons imp, which itself summons with a");
}

#[test]
fn creatures_objects_and_spawns() {
    refused("factions.a = { friends = ['a'], enemies = ['a'] }", "an enemy too");
    refused("creatures.a.stats.armour = 30", "from 0 to 1");
    refused("creatures.a.stats.health = 0", "cannot be 0");
    refused("creatures.a.help_m = 5", "without a faction");
    refused("objects.a.type = 'portal'", "leads nowhere");
    refused("objects.a.type = 'node'", "without a skill");
    refused("objects.a = { type = 'trigger', use_s = 1 }", "stepped into");
    refused("objects.a = { type = 'chest', skill_level = 1 }", "without a skill");
    refused(
        "skills.b.max = 5\nobjects.a = { type = 'node', skill = 'b', skill_level = 6 }",
        "lower it to 5",
    );
    let spawn =
        |keys| format!("objects.door.type = 'door'\n[spawns.a]\nmap = 'yard'\nat = [0, 0]\n{keys}");
    refused(&spawn("object = 'door'\ncount = 2"), "fills its area");
    refused(&spawn("object = 'door'\npatrol = [[1, 0]]"), "on an object");
    refused(&spawn("creature = 'wolf'\nonce = true\nrespawn_s = 1"), "with once");
    let more = "[spawns.b]\nmap = 'yard'\nat = [0, 0]\ncreature = 'wolf'\ncount = 1_000_000";
    refused(&spawn(&format!("creature = 'wolf'\n{more}")), "past 1000000 creatures");
    let wide = "maps.b.generate = 99\nobjects.door.type = 'door'\nspawns.a = { map = 'b', object = 'door', at = [0, 0], size = [65, 1] }";
    refused(wide, "too large for a door");
    let zones = list(1_025, |it| format!("z{it} = {{ map = 'yard', at = [0, 0], size = [1, 1] }}"));
    refused(&format!("zones = {{ {zones} }}"), "past 1024 zones");
}

#[test]
fn instances() {
    let pit =
        "maps.pit.file = 'yard.map'\nplaces.a = { map = 'pit', at = [0, 0] }\n[battlegrounds.b]\n";
    refused(&format!("{pit}starts = ['a', 'gate']"), "two maps");
    refused(&format!("{pit}starts = ['gate', 'gate']"), "the main map");
    refused(&format!("maps.pit.dungeon = {{}}\n{pit}starts = ['a', 'a']"), "in the dungeon pit");
    refused(&format!("{pit}starts = ['a', 'a']\nmin_team_size = 6"), "more than team_size");
    refused(&format!("{pit}starts = ['a', 'a']\nteam_size = 41"), "from 1 to 40");
    let base = format!("{BASE}maps.yard.dungeon = {{}}");
    only(load_with("", &[("0.toml", &base)]), "0.toml:9:", "everybody shares");
}

#[test]
fn translations() {
    refused("[translations.de]\n'spells.bit.name' = 'x'", "did you mean \"spells.bite.name\"?");
    refused("[translations.de]\n'spell.bite.name' = 'x'", "did you mean \"spells.bite.name\"?");
    refused("[translations.de]\n'spells.bite.icon' = 'x'", "name or description");
    refused("[translations.de]\nspells.bite.name = 'x'", "put the whole path in quotes");
    refused("[translations.'de DE']", "not a language's tag");
    refused("[translations.DE]\n[translations.de]", "only in case");
    let twice = "[translations.de]\n'spells.bite.name' = 'x'";
    refused_with(twice, &[("1.toml", twice)], "here and at 1.toml:2");
}

#[test]
fn assets_exist() {
    let assets = [
        ("assets/icons/fire.png", ""),
        ("assets/a.gltf", r#"{"animations":[{"name":"wave"},{}]}"#),
        (
            "assets/a.glb",
            "glTF\x02\0\0\0\0\0\0\0\x1f\0\0\0JSON{\"animations\":[{\"name\":\"bow\"}]}rest",
        ),
    ];
    load_with("emotes.a = { icon = 'icons/fire.png', animation = 'a.glb#bow' }", &assets).unwrap();
    load_with("emotes.a = { model = 'a.glb', animation = 'a.gltf' }", &assets).unwrap();
    for icon in ["icons/Fire.png", "assets/icons/fire.png", "icons\\fire.png"] {
        refused_with(&format!("emotes.a.icon = '{icon}'"), &assets, "mean \"icons/fire.png\"?");
    }
    refused_with("emotes.a.model = '../yard.map'", &assets, "is not in assets/");
    refused_with("emotes.a.animation = 'a.gltf#wav'", &assets, "did you mean \"wave\"?");
    refused_with("emotes.a.animation = 'icons/fire.png#a'", &assets, "cannot be read as glTF");
}
