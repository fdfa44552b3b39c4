//! A million seeded draws meet the odds that the content states.

use std::collections::BTreeMap;

use throng_content::Content;

use super::*;

const DRAWS: u32 = 1_000_000;

const WORLD: &str = r#"
world = { format = 1, map = "field" }
maps.field.generate = 64
slots = { hand = {}, head = {} }
creatures.rat.loot = "rat"
items = { a = {}, b = {}, c = {}, d = {}, e = {}, f = { stack = 4 }, g = {}, low.slots = ["hand"], high = { slots = ["hand"], tier = 6 } }
loot.inner = { gold = [1, 1], rows = [{ item = "e", chance = 0.5 }] }
loot.rat.gold = [10, 14]
loot.rat.rows = [
    { item = "a", chance = 0.003 },
    { item = "b", group = "one", chance = 0.2 },
    { item = "c", group = "one" },
    { item = "d", group = "one" },
    { table = "inner", chance = 0.25, count = [2, 2] },
    { item = "f", count = [3, 6] },
    { item = "g", chance = 0.7, quest_only = true },
]
"#;

fn content() -> Content {
    let affix = |id: &str, kind, more| {
        let modifiers = r#"[{ stat = "damage", add = 0.01 }]"#;
        format!("affixes.{id} = {{ type = '{kind}', modifiers = {modifiers}{more} }}\n")
    };
    let mut world = WORLD.to_owned() + &affix("hat", "prefix", ", slots = ['head']");
    for number in 0..4 {
        let weight = if number == 0 { ", weight = 5" } else { "" };
        world += &affix(&format!("p{number}"), "prefix", weight);
        world += &affix(&format!("s{number}"), "suffix", "");
    }
    Content::from_files(&[("world.toml", &world)]).unwrap()
}

/// Within 4.5 standard deviations.
#[track_caller]
fn assert_odds(hits: u32, draws: u32, chance: f64) {
    let (hits, mean) = (f64::from(hits), f64::from(draws) * chance);
    assert!((hits - mean).abs() <= 4.5 * (mean * (1.0 - chance)).sqrt(), "{hits}, not {mean}");
}

#[test]
fn rows_groups_and_references_drop_at_their_odds() {
    let (rules, mut random) = (content().rules, Rng::with_seed(1));
    let table = rules.creatures.get(Key::of("rat")).unwrap().loot.unwrap();
    let (mut drops, mut counts, mut gold) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    let [b, c, d, f] = ["b", "c", "d", "f"].map(Key::of);
    for _ in 0..DRAWS {
        let spoils = spoils(&rules, &mut random, table, 1.0);
        let of = |keys: &[Key]| -> Vec<_> {
            spoils
                .finds
                .iter()
                .filter(|it| keys.contains(&it.template))
                .map(|it| it.count)
                .collect()
        };
        assert_eq!(of(&[b, c, d]), [1]);
        *counts.entry(of(&[f])).or_insert(0) += 1;
        *gold.entry(spoils.gold).or_insert(0) += 1;
        let mut templates: Vec<_> = spoils.finds.iter().map(|it| (it.template, false)).collect();
        templates.extend(spoils.for_quests.iter().map(|it| (it.template, true)));
        templates.dedup();
        templates.into_iter().for_each(|it| *drops.entry(it).or_insert(0) += 1);
    }
    for (id, chance) in [("a", 0.003), ("b", 0.2), ("c", 0.4), ("d", 0.4), ("e", 0.25 * 0.75)] {
        assert_odds(drops[&(Key::of(id), false)], DRAWS, chance);
    }
    assert_odds(drops[&(Key::of("g"), true)], DRAWS, 0.7);
    assert_eq!(Vec::from_iter(counts.keys().cloned()), [vec![3], vec![4], vec![4, 1], vec![4, 2]]);
    counts.values().for_each(|&hits| assert_odds(hits, DRAWS, 0.25));
    for (amount, chance) in [(10, 0.15), (12, 0.2), (16, 0.05)] {
        assert_odds(gold[&amount], DRAWS, chance);
    }
}

#[test]
fn rarities_and_affixes_come_at_their_odds() {
    let (rules, mut random) = (content().rules, Rng::with_seed(2));
    let item = rules.items.get(Key::of("high")).unwrap();
    let (mut shapes, mut values, mut singles) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    for _ in 0..DRAWS {
        let Quality { rarity, affixes, .. } = quality(&rules, &mut random, item, 2.0);
        *shapes.entry((rarity, sides(&rules, &affixes))).or_insert(0) += 1;
        affixes.iter().for_each(|it| *values.entry(it.value).or_insert(0) += 1);
        if let [only] = *affixes {
            *singles.entry(only.affix).or_insert(0) += 1;
        }
    }
    // The prefixes weigh 8, the heavy one 5 of that, and the suffixes 4.
    let (two_prefixes, two_suffixes) =
        (5. / 12. * 3. / 7. + 3. / 12. * 7. / 11., 4. / 12. * 3. / 11.);
    let mut expected = vec![
        (deal::Rarity::COMMON, [0, 0], 0.41),
        (deal::Rarity::UNCOMMON, [1, 0], 0.4 * 8. / 12.),
        (deal::Rarity::UNCOMMON, [0, 1], 0.4 * 4. / 12.),
        (deal::Rarity::RARE, [1, 1], 0.12),
        (deal::Rarity::MAGIC, [2, 0], 0.06 * two_prefixes),
        (deal::Rarity::MAGIC, [0, 2], 0.06 * two_suffixes),
        (deal::Rarity::MAGIC, [1, 1], 0.06 * (1. - two_prefixes - two_suffixes)),
    ];
    expected
        .extend((0..9).map(|it| (deal::Rarity::LEGENDARY, [2 + it / 3, 2 + it % 3], 0.01 / 9.)));
    assert_eq!(shapes.len(), expected.len());
    for (rarity, sides, chance) in expected {
        assert_odds(shapes[&(rarity, sides)], DRAWS, chance);
    }
    assert_eq!(Vec::from_iter(values.keys().copied()), Vec::from_iter(26..=35));
    values.values().for_each(|&hits| assert_odds(hits, values.values().sum(), 0.1));
    assert!(!singles.contains_key(&Key::of("hat")));
    assert_odds(singles[&Key::of("p0")], singles.values().sum(), 5. / 12.);
    assert_odds(singles[&Key::of("s3")], singles.values().sum(), 1. / 12.);
}

#[test]
fn the_lowest_tier_has_one_affix_of_each_kind_at_most() {
    let (rules, mut random) = (content().rules, Rng::with_seed(3));
    let item = rules.items.get(Key::of("low")).unwrap();
    for rarity in [Rarity::Rare, Rarity::Magic, Rarity::Legendary].repeat(100) {
        let affixes = affixes(&rules, &mut random, item, rarity);
        assert_eq!(sides(&rules, &affixes), [1, 1]);
        assert!(affixes.iter().all(|it| (1..=5).contains(&it.value)));
    }
}

/// How many prefixes and suffixes these are. None may repeat.
fn sides(rules: &Rules, affixes: &[deal::Affix]) -> [usize; 2] {
    let is_new = |at: usize| affixes[..at].iter().all(|it| it.affix != affixes[at].affix);
    assert!((0..affixes.len()).all(is_new));
    let kinds = affixes.iter().map(|it| rules.affixes.get(it.affix).unwrap().r#type);
    let prefixes = kinds.filter(|&it| it == AffixType::Prefix).count();
    [prefixes, affixes.len() - prefixes]
}
