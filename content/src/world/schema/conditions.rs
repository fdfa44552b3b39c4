//! All that lasts for a while on a character or a creature.

use super::bounds::*;
use super::{Card, DamageKind, Modifier, Ref};

choices! {
    /// What happens when a condition is applied to one who has it.
    Stacking {
        /// It lasts its whole time again and keeps its rhythm. The stronger of the two stays.
        Refresh,
        /// The new one takes the place of the old.
        Replace,
        /// As `refresh`, and it gains a stack, up to `max_stacks`. Each stack counts in full.
        Stack,
    }
}

records! {
    /// A condition, a buff, a debuff, a shield, a mount or stealth.
    Condition {
        #[serde(flatten)]
        /// How it is shown. A mount's `model` is what is ridden.
        card: Card,
        /// How long it lasts. Without this it lasts until something ends it.
        duration_s: Option<f32> => LASTING,
        /// Its bearer cannot cancel it.
        harmful: bool,
        /// What happens when it is applied again.
        stacking: Stacking,
        /// The most stacks.
        max_stacks: u8 = 1 => between(1.0, 255.0),
        /// Conditions of one group replace each other.
        group: String,
        /// Damage each second, which cannot be evaded or blocked.
        damage_per_s: f32 => AMOUNT,
        /// The kind of that damage. Required with it.
        damage_kind: Option<Ref<DamageKind>>,
        /// Healing each second.
        healing_per_s: f32 => AMOUNT,
        /// It is a shield that takes this much damage, and then ends.
        absorbs: f32 => AMOUNT,
        /// What it changes.
        modifiers: Vec<Modifier> => MODIFIERS,
        /// Its bearer cannot walk or jump.
        roots: bool,
        /// Its bearer can do nothing.
        stuns: bool,
        /// Its bearer runs from whoever applied it, and can do nothing else.
        fears: bool,
        /// Its bearer can cast nothing but auto-attacks.
        silences: bool,
        /// Its bearer is not sent to those who cannot see the hidden, and cannot be targeted by them.
        hides: bool,
        /// Its bearer sees the hidden.
        reveals: bool,
        /// Its bearer can fly.
        flies: bool,
        /// Damage ends it.
        ends_on_damage: bool,
        /// Casting or using anything ends it.
        ends_on_action: bool,
    }
}
