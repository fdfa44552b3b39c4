//! Levels, skills, classes, races and appearance.

use std::collections::{BTreeMap, BTreeSet};

use super::{Draft, Key};
use crate::error::quoted;
use crate::limits::{MAX_CLASSES, MAX_KNOWN_SPELLS};
use crate::world::problem::Report;
use crate::world::schema::{Class, Modifier, Race};

pub(super) fn check(draft: &Draft, report: &mut Report) {
    let rules = draft.rules;
    levels(draft, report);
    skills(draft, report);
    features(draft, report);
    let death = draft.table("death");
    if death.is_sound() && rules.death.forced_respawn_s < rules.death.respawn_s {
        death.get("forced_respawn_s").blame(report, "is less than respawn_s", "raise it");
    }
    for (key, class) in draft.each(&rules.classes) {
        modifiers(&key, &class.modifiers, report);
        super::spells::attack(draft, &key, class.attack, report);
        if rules.races.entries().is_empty() {
            character(draft, &key, "", class, &Race::default(), report);
        }
    }
    for (key, race) in draft.each(&rules.races).take(MAX_CLASSES) {
        modifiers(&key, &race.modifiers, report);
        for class in rules.classes.entries().iter().take(MAX_CLASSES) {
            if race.classes.is_empty() || race.classes.iter().any(|it| it.key() == class.key) {
                let with = format!("with the class {} ", class.id);
                character(draft, &key, &with, &class.value, race, report);
            }
        }
    }
}

pub(super) fn modifiers(owner: &Key, modifiers: &[Modifier], report: &mut Report) {
    for index in 0..modifiers.len() {
        let key = owner.get("modifiers").item(index);
        key.demand_one_of(report, &["stat", "attribute", "resistance"]);
    }
}

fn levels(draft: &Draft, report: &mut Report) {
    let (key, levels) = (draft.table("levels"), &draft.rules.levels);
    let cost = |step: u8| f64::from(levels.first_cost) * levels.growth.powi(step.into());
    // Half of what 64 bits hold, so that no rounding and no signed column can overflow.
    if key.trusts(&["max", "first_cost", "growth"])
        && (0..levels.max).map(cost).sum::<f64>() >= i64::MAX as f64
    {
        let predicate =
            format!("makes the experience up to level {} too large to count", levels.max);
        key.get("growth").blame(report, predicate, "lower growth, first_cost or max");
    }
}

fn skills(draft: &Draft, report: &mut Report) {
    let rules = draft.rules;
    let spells = rules.spells.entries().iter().map(|spell| spell.value.skill);
    let objects = rules.objects.entries().iter().map(|object| &object.value);
    let work = objects.clone().filter(|object| object.use_s > 0.0).map(|object| object.skill);
    let potent: BTreeSet<_> = spells.chain(work).flatten().map(u32::from).collect();
    let locks = objects.filter(|object| object.skill_level > 0).filter_map(|object| object.skill);
    let locks: BTreeSet<_> =
        locks.chain(super::loot::skills_at_work(rules)).map(u32::from).collect();
    let knows_all_uses = draft.is_complete()
        && draft.each(&rules.spells).all(|(key, _)| key.trusts(&["skill"]))
        && draft
            .each(&rules.objects)
            .all(|(key, _)| key.trusts(&["skill", "use_s", "skill_level"]));

    for ((key, skill), entry) in draft.each(&rules.skills).zip(rules.skills.entries()) {
        modifiers(&key, &skill.modifiers, report);
        for (index, _) in skill.modifiers.iter().enumerate().filter(|(_, it)| it.multiply != 1.0) {
            let multiply = key.get("modifiers").item(index).get("multiply");
            multiply.blame(report, "is not for skills", "use add");
        }
        let affects = skill.modifiers.iter().any(|it| it.add != 0.0 || it.multiply != 1.0)
            || skill.potency > 0.0 && (potent.contains(&entry.key) || !knows_all_uses)
            || locks.contains(&entry.key)
            || !draft.table("recipes").is_sound();
        if !affects && key.trusts(&["modifiers", "potency"]) {
            let cure =
                "give it modifiers, or a potency and a spell or an object with use_s that names it";
            key.blame(report, "affects nothing", cure);
        }
    }
}

fn features(draft: &Draft, report: &mut Report) {
    let mut slots = BTreeMap::new();
    for (key, feature) in draft.each(&draft.rules.features) {
        if key.trusts(&["slot"])
            && let Some(first) = slots.insert(feature.slot, key.path.clone())
        {
            key.get("slot").blame(report, format!("is also that of {first}"), "use a free slot");
        }
        let mut seen = BTreeSet::new();
        for (index, option) in
            feature.options.iter().enumerate().filter(|(_, it)| !seen.insert(*it))
        {
            let predicate = format!("repeats {}", quoted(option));
            key.get("options").item(index).blame(report, predicate, "rename it");
        }
    }
}

/// What a class and a race come to together.
fn character(
    draft: &Draft,
    key: &Key,
    with: &str,
    class: &Class,
    race: &Race,
    report: &mut Report,
) {
    let spells = [&class.spells, &class.trained_spells, &race.spells].into_iter().flatten();
    let count = spells.chain(&class.attack).collect::<BTreeSet<_>>().len();
    if count > MAX_KNOWN_SPELLS {
        let cure = format!("give the two at most {MAX_KNOWN_SPELLS} together");
        key.get("spells").blame(report, format!("{with}come to {count} spells"), cure);
    }
    let mut sums = BTreeMap::new();
    for (&attribute, &points) in class.attributes.iter().chain(&race.attributes) {
        *sums.entry(attribute).or_insert(0) += u32::from(points);
    }
    for (attribute, sum) in sums {
        if let Some(attribute) = draft.rules.attributes.entry(attribute)
            && sum > attribute.value.max.into()
        {
            let (id, max) = (&attribute.id, attribute.value.max);
            let cure = format!("lower it to {max}, or raise attributes.{id}.max");
            key.get("attributes").blame(report, format!("{with}come to {sum} {id}"), cure);
        }
    }
}
