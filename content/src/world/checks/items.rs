//! Items, slots, affixes and tiers.

use super::characters::modifiers;
use super::{Draft, Key, id_of};
use crate::Entry;
use crate::world::problem::Report;
use crate::world::schema::{Item, Rarity, Rules, Slot};

pub(super) fn check(draft: &Draft, report: &mut Report) {
    let rules = draft.rules;
    belongings(draft, report);
    for (key, it) in draft.each(&rules.items) {
        item(rules, &key, it, report);
        super::spells::attack(draft, &key, it.attack, report);
    }
    for (key, affix) in draft.each(&rules.affixes) {
        modifiers(&key, &affix.modifiers, report);
        for (index, _) in affix.modifiers.iter().enumerate().filter(|(_, it)| it.multiply != 1.0) {
            let multiply = key.get("modifiers").item(index).get("multiply");
            multiply.blame(report, "has no meaning for an affix", "use add");
        }
    }
    let slots = rules.slots.entries();
    for (place, (key, slot)) in draft.each(&rules.slots).enumerate() {
        let shares = |it: &&Entry<Slot>| it.value.shown == slot.shown;
        if let Some(other) = slots[..place].iter().find(shares).filter(|_| slot.shown.is_some()) {
            key.get("shown").blame(report, format!("is taken by {}", other.id), "choose another");
        }
    }
}

fn belongings(draft: &Draft, report: &mut Report) {
    let (key, belongings) = (draft.table("belongings"), &draft.rules.belongings);
    if !is_label(&belongings.currency) {
        key.get("currency").blame(report, "cannot name a currency", "use a-z 0-9 _ . - /");
    }
    for (index, tier) in belongings.tiers.iter().enumerate() {
        if tier.affix_value[0] > tier.affix_value[1] {
            let key = key.get("tiers").item(index).get("affix_value");
            key.blame(report, "runs backwards", "write the least first");
        }
    }
}

fn item(rules: &Rules, key: &Key, item: &Item, report: &mut Report) {
    modifiers(key, &item.modifiers, report);
    let tiers = rules.belongings.tiers().len();
    if usize::from(item.tier) >= tiers {
        key.get("tier").blame(report, "does not exist", format!("write 0 to {}", tiers - 1));
    }
    if key.has("slots") {
        key.forbid(report, &["stack", "spell"], "on equipment", "remove it, or slots");
    } else {
        let names = ["blocks", "modifiers", "attack", "cells", "durability"];
        key.forbid(report, &names, "without slots", "say where it is equipped, or remove this");
    }
    if !key.has("spell") {
        key.forbid(report, &["cooldown_s"], "without a spell", "add one, or remove this");
    }
    if item.rarity == Some(Rarity::Unique) && item.stack > 1 {
        key.get("stack").blame(report, "is for an item that is unique", "remove it");
    }
    for &slot in item.blocks.iter().filter(|slot| item.slots.contains(slot)) {
        let predicate = format!("names {}, which it is equipped in", id_of(&rules.slots, slot));
        key.get("blocks").blame(report, predicate, "remove that");
    }
}

fn is_label(text: &str) -> bool {
    let is_allowed =
        |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'.' | b'-' | b'/');
    !text.is_empty() && text.bytes().all(is_allowed)
}
