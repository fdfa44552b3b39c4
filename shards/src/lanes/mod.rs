//! The rings between shards. Each ordered pair has three lanes, and each lane moves batches. A
//! shard has lanes to itself too, so that nothing needs a second, local way.
//!
//! | Lane | Carries | When the ring is full |
//! |---|---|---|
//! | [`Sure`] | entities, [parcels](Parcel), claims, last saves and [notices](Notice) | nothing is lost: they wait at the sender |
//! | [`Lossy`] | ghosts, evictions, load reports | they are dropped, and repeated |
//! | [`Forwards`] | datagrams that took an old route | they are dropped, as a network might |

mod notice;
mod parcel;
mod peers;
mod ring;

use throng_codec::{ConnectionId, EntityId};
use throng_core::{Instance, MapId, Traveller};
use throng_netio::{CloseReason, SendBatch};

pub(crate) use self::notice::{JourneyId, Notice, Pass, ToSteward};
pub(crate) use self::parcel::{Content, Errand, Parcel, Post};
pub(crate) use self::peers::{Peers, STEWARD};
pub use self::ring::{Batch, Ends, Inlet, Outlet, wire};
use crate::layout::{Layout, Region};
use crate::players::Player;
use crate::replication::Ghost;
use crate::steward::Report;

/// Enough for an ordinary tick, so that batches grow only in a rush.
const USUAL_HANDOFFS: usize = 16;

/// An entity on its way to another world, with its player if it has one.
pub(crate) struct Passage {
    pub traveller: Traveller,
    pub player: Option<Player>,
    pub to: Instance,
    /// It has warped or joined, and has not merely crossed a border.
    pub is_journey: bool,
    /// How often it has changed worlds.
    pub moves: u64,
}

/// Ends a connection whose player has joined again, or whose lease is over.
#[derive(Clone, Copy)]
pub(crate) struct Eviction {
    pub connection: ConnectionId,
    pub serial: u64,
    pub reason: CloseReason,
    pub fate: Fate,
}

/// What becomes of a character's body when its connection has ended.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fate {
    /// It waits to be resumed.
    #[default]
    Waits,
    /// It leaves, once a fight lets it.
    Retires,
    /// It leaves at once, since it is to be on another node.
    Vanishes,
}

/// The layout by which a shard works on a seamless map, and the area in which it needs ghosts.
pub(crate) struct Claim {
    pub map: MapId,
    pub layout: Layout,
    pub sight: Region,
}

pub(crate) struct Sure {
    pub passages: Vec<Passage>,
    /// The travellers' components, back to back.
    pub components: Vec<u8>,
    pub claims: Vec<Claim>,
    /// Messages for the receiver to pass on to the realm.
    pub for_realm: Vec<u8>,
    pub notices: Vec<Notice>,
    pub parcels: Vec<Parcel>,
}

impl Batch for Sure {
    fn new() -> Self {
        Self {
            passages: Vec::with_capacity(USUAL_HANDOFFS),
            components: Vec::with_capacity(USUAL_HANDOFFS * 2048),
            claims: Vec::new(),
            for_realm: Vec::new(),
            notices: Vec::with_capacity(USUAL_HANDOFFS),
            parcels: Vec::with_capacity(USUAL_HANDOFFS),
        }
    }
}

#[derive(Default)]
pub(crate) struct Lossy {
    /// Each map with the number of its ghosts, which follow those of the map before.
    pub maps: Vec<(MapId, usize)>,
    pub ghosts: Vec<Ghost>,
    /// The ghosts' public fields, back to back.
    pub fields: Vec<u8>,
    /// Entities that have left a map. If this is lost, their ghosts expire.
    pub gone: Vec<(MapId, EntityId)>,
    pub evictions: Vec<Eviction>,
    pub report: Report,
}

impl Batch for Lossy {
    fn new() -> Self {
        Self::default()
    }
}

pub(crate) struct Forwards {
    /// With the paths that they came by.
    pub datagrams: SendBatch,
    /// How often each has been forwarded.
    pub hops: Vec<u8>,
}

impl Batch for Forwards {
    fn new() -> Self {
        Self {
            datagrams: SendBatch::with_capacity(USUAL_HANDOFFS),
            hops: Vec::with_capacity(USUAL_HANDOFFS),
        }
    }
}
