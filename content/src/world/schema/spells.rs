//! Attacks, spells and abilities, and the numbers of combat.

use std::collections::BTreeMap;

use super::{Attribute, Card, Condition, Creature, DamageKind, Place, Ref, Skill};

choices! {
    /// What a spell is cast at.
    Aim {
        /// An entity.
        Target,
        /// The caster itself.
        Caster,
        /// A point on the ground.
        Ground,
        /// A direction. It strikes the first body in its way, as the caster saw the world.
        Direction,
    }

    /// Whom a spell works on.
    Affects {
        /// Those whom the caster may attack.
        Enemies,
        /// The caster and its friends.
        Friends,
    }
}

records! {
    /// The numbers of combat.
    Combat {
        /// From the start of a cast to the next.
        global_cooldown_s: f32 = 1.5,
        /// Multiplies a critical hit or heal.
        critical: f32 = 1.5,
        /// The share of a blocked hit that is stopped.
        blocked: f32 = 0.5,
        /// The cap on each resistance.
        max_resistance: f32 = 0.7,
        /// The share of a player's most health that one hit from a player or a pet takes at most.
        max_player_hit: f32 = 0.5,
        /// The threat of each point of effective healing, divided among the enemies engaged.
        healing_threat: f32 = 0.5,
        /// A creature turns to one in melee range whose threat is above this many times its target's.
        melee_switch: f32 = 1.1,
        /// The same for one further off.
        ranged_switch: f32 = 1.3,
        /// How far melee range is, for that purpose.
        melee_range_m: f32 = 3.0,
        /// A fight lasts until this long after the last blow, and while any creature is engaged.
        linger_s: f32 = 6.0,
        /// Multiplies the regeneration of health during a fight.
        fighting_health_regeneration: f32,
        /// A character that logs out during a fight stays in the world for this long.
        exposed_s: f32 = 20.0,
        /// A duel ends when the two are further apart.
        duel_range_m: f32 = 50.0,
        /// A challenge to a duel stands for this long.
        challenge_s: f32 = 30.0,
        /// How far a trainer can be.
        talk_range_m: f32 = 5.0,
        /// The skill that being hit by damage that armour does not stop raises.
        resisting_skill: Option<Ref<Skill>>,
    }

    /// Health, mana and stamina.
    Cost {
        /// Health. The caster must have more.
        health: u32,
        /// Mana.
        mana: u32,
        /// Stamina.
        stamina: u32,
    }

    /// An attack, a spell or an ability.
    Spell {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// The level that a character needs.
        level: u8 = 1,
        /// What it is cast at.
        aim: Aim,
        /// Whom it works on.
        affects: Affects,
        /// How long casting takes. Moving cancels it.
        cast_s: f32,
        /// From the end of one cast to the start of the next.
        cooldown_s: f32,
        /// It starts the global cooldown, and waits for it. An auto-attack does neither.
        global_cooldown: bool = true,
        /// Paid when the cast ends.
        cost: Cost,
        /// How far it reaches.
        range_m: f32 = 3.0,
        /// Walls, floors and shut doors stop it.
        line_of_sight: bool = true,
        /// It works on all within this distance of where it lands.
        radius_m: f32,
        /// The most that it then works on, nearest first.
        max_targets: u8 = 10,
        /// It is a projectile of this speed. Without one it lands at once.
        speed_m_per_s: Option<f32>,
        /// It cannot be cast during a fight.
        peaceful: bool,
        /// The skill that it raises, and that makes it stronger.
        skill: Option<Ref<Skill>>,
        /// What it does to each that it works on, in order.
        effects: Vec<Effect>,
        /// What it does to the caster.
        caster_effects: Vec<Effect>,
    }

    /// How much an effect does: all of this added up, times the caster's skill and stats.
    Amount {
        /// The base.
        amount: f32,
        /// Up to this much is added or taken at random.
        spread: f32,
        /// For each of the caster's levels above the first.
        per_level: f32,
        /// For each point of one of the caster's attributes.
        per_attribute: BTreeMap<Ref<Attribute>, f32>,
    }
}

/// One thing that a spell does.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Effect {
    /// A hit.
    Damage {
        /// Its kind.
        kind: Ref<DamageKind>,
        /// How much.
        #[serde(flatten)]
        amount: Amount,
    },
    /// Gives health.
    Heal {
        /// How much.
        #[serde(flatten)]
        amount: Amount,
    },
    /// Gives mana and stamina.
    Restore {
        /// Mana.
        #[serde(default)]
        mana: u32,
        /// Stamina.
        #[serde(default)]
        stamina: u32,
    },
    /// Applies a condition.
    Condition {
        /// Which.
        condition: Ref<Condition>,
    },
    /// Ends a friend's harmful conditions, or an enemy's helpful ones.
    Dispel {},
    /// Raises the caster's threat to the top value, and holds the creature.
    Taunt {
        /// For how long.
        duration_s: f32,
    },
    /// Ends a cast.
    Interrupt {},
    /// Pushes away from where the spell came from.
    Knockback {
        /// How far, unless something is in the way.
        distance_m: f32,
        /// In how long.
        duration_s: f32,
    },
    /// Rushes the way that it faces.
    Dash {
        /// How far, unless something is in the way.
        distance_m: f32,
        /// In how long.
        duration_s: f32,
    },
    /// Is at once where walking the way that it faces would lead.
    Blink {
        /// How far, unless something is in the way.
        distance_m: f32,
    },
    /// Gives a player a pet of its own level, in place of any other.
    Summon {
        /// The pet.
        creature: Ref<Creature>,
    },
    /// Takes a player to a place.
    Teleport {
        /// Where to.
        place: Ref<Place>,
    },
}
