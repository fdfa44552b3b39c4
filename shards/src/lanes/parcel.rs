//! What follows an entity from shard to shard until it reaches it.

use std::sync::Arc;

use throng_codec::EntityId;
use throng_core::Action;

use crate::players::{Name, Player};

pub(crate) struct Parcel {
    pub target: EntityId,
    /// The shard that sent it first.
    pub origin: u8,
    pub content: Content,
}

pub(crate) enum Content {
    Action(Action),
    /// For the target's player.
    Errand(Errand),
}

pub(crate) enum Errand {
    /// A message from the realm, for the connection with that serial.
    Letter { serial: u64, number: u64, post: Post },
    /// A character's new connection, which follows the one with that serial.
    Takeover { replaces: u64, player: Box<Player> },
    /// The same on its way home, because the body has gone.
    Return(Box<Player>),
    /// That entity's player asks what the target is called.
    AskName(EntityId),
    /// The answer.
    TellName(EntityId, Name),
}

pub(crate) enum Post {
    Message(Vec<u8>),
    /// For the character's rules.
    Word(Vec<u8>),
    /// Its receivers share it, and it may be dropped.
    Chat(Arc<[u8]>),
}
