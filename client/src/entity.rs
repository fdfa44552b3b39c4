//! One entity in view, and its interpolation.

use std::collections::VecDeque;

use throng_codec::quantise::{QUANTA_PER_METRE, UNITS_PER_METRE};
use throng_codec::snapshot::{Fields, State};
use throng_codec::{EntityId, play};
use throng_movement::Barrier;

use crate::Pose;
use crate::game::FieldNumbers;

const SAMPLES: usize = 8;

/// A distant entity is updated in every fourth snapshot.
const MAX_GAP_SNAPSHOTS: u64 = 4;

/// An overloaded server leaves longer gaps. What moves is drawn later, and still smoothly.
const MAX_SHED_GAP_SNAPSHOTS: u64 = 32;

/// An entity's delay changes by at most this share of the time that passes.
const DELAY_SLEW: f64 = 0.15;

/// The values of game-defined fields, by their numbers.
#[derive(Clone, Debug, Default)]
pub(crate) struct FieldValues(Vec<Vec<u8>>);

impl FieldValues {
    pub const NONE: Self = Self(Vec::new());

    pub fn get(&self, field: u8) -> Option<&[u8]> {
        self.0.get(usize::from(field)).filter(|value| !value.is_empty()).map(Vec::as_slice)
    }

    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(Vec::clear);
    }

    pub fn apply(&mut self, fields: Fields<'_>) {
        for (field, value) in fields.flatten() {
            self.0.resize(self.0.len().max(usize::from(field) + 1), Vec::new());
            value.clone_into(&mut self.0[usize::from(field)]);
        }
    }
}

/// How far in the past an entity is drawn, in ticks. It glides towards its target.
#[derive(Clone, Copy, Debug)]
struct Delay {
    target: u64,
    /// What it was when the target was set, and when that was.
    start: f64,
    start_time: f64,
}

impl Delay {
    fn at(&self, time: f64) -> f64 {
        let max_change = (time - self.start_time).max(0.0) * DELAY_SLEW;
        self.start + (self.target as f64 - self.start).clamp(-max_change, max_change)
    }
}

/// The pace of the server's updates, and where the current frame is in it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    pub tick_hz: u16,
    pub interval_ticks: u64,
    /// The tick of a snapshot that would arrive now.
    pub arriving: f64,
}

impl Timing {
    /// The tick at which the entities that are updated most often are drawn.
    pub fn nearest_drawn_tick(self) -> f64 {
        self.arriving - (2 * self.interval_ticks) as f64
    }
}

/// What the server has said of one entity lately.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct Track {
    /// The newest state and its tick. Applying an update reads no other, and only two cache lines.
    latest: (u64, State),
    /// All recent ones, oldest first. Never empty.
    samples: VecDeque<(u64, State)>,
    pub id: EntityId,
    delay: Delay,
    /// What it blocked after its last update.
    pub barrier: Option<Barrier>,
    pub fields: FieldValues,
}

impl Track {
    pub fn new(id: EntityId, tick: u64, state: State, timing: Timing) -> Self {
        // Most entities enter at the edge of the view.
        let target = (MAX_GAP_SNAPSHOTS + 1) * timing.interval_ticks;
        let delay = Delay { target, start: target as f64, start_time: timing.arriving };
        let mut samples = VecDeque::with_capacity(SAMPLES + 1);
        samples.push_back((tick, state));
        Self { id, latest: (tick, state), samples, delay, fields: FieldValues::NONE, barrier: None }
    }

    #[doc(hidden)]
    pub fn latest(&self) -> (u64, State) {
        self.latest
    }

    /// Says whether its barrier has changed.
    pub fn update_barrier(&mut self, numbers: &FieldNumbers) -> bool {
        let field: play::Barrier = self.fields.typed(numbers.barrier);
        let barrier = (field != play::Barrier::default()).then(|| {
            let floor = self.latest().1.position[2] * (UNITS_PER_METRE / QUANTA_PER_METRE);
            Barrier::new(field.at, field.size, floor)
        });
        std::mem::replace(&mut self.barrier, barrier) != barrier
    }

    pub fn push(
        &mut self,
        tick: u64,
        state: State,
        Timing { interval_ticks, arriving, .. }: Timing,
    ) {
        let (last_tick, last) = self.latest();
        let gap = tick.saturating_sub(last_tick);
        let usual_gap =
            if last.velocity == [0; 3] { MAX_GAP_SNAPSHOTS } else { MAX_SHED_GAP_SNAPSHOTS };
        if gap <= usual_gap * interval_ticks {
            // One more snapshot's time covers jitter, and the tick by which a ghost lags.
            let target = gap.max(interval_ticks) + interval_ticks;
            self.delay = Delay { target, start: self.delay.at(arriving), start_time: arriving };
        } else if last.velocity == [0; 3] {
            // What stands still is not sent. It set off just now, not when it was last heard of.
            self.samples
                .push_back((tick - (self.delay.target - interval_ticks).min(gap - 1), last));
        }
        // After a hand-off, the new shard may know an older state than the old one did.
        if gap == 0 {
            self.samples.retain(|&(sample_tick, _)| sample_tick < tick);
        }
        while self.samples.len() >= SAMPLES {
            self.samples.pop_front();
        }
        self.latest = (tick, state);
        self.samples.push_back((tick, state));
    }
}

/// Another player, a creature or an object, in the current frame.
#[derive(Clone, Copy, Debug)]
pub struct Entity<'a> {
    pub(crate) track: &'a Track,
    pub(crate) timing: Timing,
    pub(crate) numbers: &'a FieldNumbers,
}

impl<'a> Entity<'a> {
    /// Its id, which stays the same wherever it goes.
    pub fn id(self) -> EntityId {
        self.track.id
    }

    /// Where to draw it: slightly in the past, between two states that the server sent. Each
    /// entity has its own delay, because distant ones are updated less often than near ones.
    pub fn pose(self) -> Pose {
        let (Track { samples, .. }, Timing { tick_hz, interval_ticks, .. }) =
            (self.track, self.timing);
        let time = self.drawn_tick();
        let next = samples.partition_point(|&(tick, _)| tick as f64 <= time);
        let (from_tick, from) = samples[next.saturating_sub(1)];
        let (mut pose, since) = (Pose::of(&from), (time - from_tick as f64).max(0.0));
        if let Some((to_tick, to)) = samples.get(next).filter(|_| next > 0) {
            return pose.towards(&Pose::of(to), (since / (to_tick - from_tick) as f64) as f32);
        }
        // An update is late. Carry on for a moment, then wait for it.
        let seconds = since.min(interval_ticks as f64) as f32 / f32::from(tick_hz);
        (0..2).for_each(|axis| pose.position[axis] += pose.velocity[axis] * seconds);
        pose
    }

    /// The tick that its [pose](Self::pose) shows, with its fraction.
    pub fn drawn_tick(self) -> f64 {
        self.timing.arriving - self.track.delay.at(self.timing.arriving)
    }

    /// The newest state that the server sent, and the tick that it is from.
    #[doc(hidden)]
    pub fn latest(self) -> (u64, State) {
        self.track.latest()
    }

    /// The bytes of a game-defined field. See [`field_number`](crate::Session::field_number).
    /// One that has not been sent is all zero.
    pub fn field(self, number: u8) -> Option<&'a [u8]> {
        self.track.fields.get(number)
    }
}
