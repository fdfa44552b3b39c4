//! Monsters, townsfolk and pets, and who fights whom.

use std::collections::BTreeMap;

use super::bounds::*;
use super::{Card, DamageKind, Hide, Line, LootTable, Ref, Service, Spell, Stat, Vendor};

choices! {
    /// How dangerous a creature is for its level.
    Rank {
        /// Ordinary.
        Normal,
        /// Stronger.
        Elite,
        /// Killing it in a dungeon locks its killers to that copy.
        Boss,
    }
}

records! {
    /// A side. Two are hostile if either names the other an enemy, and else friendly if they are the same
    /// or either names the other a friend. Otherwise they are neutral: they fight only when attacked.
    Faction {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// Those that it attacks.
        enemies: Vec<Ref<Faction>>,
        /// Those that it cannot attack, and helps.
        friends: Vec<Ref<Faction>>,
    }

    /// A monster, one of the townsfolk or a pet.
    Creature {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// Its level.
        level: u8 = 1 => LEVEL,
        /// Its rank.
        rank: Rank,
        /// Its side. Without one it is neutral to all.
        faction: Option<Ref<Faction>>,
        /// Its stats. The others are as without a formula.
        stats: BTreeMap<Stat, f32> => AMOUNT,
        /// Its resistances. A negative one amplifies.
        resistances: BTreeMap<Ref<DamageKind>, f32> => between(-10.0, 1.0),
        /// What it is worth, before its rank and the killer's level count.
        experience: Option<u32> => AMOUNT,
        /// The spell of its auto-attack. Without this or `casts` it runs from a fight.
        attack: Option<Ref<Spell>>,
        /// In a fight it casts the first of these that it can.
        casts: Vec<Tactic> => at_most(MAX_TACTICS),
        /// It walks about its spawn's area.
        wanders: bool = true,
        /// Multiplies its speed while it wanders or patrols.
        stroll: f32 = 0.4 => between(0.01, 1.0),
        /// It stands for a while between two stretches of wandering.
        pauses: bool = true,
        /// It attacks the hostile that it sees within this distance.
        aggro_m: f32 = 10.0 => REACH,
        /// When a fight starts, creatures of its faction within this distance join in.
        help_m: f32 => REACH,
        /// Once in each fight, it runs when it is below this share of its health.
        flee_below: f32 => SHARE,
        /// For how long.
        flee_s: f32 = 4.0 => SECONDS,
        /// Led further than this from where the fight began, it evades, returns and resets.
        leash_m: f32 = 40.0 => between(1.0, 1_000.0),
        /// How long its corpse lies.
        corpse_s: f32 = 10.0 => SECONDS,
        /// What it says when a player talks with it.
        greeting: Option<Ref<Line>>,
        /// What its corpse holds, for whoever wounded it first and that one's party.
        loot: Option<Ref<LootTable>>,
        /// What skinning its corpse yields.
        hide: Option<Hide>,
        /// It is a trainer of these spells.
        teaches: Vec<Ref<Spell>> => SPELLS,
        /// It sells and buys as this vendor.
        vendor: Option<Ref<Vendor>>,
        /// What it does for players.
        services: Vec<Service>,
    }

    /// When a creature casts a spell.
    Tactic {
        /// Required. The spell. One that affects friends is cast on the creature itself.
        spell: Ref<Spell>,
        /// Only while it has at most this share of its health.
        below: f32 = 1.0 => SHARE,
    }
}

impl super::Rules {
    /// Whether the factions of these keys attack each other. Zero stands for none.
    #[inline]
    pub fn are_hostile(&self, one: u32, other: u32) -> bool {
        self.either_names(one, other, |faction| &faction.enemies)
    }

    /// Whether they help each other, and cannot fight.
    #[inline]
    pub fn are_friendly(&self, one: u32, other: u32) -> bool {
        (one == other && one != 0 || self.either_names(one, other, |faction| &faction.friends))
            && !self.are_hostile(one, other)
    }

    #[inline]
    fn either_names(
        &self,
        one: u32,
        other: u32,
        list: impl Fn(&Faction) -> &Vec<Ref<Faction>>,
    ) -> bool {
        let names = |of: u32, named: u32| {
            self.factions.get(of).is_some_and(|it| list(it).iter().any(|it| it.key() == named))
        };
        names(one, other) || names(other, one)
    }
}
