//! Actions: messages to an entity, wherever in the game it is.
//!
//! [`World::act`] sends one, and the handler given to [`Game::on_action`](crate::Game::on_action)
//! applies it on the shard that owns the target.

use arrayvec::ArrayVec;
use throng_codec::{EntityId, Envelope, Envelopes, Message, Writer, wire_structs};

use crate::limits::MAX_ACTION_BYTES;
use crate::{Destination, Handle, World};

/// An encoded message with its target.
#[derive(Clone, Debug)]
pub struct Action {
    target: EntityId,
    bytes: ArrayVec<u8, MAX_ACTION_BYTES>,
}

impl Action {
    /// Returns `None` if the message is larger than [`MAX_ACTION_BYTES`].
    pub fn new<'m>(target: EntityId, message: &impl Message<'m>) -> Option<Self> {
        let mut bytes = ArrayVec::from([0; MAX_ACTION_BYTES]);
        let mut writer = Writer::new(&mut bytes);
        message.encode(&mut writer);
        let len = writer.finish().ok()?.len();
        bytes.truncate(len);
        Some(Self { target, bytes })
    }

    /// The entity that it is for.
    pub fn target(&self) -> EntityId {
        self.target
    }

    /// The encoded message.
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The message.
    pub fn envelope(&self) -> Option<Envelope<'_>> {
        Envelopes::new(&self.bytes).next()?.ok()
    }
}

wire_structs! {
    /// Removes its target from the game.
    pub struct Despawn = 1 {}

    /// Makes its target [travel](World::travel).
    pub struct Teleport = 2 {
        /// Where to.
        to: Destination,
    }

    /// Replaces its target's health, mana and stamina, as far as it can have them. At no health it dies.
    pub struct SetVitals = 3 {
        /// The new health.
        health: u32,
        /// The new mana.
        mana: u32,
        /// The new stamina.
        stamina: u32,
    }

    /// From a keeper: removes its target, unless that is busy or a player is near.
    pub struct Retire = 4 {
        /// How near.
        view_m: u16,
    }

    /// From a keeper: the mark of its target's placement is known now.
    pub struct Recalled = 5 {
        /// When it ends, or zero.
        until_ms: u64,
    }
}

pub(crate) fn despawn(world: &mut World, target: Handle, _: Envelope<'_>) {
    world.despawn(target);
}

pub(crate) fn teleport(world: &mut World, target: Handle, envelope: Envelope<'_>) {
    if let Ok(Teleport { to }) = envelope.decode() {
        world.travel(target, to);
    }
}
