//! What a player asks for. One that does nothing is answered by [`Denied`](super::Denied).

use super::PetOrder;
use crate::{EntityId, Key, wire_structs};

wire_structs! {
    /// From the client: casts a spell. Only the field that the spell is aimed by is read.
    pub struct Cast = 32 {
        /// The spell.
        spell: Key,
        /// An entity. A spell for friends that has none is cast on the caster.
        target: Option<EntityId>,
        /// In units: a point on the ground, or one that the direction leads through from the caster's eyes.
        point: Option<[i32; 3]>,
        /// The tick in which the client drew the others when the player aimed.
        seen_tick: u64,
    }

    /// From the client: stops casting, or using an object.
    pub struct CancelCast = 33 {}

    /// From the client: swings at an entity whenever it can, or stops.
    pub struct Attack = 34 {
        /// The entity.
        target: Option<EntityId>,
    }

    /// From the client: ends a helpful condition, and so dismounts or leaves stealth.
    pub struct CancelCondition = 35 {
        /// The condition.
        condition: Key,
    }

    /// From the client: spends points.
    pub struct SpendPoints = 36 {
        /// On which attribute.
        attribute: Key,
        /// How many.
        points: u16,
    }

    /// From the client: learns a spell from a trainer.
    pub struct Learn = 37 {
        /// The trainer.
        trainer: EntityId,
        /// The spell.
        spell: Key,
    }

    /// From the client: comes back to life at the graveyard.
    pub struct Respawn = 38 {}

    /// From the client: shows an emote to all who see the player.
    pub struct Emote = 39 {
        /// The emote.
        emote: Key,
    }

    /// From the client: opens, shuts, gathers or enters an object.
    pub struct UseObject = 40 {
        /// The object.
        object: EntityId,
    }

    /// From the client: challenges a player to a duel, or accepts its challenge.
    pub struct Duel = 41 {
        /// The player. Without one, it yields.
        rival: Option<EntityId>,
    }

    /// From the client: commands its pet.
    pub struct CommandPet = 42 {
        /// What it is to do.
        order: PetOrder,
        /// What it is to attack.
        target: Option<EntityId>,
    }

    /// From the client: gives up its binding to a dungeon, so that it next enters a fresh copy.
    pub struct ResetDungeon = 43 {
        /// The dungeon's map.
        map: Key,
    }

    /// From the client: joins the queue of a battleground.
    pub struct Enlist = 44 {
        /// The battleground. Without one, it leaves its queue or its match.
        battleground: Option<Key>,
    }
}
