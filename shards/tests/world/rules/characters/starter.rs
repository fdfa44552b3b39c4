//! The starter world has the default numbers.

use throng_client::game::Stat as Shown;
use throng_content::schema::{Rank, Stacking, Stat};
use throng_content::{Content, Table, key_of};
use throng_core::{Game, Tuning};

use crate::rules::combat::bout::*;
use crate::stage::Stage;

fn ids<T>(table: &Table<T>) -> Vec<&str> {
    sorted(table.entries().iter().map(|entry| entry.id.as_str()))
}

fn sorted<'a>(ids: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut ids: Vec<_> = ids.collect();
    ids.sort_unstable();
    ids
}

#[test]
fn its_levels_caps_and_threat_are_the_defaults() {
    let content = Content::starter();
    let (rules, levels, combat) = (&content.rules, &content.rules.levels, &content.rules.combat);
    assert_eq!((levels.max, levels.growth, levels.points), (100, 1.15, 5));
    assert_eq!(levels.lower_levels, [0.4, 0.3, 0.2, 0.1]);
    assert_eq!(levels.ranks, [(Rank::Elite, 2.0), (Rank::Boss, 5.0)].into());
    let attributes = "strength dexterity intelligence luck constitution charisma";
    assert_eq!(ids(&rules.attributes), sorted(attributes.split(' ')));
    assert!(rules.attributes.entries().iter().all(|it| it.value.max == 200));

    let kinds = "physical fire cold poison energy light dark";
    assert_eq!(ids(&rules.damage_kinds), sorted(kinds.split(' ')));
    assert!(rules.damage_kinds.entries().iter().all(|it| it.value.armour == (it.id == "physical")));
    let caps = [Stat::Evasion, Stat::Block, Stat::Armour].map(|stat| rules.stats[&stat].max);
    assert_eq!(caps, [0.75, 0.75, 0.9].map(Some));
    assert_eq!(
        [combat.max_resistance, combat.max_player_hit, combat.global_cooldown_s],
        [0.7, 0.5, 1.5]
    );
    assert_eq!([combat.healing_threat, combat.melee_switch, combat.ranged_switch], [0.5, 1.1, 1.3]);
}

#[test]
fn its_characters_have_the_stats_of_their_attributes() {
    let game = Game::with_content(Content::starter(), Tuning::default()).unwrap();
    let mut bout = Bout(Stage::new(game, 2));
    bout.run_ms(100);
    // Humans have 1 STR, 1 CON and 1 CHA. A warrior adds 5 STR and 4 CON, a mage 6 INT, 2 CON and
    // 1 LCK, and a ranger 5 DEX, 3 CON and 1 LCK.
    let classes = [
        ("warrior", [100 + 25 * 6 + 60 * 5, 100, 100]),
        ("mage", [100 + 25 + 60 * 3, 100 + 35 * 6, 100]),
        ("ranger", [100 + 25 + 60 * 4, 100, 100 + 25 * 5]),
    ];
    for (class, vitals) in classes {
        let hero = bout.create(class, |it| (it.race, it.class) = (Some("human"), Some(class)));
        let actor = bout.log_in(hero);
        assert_eq!(bout.vitals(actor), vitals);
    }
    let ranger = bout.hero(2).sheet();
    let stats = [
        (Shown::EVASION, 0.02 + 5.0 * 0.002),
        (Shown::SPEED, 1.0 + 5.0 * 0.001),
        (Shown::CRITICAL_CHANCE, 0.05 + 0.002),
        (Shown::RARE_DROPS, 1.0 + 0.005),
        (Shown::DISCOUNT, 0.001),
    ];
    stats.into_iter().for_each(|(stat, value)| assert_near(ranger.stat(stat), value, 1e-5));
}

#[test]
fn its_conditions_act_and_stack_as_they_should() {
    let content = Content::starter();
    let groups = [
        ("burning bleeding poisoned electrified healing", true, Stacking::Refresh),
        ("chilled slowed snared", false, Stacking::Refresh),
        ("stunned frozen feared", false, Stacking::Replace),
    ];
    for (ids, acts, stacking) in groups {
        for id in ids.split(' ') {
            let it = content.rules.conditions.get(key_of(id)).unwrap();
            assert_eq!(
                (it.damage_per_s + it.healing_per_s > 0.0, it.stacking),
                (acts, stacking),
                "{id}"
            );
        }
    }
}

#[test]
fn each_of_its_28_skills_can_rise_to_100_and_affects_something() {
    let content = Content::starter();
    let rules = &content.rules;
    let skills = "weapons ranged_weapons two_handed_weapons unarmed elementalism necromancy druidism \
        spirituality invocation magic_resistance mining herbalism skinning fishing lumberjacking \
        blacksmithing carpentry tailoring alchemy jewelry enchanting cooking manufacturing stealth \
        animal_lore music language diplomacy";
    assert_eq!((ids(&rules.skills), rules.skills.entries().len()), (sorted(skills.split(' ')), 28));
    let spells = rules.spells.entries().iter().map(|it| it.value.skill);
    let objects = rules.objects.entries().iter().map(|it| it.value.skill);
    let recipes = rules.recipes.entries().iter().map(|it| &it.value);
    let used = spells
        .chain(objects)
        .chain(recipes.clone().map(|it| it.skill))
        .chain([rules.combat.resisting_skill])
        .flatten();
    let used: Vec<_> = used.map(|skill| skill.key()).collect();
    for entry in rules.skills.entries() {
        let mut own = recipes.clone().filter(|it| it.skill.is_some_and(|it| it.key() == entry.key));
        let improves_rarity = own.any(|it| rules.items.get(it.item).unwrap().has_rolled_rarity());
        let affects =
            entry.value.potency > 0.0 || !entry.value.modifiers.is_empty() || improves_rarity;
        assert!(entry.value.max == 100 && used.contains(&entry.key) && affects, "{}", entry.id);
    }
}
