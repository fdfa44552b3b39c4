//! Loot tables and recipes.

use std::collections::{BTreeMap, BTreeSet};

use super::{Draft, Key, id_of};
use crate::Ref;
use crate::error::quoted;
use crate::limits::{MAX_DROPS, MAX_LOOT_DEPTH};
use crate::world::problem::Report;
use crate::world::schema::{LootRow, LootTable, ObjectType, Rarity, Recipe, Rules, Skill};

/// Chances that add up to one as decimals may miss it by this as binary fractions.
const ROUNDING: f32 = 1e-5;

pub(super) fn check(draft: &Draft, report: &mut Report) {
    let rules = draft.rules;
    rarities(draft, report);
    for (key, it) in draft.each(&rules.loot) {
        table(&key, it, report);
    }
    references(draft, report);
    for (key, it) in draft.each(&rules.recipes) {
        recipe(rules, &key, it, report);
    }
    for (key, object) in draft.each(&rules.objects) {
        if !matches!(object.r#type, ObjectType::Chest | ObjectType::Node) {
            key.forbid(report, &["loot"], "on what is no chest and no node", "remove it");
        }
    }
    for (key, creature) in draft.each(&rules.creatures) {
        if creature.corpse_s < 1.0 && key.trusts(&["corpse_s"]) {
            key.forbid(
                report,
                &["loot", "hide"],
                "on a corpse that does not lie",
                "raise corpse_s",
            );
        }
        if let Some(hide) = &creature.hide {
            skill_level(rules, &key.get("hide"), hide.skill, hide.skill_level, report);
        }
    }
}

fn rarities(draft: &Draft, report: &mut Report) {
    let (key, chances) = (draft.table("looting").get("rarities"), &draft.rules.looting.rarities);
    if [Rarity::Common, Rarity::Unique].iter().any(|it| chances.contains_key(it)) {
        key.forbid(report, &["common", "unique"], "because it is not rolled", "remove it");
    } else if chances.values().sum::<f32>() > 1.0 + ROUNDING {
        key.blame(report, "add up to more than 1", "lower them");
    }
}

fn table(key: &Key, table: &LootTable, report: &mut Report) {
    if table.gold[0] > table.gold[1] {
        key.get("gold").blame(report, "runs backwards", "write the least first");
    }
    let mut groups = BTreeMap::<&str, (f32, bool)>::new();
    for (index, row) in table.rows.iter().enumerate() {
        let key = key.get("rows").item(index);
        key.demand_one_of(report, &["item", "table"]);
        if row.count[0] > row.count[1] {
            key.get("count").blame(report, "runs backwards", "write the least first");
        }
        if !key.has("item") {
            key.forbid(report, &["quest_only"], "without an item", "put it on that table's rows");
        }
        if !row.group.is_empty() && key.is_sound() {
            let (sum, has_sharers) = groups.entry(&row.group).or_default();
            *sum += row.chance.unwrap_or(0.0);
            *has_sharers |= row.chance.is_none();
        }
    }
    for (group, (sum, has_sharers)) in groups {
        let group = quoted(group);
        if sum > 1.0 + ROUNDING {
            let predicate = format!("give the group {group} chances of more than 1 together");
            key.get("rows").blame(report, predicate, "lower them");
        } else if has_sharers && sum > 1.0 - ROUNDING {
            let predicate =
                format!("leave nothing for those of the group {group} without a chance");
            key.get("rows").blame(report, predicate, "lower the others' chances");
        }
    }
}

/// Works outwards from the tables that refer to none, so that no chain of them is followed twice.
fn references(draft: &Draft, report: &mut Report) {
    let (rules, tables) = (draft.rules, draft.table("loot"));
    let mut sizes = BTreeMap::new();
    for depth in 0..=MAX_LOOT_DEPTH {
        let open = rules.loot.entries().iter().filter(|it| !sizes.contains_key(&it.key));
        let found: Vec<_> =
            open.filter_map(|it| Some((it, most_stacks(rules, &it.value, &sizes)?))).collect();
        for (entry, stacks) in found {
            let key = tables.get(&entry.id);
            if depth == MAX_LOOT_DEPTH {
                let predicate = format!("begins a chain of more than {MAX_LOOT_DEPTH} tables");
                key.blame(report, predicate, "refer to the inner ones directly");
            } else if stacks > MAX_DROPS {
                let cure = format!("lower its counts to {MAX_DROPS} stacks, or group its rows");
                key.blame(report, format!("can drop {stacks} stacks at once"), cure);
            }
            // Those that refer to one that is too large are not blamed for it.
            sizes.insert(entry.key, if stacks > MAX_DROPS { 0 } else { stacks });
        }
    }

    // Each of the others refers to one of them, unless it is only too deep.
    let mut seen: BTreeSet<u32> = sizes.keys().copied().collect();
    for start in rules.loot.entries() {
        let (mut path, mut next) = (Vec::new(), Some(start));
        while let Some(entry) = next.filter(|it| seen.insert(it.key)) {
            path.push(entry.key);
            let mut inner = entry.value.rows.iter().filter_map(|row| rules.loot.entry(row.table?));
            next = inner.find(|it| !sizes.contains_key(&it.key));
        }
        if let Some(entry) = next.filter(|it| path.contains(&it.key)) {
            let cure = "remove one of the rows that lead back to it";
            tables.get(&entry.id).blame(report, "refers to itself in the end", cure);
        }
    }
}

/// There is no answer until `sizes` has all that it refers to. Each roll of another table counts as
/// a stack at least, so this bounds the work too.
fn most_stacks(rules: &Rules, table: &LootTable, sizes: &BTreeMap<u32, usize>) -> Option<usize> {
    let of_row = |row: &LootRow| {
        let count = usize::from(row.count[1]);
        match row.table.filter(|&table| rules.loot.get(table).is_some()) {
            Some(table) => Some(count * sizes.get(&table.key())?.max(&1)),
            None => {
                let item = row.item.and_then(|item| rules.items.get(item));
                Some(item.map_or(0, |item| count.div_ceil(item.stack.into())))
            }
        }
    };
    let (mut alone, mut groups) = (0, BTreeMap::new());
    for row in &table.rows {
        if row.group.is_empty() {
            alone += of_row(row)?;
        } else {
            let most = groups.entry(&row.group).or_insert(0);
            *most = of_row(row)?.max(*most);
        }
    }
    Some(alone + groups.values().sum::<usize>())
}

fn recipe(rules: &Rules, key: &Key, recipe: &Recipe, report: &mut Report) {
    if let Some(item) = rules.items.get(recipe.item).filter(|item| recipe.count > item.stack) {
        key.get("count").blame(
            report,
            "is more than a stack",
            format!("lower it to {}", item.stack),
        );
    }
    let mut seen = BTreeSet::new();
    for (index, stack) in recipe.materials.iter().enumerate() {
        let key = key.get("materials").item(index);
        if key.is_sound() && !seen.insert(stack.item) {
            let predicate = format!("repeats {}", id_of(&rules.items, stack.item));
            key.blame(report, predicate, "name it once, with a count");
        }
    }
    if !key.has("skill") {
        key.forbid(report, &["skill_level"], "without a skill", "add one, or remove this");
    } else if let Some(skill) = recipe.skill {
        skill_level(rules, key, skill, recipe.skill_level, report);
    }
}

fn skill_level(rules: &Rules, key: &Key, skill: Ref<Skill>, level: u8, report: &mut Report) {
    if let Some(skill) = rules.skills.get(skill).filter(|skill| level > skill.max) {
        let cure = format!("lower it to {}", skill.max);
        key.get("skill_level").blame(report, "is above the skill's max", cure);
    }
}

/// The skills that gathering and crafting give an effect to.
pub(super) fn skills_at_work(rules: &Rules) -> impl Iterator<Item = Ref<Skill>> {
    let (doubles, improves) =
        (rules.looting.double_per_level > 0.0, rules.crafting.rarity_per_level > 0.0);
    let nodes = rules.objects.entries().iter().map(|it| &it.value);
    let nodes =
        nodes.filter(move |it| doubles && it.r#type == ObjectType::Node && it.loot.is_some());
    let hides = rules.creatures.entries().iter().filter_map(|it| it.value.hide.as_ref());
    let hides = hides.filter(move |it| doubles || it.skill_level > 0);
    let recipes = rules.recipes.entries().iter().map(|it| &it.value).filter(move |it| {
        let is_rolled = rules.items.get(it.item).is_some_and(|item| item.has_rolled_rarity());
        it.skill_level > 0 || improves && is_rolled
    });
    let skills = nodes.filter_map(|it| it.skill).chain(recipes.filter_map(|it| it.skill));
    skills.chain(hides.map(|it| it.skill))
}
