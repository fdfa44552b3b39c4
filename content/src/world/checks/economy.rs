//! Vendors, and the prices of spells.

use super::{Draft, id_of};
use crate::world::problem::Report;

pub(super) fn check(draft: &Draft, report: &mut Report) {
    let rules = draft.rules;
    for (key, vendor) in draft.each(&rules.vendors) {
        if !vendor.buys {
            let names = ["categories", "buys_at"];
            key.forbid(report, &names, "unless it buys", "remove this, or buys");
        }
        let is_used =
            |name: &&String| rules.items.entries().iter().any(|item| item.value.category == **name);
        let is_known = draft.is_complete() && draft.table("items").is_sound();
        for name in vendor.categories.iter().filter(|name| is_known && !is_used(name)) {
            let predicate = format!("names {name:?}, which is no item's category");
            key.get("categories").blame(report, predicate, "correct it, or remove it");
        }
        for (index, ware) in vendor.stock.iter().enumerate() {
            let key = key.get("stock").item(index);
            let Some(item) = rules.items.get(ware.item).filter(|_| key.is_sound()) else {
                continue;
            };
            if vendor.stock[..index].iter().any(|other| other.item == ware.item) {
                key.blame(
                    report,
                    format!("repeats {}", id_of(&rules.items, ware.item)),
                    "remove it",
                );
            } else if item.value == 0 && ware.price.is_none() && is_known {
                key.blame(report, "would be free", "give it a price, or the item a value");
            }
        }
    }
    // The realm could not tell that such a spell is known until the next save, and would charge for it.
    for (key, class) in draft.each(&rules.classes) {
        let races = rules.races.entries().iter().map(|race| &race.value.spells);
        let unaided = || races.clone().chain([&class.spells]).flatten();
        for &spell in &class.trained_spells {
            let is_priced = rules.spells.get(spell).is_some_and(|it| it.price > 0);
            if is_priced && unaided().any(|&it| it == spell) {
                let id = id_of(&rules.spells, spell);
                let predicate =
                    format!("names {id}, which has a price and is also learnt by level");
                key.get("trained_spells").blame(report, predicate, "keep it in one of the lists");
            }
        }
    }
}
