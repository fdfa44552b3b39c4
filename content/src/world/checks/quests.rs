//! Quests can be begun and completed.

use std::collections::BTreeSet;

use super::{Draft, Key, id_of};
use crate::Ref;
use crate::world::key_of;
use crate::world::problem::Report;
use crate::world::schema::{Contact, Item, Objective, ObjectiveType, Quest, Rules};

/// What the world has to offer. While another problem may hide some of it, all is there.
struct Supplies {
    is_known: bool,
    spawned: BTreeSet<u32>,
    obtainable: BTreeSet<Ref<Item>>,
    craftable: BTreeSet<Ref<Item>>,
}

pub(super) fn check(draft: &Draft, report: &mut Report) {
    let (rules, supplies) = (draft.rules, Supplies::of(draft));
    for (key, quest) in draft.each(&rules.quests) {
        supplies.contact(&key.get("giver"), &quest.giver, report);
        if let Some(taker) = &quest.taker {
            supplies.contact(&key.get("taker"), taker, report);
        }
        if quest.prerequisites.level > rules.levels.max {
            let cure = format!("lower it to {}", rules.levels.max);
            key.get("level").blame(report, "is above the highest level", cure);
        }
        objectives(rules, &key, quest, &supplies, report);
        for (name, stacks) in [("items", &quest.reward.items), ("choices", &quest.reward.choices)] {
            for (index, stack) in stacks.iter().enumerate() {
                if let Some(item) = rules.items.get(stack.item).filter(|it| stack.count > it.stack)
                {
                    let key = key.get("reward").get(name).item(index).get("count");
                    key.blame(
                        report,
                        "is more than a stack",
                        format!("lower it to {}", item.stack),
                    );
                }
            }
        }
    }
    chains(draft, report);
    for (key, template) in draft.each(&rules.quest_templates) {
        supplies.contact(&key.get("giver"), &template.giver, report);
        if template.count[0] > template.count[1] {
            key.get("count").blame(report, "runs backwards", "write the least first");
        }
        match (template.r#type, template.parcel) {
            _ if !key.has("type") || !key.trusts(&["type", "parcel"]) => {}
            (ObjectiveType::Deliver, Some(item)) => parcel(rules, &key.get("parcel"), item, report),
            (ObjectiveType::Deliver, None) => key.blame(report, "lacks a parcel", "name an item"),
            (ObjectiveType::Task, _) => key.get("type").blame(
                report,
                "cannot be generated",
                "write that quest under [quests]",
            ),
            _ => key.forbid(report, &["parcel"], "unless it is a delivery", "remove it"),
        }
    }
}

fn objectives(rules: &Rules, key: &Key, quest: &Quest, supplies: &Supplies, report: &mut Report) {
    let mut seen = BTreeSet::new();
    for (index, objective) in quest.objectives.iter().enumerate() {
        let (key, (kind, subject, _)) = (key.get("objectives").item(index), objective.parts());
        match *objective {
            _ if !key.is_sound() => {}
            _ if !seen.insert((kind, subject)) => {
                key.blame(report, "repeats an earlier one", "name it once, with a count");
            }
            Objective::Deliver { item } => parcel(rules, &key.get("item"), item, report),
            _ if !supplies.is_known => {}
            Objective::Kill { creature, .. } if !supplies.spawned.contains(&subject) => {
                let id = id_of(&rules.creatures, creature);
                key.blame(report, format!("asks for {id}, which spawns nowhere"), "add a spawn");
            }
            Objective::Collect { item, .. } if !supplies.obtainable.contains(&item) => {
                let id = id_of(&rules.items, item);
                let cure = "let it drop, or add it to a vendor, a recipe or a reward";
                key.blame(report, format!("asks for {id}, which nobody can get"), cure);
            }
            Objective::Craft { item, .. } if !supplies.craftable.contains(&item) => {
                let id = id_of(&rules.items, item);
                let cure = "add a recipe whose station spawns and whose materials can be had";
                key.blame(report, format!("asks for {id}, which nobody can make"), cure);
            }
            _ => {}
        }
    }
}

/// A giver replaces one for nothing, as often as it is asked.
fn parcel(rules: &Rules, key: &Key, parcel: Ref<Item>, report: &mut Report) {
    let mut materials = rules.recipes.entries().iter().flat_map(|it| &it.value.materials);
    let is_material = materials.any(|it| it.item == parcel);
    let is_of_use = |it: &Item| it.value > 0 || it.spell.is_some() || !it.slots.is_empty();
    let mut objectives = rules.quests.entries().iter().flat_map(|it| &it.value.objectives);
    let is_collected =
        objectives.any(|it| matches!(it, Objective::Collect { item, .. } if *item == parcel));
    if is_material || is_collected || rules.items.get(parcel).is_some_and(is_of_use) {
        let predicate =
            format!("names {}, which has a value or a use", id_of(&rules.items, parcel));
        key.blame(report, predicate, "give the parcel an item of its own");
    }
}

fn chains(draft: &Draft, report: &mut Report) {
    let quests = &draft.rules.quests;
    let mut excused = BTreeSet::new();
    for start in quests.entries() {
        let (mut open, mut before) = (vec![start.key], BTreeSet::new());
        while let Some(key) = open.pop() {
            let earlier = quests.get(key).into_iter().flat_map(|it| &it.prerequisites.after);
            open.extend(earlier.map(|it| it.key()).filter(|&it| before.insert(it)));
        }
        if before.contains(&start.key) && !excused.contains(&start.key) {
            let key = draft.table("quests").get(&start.id).get("after");
            key.blame(report, "leads back to this quest", "let one of the chain come first");
            excused.extend(before);
        }
    }
}

/// What can be made at stations that spawn, from what is obtainable, which it then is too.
fn craftable(
    rules: &Rules,
    spawned: &BTreeSet<u32>,
    obtainable: &mut BTreeSet<Ref<Item>>,
) -> BTreeSet<Ref<Item>> {
    let mut made = BTreeSet::new();
    loop {
        let before = made.len();
        for recipe in rules.recipes.entries().iter().map(|it| &it.value) {
            if recipe.station.is_none_or(|it| spawned.contains(&it.key()))
                && recipe.materials.iter().all(|it| obtainable.contains(&it.item))
            {
                made.insert(recipe.item);
                obtainable.insert(recipe.item);
            }
        }
        if made.len() == before {
            return made;
        }
    }
}

impl Supplies {
    fn of(draft: &Draft) -> Self {
        let rules = draft.rules;
        let mut spawned: BTreeSet<_> =
            rules.spawns.entries().iter().map(|it| it.value.kind()).collect();
        spawned.extend(draft.maps.iter().flat_map(|it| it.spawns()).map(|it| key_of(&it.creature)));

        let creatures = spawned.iter().filter_map(|&key| rules.creatures.get(key));
        let objects = spawned.iter().filter_map(|&key| rules.objects.get(key));
        let hides = creatures.clone().filter_map(|it| Some(it.hide.as_ref()?.loot));
        let tables = creatures.clone().filter_map(|it| it.loot).chain(hides);
        let rows =
            tables.chain(objects.filter_map(|it| it.loot)).flat_map(|it| rules.item_rows(it));
        let wares =
            creatures.filter_map(|it| rules.vendors.get(it.vendor?)).flat_map(|it| &it.stock);
        let rewards = rules.quests.entries().iter().map(|it| &it.value.reward);
        let rewards = rewards.flat_map(|it| it.items.iter().chain(&it.choices));
        let mut obtainable: BTreeSet<_> = rows.filter_map(|(row, _)| row.item).collect();
        obtainable.extend(wares.map(|it| it.item).chain(rewards.map(|it| it.item)));
        let craftable = craftable(rules, &spawned, &mut obtainable);

        let tables = ["spawns", "creatures", "objects", "loot", "vendors", "recipes", "quests"];
        let is_known = draft.is_complete()
            && draft.maps.len() == rules.maps.entries().len()
            && tables.iter().all(|name| draft.table(name).is_sound());
        Self { is_known, spawned, obtainable, craftable }
    }

    fn contact(&self, key: &Key, contact: &Contact, report: &mut Report) {
        if !key.is_given() || !key.is_sound() {
            return;
        }
        key.demand_one_of(report, &["creature", "object"]);
        if self.is_known && contact.key() != 0 && !self.spawned.contains(&contact.key()) {
            key.blame(report, "spawns nowhere", "add a spawn");
        }
    }
}
