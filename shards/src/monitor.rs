//! How other threads watch and steer a shard without ever making it wait.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crossbeam::queue::ArrayQueue;
use throng_codec::{Body, ConnectionId, EntityId};
use throng_core::{Action, Controls, Fault, Instance, Kind, MapId, Rulebook};
use throng_netio::{CloseReason, DropReason};

use crate::counters::{Counts, FIRST_PHASE, TOTALS};
use crate::limits::{INCIDENTS, OUTSIDE_ACTIONS, TRAFFIC};
use crate::{Counter, Phase, Reading, Sabotage};

/// One entity in a [`Census`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sighting {
    /// Which entity.
    pub id: EntityId,
    /// Where it is.
    pub instance: Instance,
    /// What it is.
    pub kind: Kind,
    /// The id of its player, if it has one.
    pub player: Option<u64>,
    /// The id of its character, if it is one.
    pub character: Option<u64>,
    /// Its exact state.
    pub body: Body,
    /// Where it looks.
    pub yaw: u16,
    /// No player is near it.
    pub is_asleep: bool,
    /// The name of the module that has spawned it, if any has.
    pub module: Option<&'static str>,
    /// How it is doing.
    pub status: throng_codec::play::Status,
}

/// The entities that one shard owned at the end of one tick.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Census {
    /// The tick.
    pub tick: u64,
    /// The entities.
    pub entities: Vec<Sighting>,
    pub(crate) map: Option<MapId>,
}

/// How full one of a shard's queues or pools is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Gauge {
    /// What it holds.
    pub name: &'static str,
    /// How much it holds.
    pub used: usize,
    /// How much it may hold.
    pub limit: usize,
}

impl Gauge {
    pub(crate) fn new(name: &'static str, used: usize, limit: usize) -> Self {
        Self { name, used, limit }
    }
}

/// A panic in the game's code, which a shard has survived.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Incident {
    /// Where it happened.
    pub instance: Instance,
    /// The instance has ended. Otherwise it is seamless, and the shard's region has been rebuilt.
    pub has_ended: bool,
    /// What happened.
    pub fault: Fault,
}

/// A connection that has entered the world, or has ended.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Traffic {
    pub connection: ConnectionId,
    pub entity: EntityId,
    /// A visitor has none.
    pub character: Option<u64>,
    /// Why it has ended, if it has.
    pub close: Option<CloseReason>,
}

/// What can change about a shard while it runs, beside the content.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Steering {
    /// For the rules. Keep the old ones until the shard has let go of them.
    pub controls: Arc<Controls>,
    /// It is cut to that of the [`Settings`](crate::Settings).
    pub max_players: u32,
    /// As in the settings.
    pub instance_idle_s: u32,
    /// As in the settings.
    pub resume_s: u32,
}

impl Steering {
    /// Takes the fields in order.
    pub fn new(
        controls: Arc<Controls>,
        max_players: u32,
        instance_idle_s: u32,
        resume_s: u32,
    ) -> Self {
        Self { controls, max_players, instance_idle_s, resume_s }
    }
}

/// One shard's published counts, and its switches.
pub struct Monitor {
    totals: [AtomicU64; TOTALS],
    tick_times: [AtomicU64; Self::TICK_BUCKETS],
    pub(crate) census_wanted: ArrayQueue<Census>,
    pub(crate) census_taken: ArrayQueue<Census>,
    pub(crate) reading_wanted: ArrayQueue<Reading>,
    pub(crate) reading_taken: ArrayQueue<Reading>,
    /// The zones and the shards that a reading needs room for.
    reading_size: (usize, usize),
    pub(crate) traffic: ArrayQueue<Traffic>,
    pub(crate) steerings: ArrayQueue<(u64, Steering)>,
    pub(crate) sabotage: Sabotage,
    pub(crate) actions: ArrayQueue<Action>,
    pub(crate) reloads: ArrayQueue<(u64, Arc<Rulebook>)>,
    pub(crate) incidents: ArrayQueue<Incident>,
    pub(crate) creatures_resting: AtomicBool,
    pub(crate) saves_paused: AtomicBool,
    pub(crate) stopping: AtomicBool,
}

impl Monitor {
    /// The width of one bucket of [`tick_times`](Self::tick_times).
    pub const TICK_BUCKET_US: u64 = 100;

    const TICK_BUCKETS: usize = 2000;

    pub(crate) fn new(zones: usize, shards: usize) -> Self {
        Self {
            totals: [const { AtomicU64::new(0) }; _],
            tick_times: [const { AtomicU64::new(0) }; _],
            census_wanted: ArrayQueue::new(1),
            census_taken: ArrayQueue::new(1),
            reading_wanted: ArrayQueue::new(1),
            reading_taken: ArrayQueue::new(2),
            reading_size: (2 * zones, shards),
            traffic: ArrayQueue::new(TRAFFIC),
            steerings: ArrayQueue::new(1),
            sabotage: Sabotage::default(),
            actions: ArrayQueue::new(OUTSIDE_ACTIONS),
            reloads: ArrayQueue::new(1),
            incidents: ArrayQueue::new(INCIDENTS),
            creatures_resting: AtomicBool::new(false),
            saves_paused: AtomicBool::new(false),
            stopping: AtomicBool::new(false),
        }
    }

    /// A counter's value after the latest tick.
    pub fn get(&self, counter: Counter) -> u64 {
        self.totals[counter as usize].load(Relaxed)
    }

    /// The datagrams dropped for `reason`.
    pub fn dropped(&self, reason: DropReason) -> u64 {
        self.totals[Counter::ALL.len() + reason as usize].load(Relaxed)
    }

    /// All the time that a phase has taken while the [controls](Controls) had a stopwatch.
    pub fn phase_ns(&self, phase: Phase) -> u64 {
        self.totals[FIRST_PHASE + phase as usize].load(Relaxed)
    }

    /// Asks for a reading at the end of the next tick. Take those that wait first.
    pub fn request_reading(&self) {
        let (zones, shards) = self.reading_size;
        self.reading_wanted.force_push(Reading::new(zones, shards));
    }

    /// The reading, once it has been taken.
    pub fn take_reading(&self) -> Option<Reading> {
        self.reading_taken.pop()
    }

    /// The oldest coming or going that has not been taken.
    pub fn take_traffic(&self) -> Option<Traffic> {
        self.traffic.pop()
    }

    /// Has the shard go by that from `tick` on, or from the next if that has passed.
    pub fn steer(&self, tick: u64, steering: Steering) {
        self.steerings.force_push((tick, steering));
    }

    /// Inflicts faults on the shard.
    pub fn sabotage(&self) -> &Sabotage {
        &self.sabotage
    }

    /// How many ticks took how long, sending included. The last bucket has all longer ones too.
    pub fn tick_times(&self) -> impl Iterator<Item = u64> {
        self.tick_times.iter().map(|count| count.load(Relaxed))
    }

    /// Asks for a census of all maps or of one, at `tick`, or of the next one if that has passed. It replaces an earlier
    /// request and an answer that nobody took.
    pub fn request_census(&self, tick: u64, map: Option<MapId>) {
        self.census_taken.pop();
        // The memory is allocated here so that the shard need not.
        let entities = Vec::with_capacity(self.get(Counter::Entities) as usize * 9 / 8 + 64);
        self.census_wanted.force_push(Census { tick, entities, map });
    }

    /// The census, once it has been taken.
    pub fn take_census(&self) -> Option<Census> {
        self.census_taken.pop()
    }

    /// Has the shard send an action to any entity of the game. Says whether there was room for it.
    #[must_use]
    pub fn act(&self, action: Action) -> bool {
        self.actions.push(action).is_ok()
    }

    /// Has the shard follow other content from `tick` on, or from the next if that has passed. It must
    /// have the game's terrain. Keep the old rulebook until the shard has let go of it, so that no tick frees it.
    pub fn reload(&self, tick: u64, rulebook: Arc<Rulebook>) {
        self.reloads.force_push((tick, rulebook));
    }

    /// The oldest incident that has not been taken.
    pub fn take_incident(&self) -> Option<Incident> {
        self.incidents.pop()
    }

    /// Makes wandering creatures stand still, or walk again.
    pub fn set_creatures_resting(&self, resting: bool) {
        self.creatures_resting.store(resting, Relaxed);
    }

    /// Leaves out the periodic saves, to measure their cost, or makes them again. Characters are
    /// still saved when they leave.
    pub fn set_saves_paused(&self, paused: bool) {
        self.saves_paused.store(paused, Relaxed);
    }

    /// Makes the shard close its connections and finish.
    pub fn stop(&self) {
        self.stopping.store(true, Relaxed);
    }

    pub(crate) fn publish(&self, counts: &Counts) {
        self.totals.iter().zip(counts.0).for_each(|(total, count)| total.store(count, Relaxed));
    }

    pub(crate) fn record_tick_time(&self, elapsed_us: u64) {
        let bucket = (elapsed_us / Self::TICK_BUCKET_US) as usize;
        self.tick_times[bucket.min(Self::TICK_BUCKETS - 1)].fetch_add(1, Relaxed);
    }
}
