//! One lane: a bounded ring of batches. An emptied batch returns to its sender, so a steady tick
//! allocates nothing.

use std::sync::Arc;

use crossbeam::queue::ArrayQueue;

/// One is being filled, one waits, and one is being read.
const USUAL_BATCHES: usize = 3;

/// What a lane carries.
pub trait Batch {
    /// An empty batch.
    fn new() -> Self;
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
    posted: u64,
    /// While batches wait: how many had been taken, and the tick since which that has been seen.
    stall: Option<(u64, u64)>,
}

impl<T: Batch> Outlet<T> {
    /// The batch that is being filled, or `None` if the ring is full.
    pub fn batch(&mut self) -> Option<&mut T> {
        if self.open.is_none() {
            self.open = self.lane.emptied.pop();
        }
        if self.open.is_none() && self.made < self.lane.posted.capacity() {
            self.made += 1;
            self.open = Some(Box::new(T::new()));
        }
        self.open.as_deref_mut()
    }

    /// Makes the batches that ordinary traffic needs now, and not when it first comes.
    pub(crate) fn prime(&mut self) {
        let usual = USUAL_BATCHES.min(self.lane.posted.capacity());
        while self.made < usual && self.lane.emptied.push(Box::new(T::new())).is_ok() {
            self.made += 1;
        }
    }

    /// The batches that wait, and the ticks for which earlier calls have seen none being taken.
    pub(crate) fn watch(&mut self, tick: u64) -> (usize, u64) {
        let depth = self.lane.posted.len();
        let taken = self.posted - depth as u64;
        let earlier = self.stall.filter(|it| it.0 == taken);
        self.stall = (depth > 0).then_some(earlier.unwrap_or((taken, tick)));
        (depth, self.stall.map_or(0, |(_, since)| tick - since))
    }

    /// Sends the batch that is being filled, if there is one.
    pub fn post(&mut self, tick: u64) {
        if let Some(batch) = self.open.take() {
            self.posted += 1;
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

/// Wires every ordered pair with a ring of `batches`. `ends[a][b]` is what shard `a` holds for shard `b`.
pub fn wire<T>(shards: usize, batches: usize) -> Vec<Vec<Ends<T>>> {
    let lane =
        |_| Arc::new(Lane { posted: ArrayQueue::new(batches), emptied: ArrayQueue::new(batches) });
    let lanes: Vec<_> = (0..shards * shards).map(lane).collect();
    let ends = |own: usize, other: usize| Ends {
        outlet: Outlet {
            lane: Arc::clone(&lanes[own * shards + other]),
            open: None,
            made: 0,
            posted: 0,
            stall: None,
        },
        inlet: Inlet { lane: Arc::clone(&lanes[other * shards + own]), early: None },
    };
    (0..shards).map(|own| (0..shards).map(|other| ends(own, other)).collect()).collect()
}
