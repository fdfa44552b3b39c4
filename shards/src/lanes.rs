//! The rings between shards. Each ordered pair has three lanes, and each lane moves batches.
//!
//! | Lane | Carries | When the ring is full |
//! |---|---|---|
//! | [`Sure`] | hand-offs, released connection ids | nothing is lost: they wait at the sender |
//! | [`Lossy`] | ghosts, evictions | they are dropped, and repeated in the next tick |
//! | [`Forwards`] | datagrams that took an old route | they are dropped, as a network might |
//!
//! An emptied batch returns to its sender, so a steady tick allocates nothing.

use std::sync::Arc;

use crossbeam::queue::ArrayQueue;
use throng_codec::{ConnectionId, EntityId};
use throng_core::Traveller;
use throng_netio::SendBatch;

use crate::limits::RING_BATCHES;
use crate::players::Player;
use crate::replication::Ghost;

/// Enough for an ordinary tick, so that batches grow only in a rush.
const USUAL_HANDOFFS: usize = 16;

/// One is being filled, one waits, and one is being read.
const USUAL_BATCHES: usize = 3;

/// What a lane carries.
pub trait Batch {
    /// An empty batch.
    fn new() -> Self;
}

pub(crate) struct Sure {
    pub travellers: Vec<(Traveller, Option<Player>)>,
    /// The travellers' components, back to back.
    pub components: Vec<u8>,
    /// Ids that the receiver gave out, of connections that have ended.
    pub released: Vec<ConnectionId>,
}

impl Batch for Sure {
    fn new() -> Self {
        Self {
            travellers: Vec::with_capacity(USUAL_HANDOFFS),
            components: Vec::with_capacity(USUAL_HANDOFFS * 64),
            released: Vec::with_capacity(USUAL_HANDOFFS),
        }
    }
}

pub(crate) struct Lossy {
    pub ghosts: Vec<Ghost>,
    /// The ghosts' public fields, back to back.
    pub fields: Vec<u8>,
    /// Entities that no longer exist. If this is lost, their ghosts expire.
    pub gone: Vec<EntityId>,
    /// Connections whose players have joined again.
    pub evictions: Vec<(ConnectionId, EntityId)>,
}

impl Batch for Lossy {
    fn new() -> Self {
        let (ghosts, fields, gone, evictions) = Default::default();
        Self { ghosts, fields, gone, evictions }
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

/// One shard's ends of all lanes to and from another.
pub(crate) struct Lanes {
    pub sure: Ends<Sure>,
    pub lossy: Ends<Lossy>,
    pub forwards: Ends<Forwards>,
}

/// For each shard, its lanes to each shard.
pub(crate) fn wire_all(shards: usize) -> impl Iterator<Item = Vec<Lanes>> {
    let each_shard = wire(shards).into_iter().zip(wire(shards)).zip(wire(shards));
    each_shard.map(|((sure, lossy), forwards)| {
        let each_peer = sure.into_iter().zip(lossy).zip(forwards);
        each_peer.map(|((sure, lossy), forwards)| Lanes { sure, lossy, forwards }).collect()
    })
}

struct Lane<T> {
    /// Each batch with the tick in which it was posted.
    posted: ArrayQueue<(u64, Box<T>)>,
    emptied: ArrayQueue<Box<T>>,
}

/// The sending end of a lane.
pub struct Outlet<T> {
    lane: Arc<Lane<T>>,
    open: Option<Box<T>>,
    made: usize,
}

impl<T: Batch> Outlet<T> {
    /// The batch that is being filled, or `None` if the ring is full.
    pub fn batch(&mut self) -> Option<&mut T> {
        if self.open.is_none() {
            self.open = self.lane.emptied.pop();
        }
        if self.open.is_none() && self.made < RING_BATCHES {
            self.made += 1;
            self.open = Some(Box::new(T::new()));
        }
        self.open.as_deref_mut()
    }

    /// Makes the batches that ordinary traffic needs now, and not when it first comes.
    pub(crate) fn prime(&mut self) {
        while self.made < USUAL_BATCHES && self.lane.emptied.push(Box::new(T::new())).is_ok() {
            self.made += 1;
        }
    }

    /// Sends the batch that is being filled, if there is one.
    pub fn post(&mut self, tick: u64) {
        if let Some(batch) = self.open.take() {
            let posted = self.lane.posted.push((tick, batch));
            assert!(posted.is_ok(), "the ring has room for every batch that was made");
        }
    }
}

/// The receiving end of a lane.
pub struct Inlet<T> {
    lane: Arc<Lane<T>>,
    early: Option<(u64, Box<T>)>,
}

impl<T> Inlet<T> {
    /// The next batch that was posted before `tick`. One from a shard that is ahead has to wait,
    /// so no entity is stepped twice in one tick and no ghost comes from the future.
    pub fn take(&mut self, tick: u64) -> Option<(u64, Box<T>)> {
        if self.early.is_none() {
            self.early = self.lane.posted.pop();
        }
        self.early.take_if(|(posted_tick, _)| *posted_tick < tick)
    }

    /// Returns a batch, which must be empty, to its sender.
    pub fn give_back(&self, batch: Box<T>) {
        let returned = self.lane.emptied.push(batch);
        assert!(returned.is_ok(), "the ring has room for every batch that was made");
    }
}

/// One shard's ends of the lanes to and from another.
pub struct Ends<T> {
    /// To the other shard.
    pub outlet: Outlet<T>,
    /// From the other shard.
    pub inlet: Inlet<T>,
}

/// Wires every ordered pair. `ends[a][b]` is what shard `a` holds for shard `b`.
pub fn wire<T>(shards: usize) -> Vec<Vec<Ends<T>>> {
    let lane = |_| {
        Arc::new(Lane {
            posted: ArrayQueue::new(RING_BATCHES),
            emptied: ArrayQueue::new(RING_BATCHES),
        })
    };
    let lanes: Vec<_> = (0..shards * shards).map(lane).collect();
    let ends = |own: usize, other: usize| Ends {
        outlet: Outlet { lane: Arc::clone(&lanes[own * shards + other]), open: None, made: 0 },
        inlet: Inlet { lane: Arc::clone(&lanes[other * shards + own]), early: None },
    };
    (0..shards).map(|own| (0..shards).map(|other| ends(own, other)).collect()).collect()
}
