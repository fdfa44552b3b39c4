//! The table `population` of a world's files.

use std::collections::BTreeMap;

use throng_core::module::codec::Key;
use throng_core::module::content::schema::{Creature, Pvp, Zone, at_most, between, bytes};
use throng_core::module::content::{
    Addition, Content, Entry, Ref, Review, Table, choices, records,
};

use crate::MAX_COUNT;

choices! {
    /// Something that a bot does.
    Pastime {
        /// It walks to somewhere in its zone.
        Travel,
        /// It fights one of its `prey`.
        Fight,
        /// It works at a gathering node nearby, which stays whole.
        Gather,
        /// It stands about.
        Rest,
    }
}

records! {
    /// What the module adds to a world.
    Tables {
        /// The simulated players of zones, each under the id of its zone.
        population: Table<Crowd> => at_most(1024),
    }

    /// The simulated players of one zone.
    Crowd {
        /// Required. How many the zone has, with its real players.
        count: u32 => between(0.0, MAX_COUNT as f64),
        /// Required. Each is one of these, with a name and a look of its own.
        creatures: Vec<Ref<Creature>> => at_most(64).count(1, 64),
        /// Their lowest and highest level.
        levels: [u8; 2] = [1, 1] => between(1.0, 255.0),
        /// What they fight. Each bot gets one of its own, which nobody else can fight.
        prey: Vec<Ref<Creature>> => at_most(64),
        /// How often each pastime is chosen, compared with the others. Without any, all are alike.
        shares: BTreeMap<Pastime, f32> => between(0.0, 1000.0),
        /// What they say.
        lines: Vec<String> => bytes(180),
        /// The mean time between two lines of one that a player is near.
        line_every_s: f32 = 90.0 => between(1.0, 86_400.0),
        /// What they are called. Without any, names are made up.
        names: Vec<String> => bytes(32),
    }
}

pub(crate) struct Templates(Table<Crowd>);

impl Addition for Templates {
    type Tables = Tables;

    fn starter() -> Vec<(&'static str, String)> {
        vec![("areas/population.toml", include_str!("../starter/population.toml").into())]
    }

    fn prepare(Tables { population }: Tables, review: &mut Review<'_>) -> Self {
        let rules = review.rules();
        for Entry { id, key, value: crowd, .. } in population.entries() {
            let mut blame = |key: &[&str], predicate, cure: &str| {
                review.blame(&[&["population", id], key].concat(), predicate, cure);
            };
            let creatures = |list: &[Ref<Creature>]| {
                Vec::from_iter(list.iter().filter_map(|&it| rules.creatures.get(it)))
            };
            let (bots, prey) = (creatures(&crowd.creatures), creatures(&crowd.prey));
            let faction = |it: &Creature| it.faction.map_or(0, u32::from);
            let map = rules.zones.get(*key).and_then(|zone| rules.maps.get(zone.map));
            if crowd.levels[0] > crowd.levels[1] {
                blame(&["levels"], "runs backwards", "write the lowest first");
            }
            if map.is_some_and(|it| it.dungeon.is_some()) {
                blame(&[], "is in a dungeon, where only real players go", "remove it");
            } else if !prey.is_empty()
                && rules.zones.get(*key).is_some_and(|it| it.pvp == Some(Pvp::Safe))
            {
                blame(&["prey"], "cannot be fought in a safe zone", "remove it");
            } else if !prey.is_empty() && bots.iter().any(|it| it.attack.is_none()) {
                blame(&["creatures"], "has one that cannot fight its prey", "give it an attack");
            } else if bots
                .iter()
                .any(|bot| prey.iter().any(|it| rules.are_friendly(faction(bot), faction(it))))
            {
                blame(&["prey"], "has a friend of the creatures", "choose one of another faction");
            }
            if let Some(cure) = review.miss(&["zones"], id) {
                review.blame(&["population", id], "is not named after a zone", &cure);
            }
        }
        Self(population)
    }
}

pub(crate) fn all(content: &Content) -> &[Entry<Crowd>] {
    content.addition().map_or(&[], |Templates(table)| table.entries())
}

pub(crate) fn find(content: &Content, zone: Key) -> Option<(&Crowd, &Zone)> {
    content.addition::<Templates>()?.0.get(zone).zip(content.rules.zones.get(zone))
}
