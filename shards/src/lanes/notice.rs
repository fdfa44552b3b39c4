//! The small things that shards tell each other. They arrive once and in order.

use throng_codec::{ConnectionId, EntityId};
use throng_core::Instance;
use throng_core::realm::Mark;

/// Names one player's stay, from its first knock until its last connection has ended. Each shard
/// numbers its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Pass(pub u64);

/// Tells a journey from an earlier one of the same entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct JourneyId {
    pub entity: EntityId,
    pub serial: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Notice {
    /// To the shard that gave out the id: the connection has ended.
    Released(ConnectionId),
    /// To an entity's home: it has been sent to that shard.
    Moved {
        entity: EntityId,
        to: u8,
        moves: u64,
    },
    /// To an entity's home: it no longer exists.
    Gone(EntityId),
    /// To the origin of actions: that many have been applied, or have missed.
    Settled(usize),
    /// To a sector's keeper: the sender has players near it, or no longer has.
    Wanted {
        instance: Instance,
        sector: [u16; 2],
        wanted: bool,
    },
    /// To a placement's keeper, with until when the realm is to keep it.
    Marked(Instance, Mark, Option<u64>),
    /// To all: the sender hands nothing more over.
    Stopping,
    Steward(ToSteward),
    /// From the steward: the player may enter the world.
    Enter(Pass),
    /// From the steward: the player has that place in the queue.
    Wait(Pass, u32),
    /// From the steward: even the queue is full.
    TurnAway(Pass),
    /// From the steward: nearly as many instances are open as may be.
    Crowded,
    /// From the steward: the shard that hosts an instance, or none if no more may open. It stays
    /// the host until this ticket has been returned.
    Ticket {
        journey: JourneyId,
        instance: Instance,
        host: Option<u8>,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ToSteward {
    /// A player wants to enter the world.
    Knock(Pass),
    /// It has left the world or the queue.
    Left(Pass),
    /// Asks for a [`Notice::Ticket`].
    Book(JourneyId, Instance),
    /// Returns that many tickets.
    Return(Instance, u64),
}
