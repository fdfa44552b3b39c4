//! Attacks, spells and abilities, and the numbers of combat.

use std::collections::BTreeMap;

use super::bounds::*;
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
        global_cooldown_s: f32 = 1.5 => SECONDS,
        /// Multiplies a critical hit or heal.
        critical: f32 = 1.5 => between(1.0, 1_000.0),
        /// The share of a blocked hit that is stopped.
        blocked: f32 = 0.5 => SHARE,
        /// The cap on each resistance.
        max_resistance: f32 = 0.7 => SHARE,
        /// The share of a player's most health that one hit from a player or a pet takes at most.
        max_player_hit: f32 = 0.5 => SHARE,
        /// The threat of each point of effective healing, divided among the enemies engaged.
        healing_threat: f32 = 0.5 => FACTOR,
        /// A creature turns to one in melee range whose threat is above this many times its target's.
        melee_switch: f32 = 1.1 => between(1.0, 1_000.0),
        /// The same for one further off.
        ranged_switch: f32 = 1.3 => between(1.0, 1_000.0),
        /// How far melee range is, for that purpose.
        melee_range_m: f32 = 3.0 => REACH,
        /// A fight lasts until this long after the last blow, and while any creature is engaged.
        linger_s: f32 = 6.0 => SECONDS,
        /// Multiplies the regeneration of health during a fight.
        fighting_health_regeneration: f32 => FACTOR,
        /// A character that logs out during a fight stays in the world for this long.
        exposed_s: f32 = 20.0 => SECONDS,
        /// A duel ends when the two are further apart.
        duel_range_m: f32 = 50.0 => REACH,
        /// A challenge to a duel stands for this long.
        challenge_s: f32 = 30.0 => SECONDS,
        /// How far a trainer, a vendor, a mailbox or anything else that a player deals with can be.
        talk_range_m: f32 = 5.0 => REACH,
        /// The skill that being hit by damage that armour does not stop raises.
        resisting_skill: Option<Ref<Skill>>,
    }

    /// Health, mana and stamina.
    Cost {
        /// Health. The caster must have more.
        health: u32 => AMOUNT,
        /// Mana.
        mana: u32 => AMOUNT,
        /// Stamina.
        stamina: u32 => AMOUNT,
    }

    /// An attack, a spell or an ability.
    Spell {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// The level that a character needs.
        level: u8 = 1 => LEVEL,
        /// What a trainer charges for it, before the stat `discount`.
        price: u32 => AMOUNT,
        /// What it is cast at.
        aim: Aim,
        /// Whom it works on.
        affects: Affects,
        /// How long casting takes. Moving cancels it.
        cast_s: f32 => SECONDS,
        /// From the end of one cast to the start of the next.
        cooldown_s: f32 => SECONDS,
        /// It starts the global cooldown, and waits for it. An auto-attack does neither.
        global_cooldown: bool = true,
        /// Paid when the cast ends.
        cost: Cost,
        /// How far it reaches.
        range_m: f32 = 3.0 => REACH,
        /// Walls, floors and shut doors stop it.
        line_of_sight: bool = true,
        /// It works on all within this distance of where it lands.
        radius_m: f32 => REACH,
        /// The most that it then works on, nearest first.
        max_targets: u8 = 10 => between(1.0, MAX_TARGETS as f64),
        /// It is a projectile of this speed. Without one it lands at once.
        speed_m_per_s: Option<f32> => between(1.0, 1_000.0),
        /// It cannot be cast during a fight.
        peaceful: bool,
        /// The skill that it raises, and that makes it stronger.
        skill: Option<Ref<Skill>>,
        /// What it does to each that it works on, in order.
        effects: Vec<Effect> => at_most(MAX_EFFECTS),
        /// What it does to the caster.
        caster_effects: Vec<Effect> => at_most(MAX_EFFECTS),
    }

    /// How much an effect does: all of this added up, times the caster's skill and stats.
    Amount {
        /// The base.
        amount: f32 => AMOUNT,
        /// Up to this much is added or taken at random.
        spread: f32 => AMOUNT,
        /// For each of the caster's levels above the first.
        per_level: f32 => AMOUNT,
        /// For each point of one of the caster's attributes.
        per_attribute: BTreeMap<Ref<Attribute>, f32> => AMOUNT,
    }
}

variants! {
    /// One thing that a spell does.
    Effect {
        /// A hit.
        Damage {
            /// Required. Its kind.
            kind: Ref<DamageKind>,
            #[serde(flatten)]
            /// How much.
            amount: Amount,
        },
        /// Gives health.
        Heal {
            #[serde(flatten)]
            /// How much.
            amount: Amount,
        },
        /// Gives mana and stamina.
        Restore {
            #[serde(default)]
            /// Mana.
            mana: u32 => AMOUNT,
            #[serde(default)]
            /// Stamina.
            stamina: u32 => AMOUNT,
        },
        /// Applies a condition.
        Condition {
            /// Required. Which.
            condition: Ref<Condition>,
        },
        /// Ends a friend's harmful conditions, or an enemy's helpful ones.
        Dispel {},
        /// Raises the caster's threat to the top value, and holds the creature.
        Taunt {
            /// Required. For how long.
            duration_s: f32 => SECONDS,
        },
        /// Ends a cast.
        Interrupt {},
        /// Pushes away from where the spell came from.
        Knockback {
            /// Required. How far, unless something is in the way.
            distance_m: f32 => REACH,
            /// Required. In how long.
            duration_s: f32 => PUSH,
        },
        /// Rushes the way that it faces.
        Dash {
            /// Required. How far, unless something is in the way.
            distance_m: f32 => REACH,
            /// Required. In how long.
            duration_s: f32 => PUSH,
        },
        /// Is at once where walking the way that it faces would lead.
        Blink {
            /// Required. How far, unless something is in the way.
            distance_m: f32 => REACH,
        },
        /// Gives a player a pet of its own level, in place of any other.
        Summon {
            /// Required. The pet.
            creature: Ref<Creature>,
        },
        /// Takes a player to a place.
        Teleport {
            /// Required. Where to.
            place: Ref<Place>,
        },
    }
}
