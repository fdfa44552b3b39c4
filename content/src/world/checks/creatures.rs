//! Creatures and factions.

use super::{Draft, id_of};
use crate::limits::MAX_SPEED_FACTOR;
use crate::world::problem::Report;
use crate::world::schema::Stat;
use crate::world::shape::snake_case;

pub(super) fn check(draft: &Draft, report: &mut Report) {
    let rules = draft.rules;
    for (key, faction) in draft.each(&rules.factions) {
        for &both in faction.friends.iter().filter(|friend| faction.enemies.contains(friend)) {
            let predicate =
                format!("names {}, which is an enemy too", id_of(&rules.factions, both));
            key.get("friends").blame(report, predicate, "keep it in one of the two lists");
        }
    }
    for (key, creature) in draft.each(&rules.creatures) {
        super::spells::attack(draft, &key, creature.attack, report);
        for (&stat, value) in &creature.stats {
            let [min, max] = range_of(stat);
            if !(min..=max).contains(value) {
                key.get("stats").get(&snake_case(&format!("{stat:?}"))).blame(
                    report,
                    format!("cannot be {value}"),
                    format!("write a number from {min} to {max}"),
                );
            }
        }
        if creature.help_m > 0.0 && !key.has("faction") {
            key.forbid(report, &["help_m"], "without a faction", "add one, or remove this");
        }
    }
}

fn range_of(stat: Stat) -> [f32; 2] {
    match stat {
        Stat::Health => [1.0, 1e9],
        Stat::Mana | Stat::Stamina => [0.0, 1e9],
        Stat::Speed => [0.0, MAX_SPEED_FACTOR],
        _ if stat.neutral() == 0.0 => [0.0, 1.0],
        _ => [0.0, 1e6],
    }
}
