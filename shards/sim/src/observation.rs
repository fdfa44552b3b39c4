//! What checkers are told.

use throng_client::{Channel, EntityId, Event, RequestId};

use throng_core::{Happening, Instance};
use throng_realm::ledger::Holder;
use throng_shards::Incident;

use crate::journal::Transaction;
use crate::parcel::Parcel;
use crate::stay::StayId;

/// One thing that has just happened.
#[derive(Clone, Copy)]
pub(crate) enum Observation<'a> {
    /// A datagram, before the network has touched it.
    Sent {
        sender: Sender,
        datagram: &'a [u8],
    },
    /// A shard has run a tick, and has yet to transmit.
    Ticked {
        shard: usize,
    },
    /// A shard has transmitted the last of its tick, and published its counters.
    Transmitted {
        shard: usize,
    },
    /// A client has applied a snapshot, which left the server at `sent_us`.
    Applied {
        stay: StayId,
        sent_us: u64,
        corrected: bool,
    },
    /// A session has reported an event. The session is still there, even if this is its last.
    Event {
        stay: StayId,
        event: &'a Event,
    },
    Note(&'a Note),
}

#[derive(Clone, Copy)]
pub(crate) enum Sender {
    Shard(usize),
    Client(StayId),
}

/// What activities and the game's rules tell the checkers.
pub(crate) enum Note {
    Dialed {
        stay: StayId,
        secret: [u8; 32],
        attempt: u64,
    },
    Posted(Stream, Parcel),
    Delivered(Stream, Parcel),
    /// With its instance and sector, if it is one of a map's own creatures.
    Spawned(EntityId, Option<(Instance, [u16; 2])>),
    /// A pet has appeared.
    Summoned(EntityId),
    Despawned(EntityId),
    /// The rules have done that on that shard.
    Happened(usize, Happening),
    /// An entity is about to warp or teleport.
    Travels(EntityId),
    /// The game has taken a numbered blow for a target.
    Swung(u32, EntityId),
    /// That blow has reached an entity, which has now had so many.
    Struck(u32, EntityId, u32),
    /// A system is about to panic in that instance.
    Doomed(Instance),
    /// An instance that is not seamless has closed.
    Closed(Instance),
    /// A shard has reported a panic.
    Panicked(usize, Incident),
    /// That character has made a request.
    Asked(u64, RequestId, Asked),
    /// The database has committed that.
    Committed(Transaction),
    /// It has committed a save of that character.
    Saved(u64, Saved),
    /// The server is about to be killed.
    Crashed,
}

#[derive(Clone)]
pub(crate) struct Asked {
    /// What it is counted as.
    pub kind: &'static str,
    pub with: Option<EntityId>,
    pub gift: Option<Intent>,
}

/// What a gift is to move. Each account has the id of its one character.
#[derive(Clone)]
pub(crate) struct Intent {
    pub giver: Holder,
    pub taker: Holder,
    pub gold: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Saved {
    pub position: Option<[i32; 2]>,
    /// The one of the rules' fields that is kept.
    pub field: u16,
    pub health: u32,
    pub level: u8,
}

/// The messages of one kind on one channel of one player's connection.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stream {
    pub entity: EntityId,
    /// For pings. A character's entity can have one connection after another.
    pub stay: Option<StayId>,
    pub flow: Flow,
    pub channel: Channel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Flow {
    LetterToServer,
    LetterToClient,
    /// To the server and back.
    Ping,
}
