//! Spells and conditions.

use super::{Draft, Key, id_of};
use crate::limits::MAX_REACH_M;
use crate::world::Ref;
use crate::world::problem::Report;
use crate::world::schema::{Affects, Aim, Condition, Creature, Effect, Rules, Spell, Stacking};

pub(super) fn check(draft: &Draft, report: &mut Report) {
    for (key, spell) in draft.each(&draft.rules.spells) {
        aim(&key, spell, report);
        for (list, effects) in
            [("effects", &spell.effects), ("caster_effects", &spell.caster_effects)]
        {
            for (index, it) in effects.iter().enumerate() {
                effect(draft.rules, &key.get(list).item(index), it, report);
            }
        }
    }
    for (key, it) in draft.each(&draft.rules.conditions) {
        condition(&key, it, report);
    }
}

/// The auto-attack of a class or a creature.
pub(super) fn attack(draft: &Draft, owner: &Key, attack: Option<Ref<Spell>>, report: &mut Report) {
    let Some(entry) = attack.and_then(|attack| draft.rules.spells.entry(attack)) else { return };
    let (id, spell) = (&entry.id, &entry.value);
    if spell.affects == Affects::Friends {
        let predicate = format!("names {id}, which affects friends");
        owner.get("attack").blame(report, predicate, "name a spell that affects enemies");
    }
}

pub(super) fn all_effects(spell: &Spell) -> impl Iterator<Item = &Effect> {
    spell.effects.iter().chain(&spell.caster_effects)
}

fn aim(key: &Key, spell: &Spell, report: &mut Report) {
    if !key.trusts(&["aim", "affects", "range_m", "radius_m"]) {
        return;
    }
    if spell.aim == Aim::Caster {
        key.forbid(report, &["speed_m_per_s"], "with aim = \"caster\"", "remove it");
    } else if spell.range_m + spell.radius_m > MAX_REACH_M {
        let predicate = format!("and range_m come to more than {MAX_REACH_M} m");
        key.get("radius_m").blame(report, predicate, "lower one of them");
    }
    if spell.radius_m == 0.0 {
        key.forbid(report, &["max_targets"], "without a radius_m", "add one, or remove this");
        let hostile = key.has("affects") && spell.affects == Affects::Enemies;
        if !spell.effects.is_empty()
            && (spell.aim == Aim::Ground || spell.aim == Aim::Caster && hostile)
        {
            key.get("aim").blame(report, "leaves its effects nobody to work on", "add a radius_m");
        }
    }
}

fn effect(rules: &Rules, key: &Key, effect: &Effect, report: &mut Report) {
    match effect {
        Effect::Damage { amount, .. } | Effect::Heal { amount }
            if amount.spread > amount.amount && key.trusts(&["amount"]) =>
        {
            let predicate = "is more than amount, so the result could be negative";
            key.get("spread").blame(report, predicate, "lower it");
        }
        &Effect::Summon { creature } => {
            if let Some(spell) = rules.creatures.get(creature).and_then(|it| summons(rules, it)) {
                let (pet, spell) = (id_of(&rules.creatures, creature), id_of(&rules.spells, spell));
                let predicate = format!("summons {pet}, which itself summons with {spell}");
                key.blame(report, predicate, "take that spell from the pet");
            }
        }
        _ => {}
    }
}

fn summons(rules: &Rules, creature: &Creature) -> Option<Ref<Spell>> {
    let mut spells = creature.casts.iter().map(|tactic| tactic.spell).chain(creature.attack);
    spells.find(|&spell| {
        let mut effects = rules.spells.get(spell).into_iter().flat_map(all_effects);
        effects.any(|effect| matches!(effect, Effect::Summon { .. }))
    })
}

fn condition(key: &Key, condition: &Condition, report: &mut Report) {
    super::characters::modifiers(key, &condition.modifiers, report);
    if condition.damage_per_s > 0.0 && !key.has("damage_kind") {
        key.get("damage_per_s").blame(report, "needs a damage_kind", "add one");
    }
    if !key.has("damage_per_s") {
        key.forbid(report, &["damage_kind"], "without damage_per_s", "add that, or remove this");
    }
    if condition.stacking != Stacking::Stack
        && condition.max_stacks > 1
        && key.trusts(&["stacking"])
    {
        key.forbid(report, &["max_stacks"], "unless it stacks", "add stacking = \"stack\"");
    }
    if condition.stacking == Stacking::Stack && !key.has("max_stacks") {
        key.get("stacking").blame(
            report,
            "is \"stack\", but one stack is the most",
            "add max_stacks",
        );
    }
}
