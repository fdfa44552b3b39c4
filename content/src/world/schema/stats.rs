//! Attributes, and the stats that follow from them.

use std::collections::BTreeMap;

use super::bounds::*;
use super::{Card, Ref};

choices! {
    /// A number that the rules read. Chances and shares run from 0 to 1.
    Stat {
        /// The most health. 100 without a formula.
        Health,
        /// The most mana. 100 without a formula.
        Mana,
        /// The most stamina. 100 without a formula.
        Stamina,
        /// The share of the most health that comes back each second.
        HealthRegeneration,
        /// The same for mana.
        ManaRegeneration,
        /// The same for stamina.
        StaminaRegeneration,
        /// Multiplies the server's walking speed. 1 without a formula.
        Speed,
        /// The chance that a harmful spell misses altogether.
        Evasion,
        /// The chance to block a hit.
        Block,
        /// The share of damage that armour stops.
        Armour,
        /// The share of damage that is resisted, of every kind that armour does not stop.
        MagicResistance,
        /// The chance of a critical hit or heal.
        CriticalChance,
        /// Multiplies damage dealt. 1 without a formula.
        Damage,
        /// Multiplies healing done. 1 without a formula.
        Healing,
        /// Multiplies experience gained. 1 without a formula.
        Experience,
        /// Multiplies the distance from which creatures attack. 1 without a formula.
        Notice,
        /// Multiplies the health and the damage of pets. 1 without a formula.
        PetPower,
        /// The share that is taken off prices and fees.
        Discount,
        /// Multiplies the chance of rare drops. 1 without a formula.
        RareDrops,
    }
}

impl Stat {
    /// Its value in a world that has no formula for it.
    pub fn neutral(self) -> f32 {
        use Stat::*;
        match self {
            Health | Mana | Stamina => 100.0,
            Speed | Damage | Healing | Experience | Notice | PetPower | RareDrops => 1.0,
            _ => 0.0,
        }
    }
}

records! {
    /// A character's stat is `base`, plus the terms here, plus what modifiers add, times what they
    /// multiply by, and at most `max`.
    Formula {
        /// Its value with nothing added.
        base: f32 => SIGNED,
        /// For each level above the first.
        per_level: f32 => SIGNED,
        /// For each point of an attribute.
        per_attribute: BTreeMap<Ref<Attribute>, f32> => SIGNED,
        /// The cap, for creatures too.
        max: Option<f32> => AMOUNT,
    }

    /// Something that players spend points on.
    Attribute {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// The most that class, race and points together can make it.
        max: u16 = 200 => between(1.0, 10_000.0),
    }

    /// A kind of damage.
    DamageKind {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// Armour stops it.
        armour: bool,
    }

    /// Changes one stat, attribute or resistance. Name exactly one.
    Modifier {
        /// A stat.
        stat: Option<Stat>,
        /// An attribute.
        attribute: Option<Ref<Attribute>>,
        /// The resistance to a kind of damage. A negative one amplifies.
        resistance: Option<Ref<DamageKind>>,
        /// What is added.
        add: f32 => SIGNED,
        /// What the sum is multiplied by.
        multiply: f32 = 1.0 => FACTOR,
    }
}
