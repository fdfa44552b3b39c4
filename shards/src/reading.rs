//! What a shard shows of itself when it is asked, beyond its counters.

use rustc_hash::FxHashMap;
use throng_codec::EntityId;
use throng_core::{Instance, Kind, Locale, MapId, Tally};

use crate::{Gauge, Region};

/// A part of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Taking what other shards, the loader and the realm have sent, and carrying out actions.
    Messages,
    /// Loading terrain, and making and waking creatures.
    Streaming,
    /// Applying players' inputs.
    Inputs,
    /// Movement, the rules, modules and scripts.
    Worlds,
    /// Writing characters behind.
    Saves,
    /// Encoding what has changed.
    Scenes,
    /// Journeys, ghosts, hand-offs and balancing.
    Borders,
    /// Selecting, sealing and sending datagrams.
    Snapshots,
}

impl Phase {
    /// Each of them, with the name under which it is reported.
    pub const ALL: [(Self, &str); 8] = [
        (Self::Messages, "messages"),
        (Self::Streaming, "streaming"),
        (Self::Inputs, "inputs"),
        (Self::Worlds, "worlds"),
        (Self::Saves, "saves"),
        (Self::Scenes, "scenes"),
        (Self::Borders, "borders"),
        (Self::Snapshots, "snapshots"),
    ];
}

/// One shard's state at the end of a tick. Its lists are made by whoever asks, and a shard fills
/// them no further than they have room.
#[derive(Debug)]
#[non_exhaustive]
pub struct Reading {
    /// What the rules have done since the last reading, and the players who are there now.
    pub zones: FxHashMap<(MapId, Locale), (Tally, u64)>,
    /// Its parts of the instances that are awake.
    pub venues: Vec<Venue>,
    /// Its queues and pools.
    pub gauges: Vec<Gauge>,
    /// Its rings to each shard, in order.
    pub rings: Vec<Ring>,
    /// The round trip in microseconds, and the share of datagrams lost, of a sample of its connections.
    pub links: Vec<(u32, f32)>,
    /// The threat tables of some creatures that are fighting, an entry at a time.
    pub threats: Vec<Threat>,
}

impl Reading {
    /// With room for so many zones, and for the rings to so many shards.
    pub(crate) fn new(zones: usize, shards: usize) -> Self {
        Self {
            zones: FxHashMap::with_capacity_and_hasher(zones, Default::default()),
            venues: Vec::with_capacity(256),
            gauges: Vec::with_capacity(16),
            rings: Vec::with_capacity(shards),
            links: Vec::with_capacity(128),
            threats: Vec::with_capacity(96),
        }
    }
}

/// One shard's part of an instance.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Venue {
    pub instance: Instance,
    pub players: usize,
    pub entities: usize,
    /// Only a seamless map has regions.
    pub region: Option<Region>,
}

/// How one shard keeps up with what another sends it.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Ring {
    /// The batches that wait in the fullest lane.
    pub depth: usize,
    /// The ticks for which batches have been waiting while none was taken.
    pub unread_ticks: u64,
}

/// One entry of a threat table.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Threat {
    pub creature: EntityId,
    pub kind: Kind,
    pub instance: Instance,
    pub enemy: EntityId,
    /// The enemy's character, if it has one.
    pub character: Option<u64>,
    pub threat: f64,
}
