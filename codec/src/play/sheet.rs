//! What a player is told of its character. Each message is whole, and comes on joining and after a change.

use crate::{EntityId, Key, List, wire_structs};

wire_structs! {
    /// A number that belongs to a template.
    pub struct Rating {
        /// The attribute, the skill or the kind of damage.
        key: Key,
        /// An attribute with its modifiers, a skill's level, or a resistance in millionths.
        value: i32,
    }

    /// From the server: the character's level and numbers.
    pub struct Sheet<'a> = 48 {
        /// Its level.
        level: u8,
        /// Its experience since it reached that.
        experience: u64,
        /// What the next level takes, or zero at the highest.
        next_level: u64,
        /// The points that it has to spend.
        points: u32,
        /// Its attributes.
        attributes: List<'a, Rating>,
        /// Its stats in millionths, in the order of the content reference.
        stats: List<'a, i64>,
        /// Its resistances.
        resistances: List<'a, Rating>,
    }

    /// From the server: the character's skills that are above zero.
    pub struct Skills<'a> = 49 {
        /// The skills.
        skills: List<'a, Rating>,
    }

    /// From the server: what the character can cast.
    pub struct Spellbook<'a> = 50 {
        /// The spells, in the order in which it learnt them.
        spells: List<'a, Key>,
        /// The spell of its auto-attack, or none.
        attack: Key,
    }

    /// A condition that a character has.
    pub struct Affliction {
        /// The condition.
        condition: Key,
        /// Its stacks.
        stacks: u8,
        /// What it can still absorb.
        absorbs: u32,
        /// How long it lasts, unless that is until something ends it.
        remaining_ms: Option<u32>,
    }

    /// From the server: the character's conditions.
    pub struct Conditions<'a> = 51 {
        /// Oldest first.
        conditions: List<'a, Affliction>,
    }

    /// The copy of a dungeon that a character enters.
    pub struct Binding {
        /// The dungeon's map.
        map: Key,
        /// The copy.
        copy: u64,
        /// It cannot be reset.
        is_locked: bool,
        /// How long it holds.
        remaining_s: u32,
    }

    /// From the server: the character's bindings.
    pub struct Bindings<'a> = 52 {
        /// The bindings.
        bindings: List<'a, Binding>,
    }

    /// From the server: the character's pet.
    pub struct Pet = 53 {
        /// The pet, if it has one.
        pet: Option<EntityId>,
    }
}
