//! Doors, chests, gathering nodes, triggers and portals.

use super::bounds::*;
use super::{Card, Line, LootTable, Place, Ref, Service, Skill, Spell, Text};

choices! {
    /// What an object is.
    ObjectType {
        /// Using it spends it.
        Chest,
        /// As a chest, for a skill.
        Node,
        /// It blocks its spawn's area while it is shut. Using it opens or shuts it.
        Door,
        /// Nobody sees it. Stepping into its spawn's area uses it, and spends it.
        Trigger,
        /// Stepping into its spawn's area leads to `to`.
        Portal,
        /// It is not used, but players deal at it: a mailbox, or a crafting station.
        Fixture,
    }
}

records! {
    /// A door, a chest, a gathering node, a trigger or a portal.
    Object {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// Required. What it is.
        r#type: ObjectType,
        /// From how far it can be used.
        range_m: f32 = 3.0 => REACH,
        /// How long using it takes. Moving cancels that.
        use_s: f32 => SECONDS,
        /// The level that its user needs.
        level: u8 = 1 => LEVEL,
        /// The skill that it raises, and that makes using it faster.
        skill: Option<Ref<Skill>>,
        /// The level of that skill that its user needs.
        skill_level: u8 => between(0.0, 255.0),
        /// After this long it is shut or whole again. Without this it stays as it is left.
        reset_s: Option<f32> => LASTING,
        /// The experience that its user gets.
        experience: u32 => AMOUNT,
        /// What a chest holds, or what a node puts in its user's bags.
        loot: Option<Ref<LootTable>>,
        /// A spell whose `effects` its user gets.
        spell: Option<Ref<Spell>>,
        /// A text that its user is shown.
        text: Option<Ref<Text>>,
        /// What it says when a player talks with it.
        greeting: Option<Ref<Line>>,
        /// Where its user is taken. Required for a portal.
        to: Option<Ref<Place>>,
        /// What it does for players.
        services: Vec<Service>,
    }
}
