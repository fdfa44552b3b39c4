//! One entity in view, and its interpolation.

use std::collections::VecDeque;

use throng_codec::EntityId;
use throng_codec::snapshot::{Fields, State};

use crate::Pose;
use crate::clock::Slewed;

const SAMPLES: usize = 8;

/// A distant entity is updated in every fourth snapshot.
const MAX_GAP_SNAPSHOTS: u64 = 4;

/// An entity's delay changes by at most this share of the time that passes.
const DELAY_SLEW: f64 = 0.15;

/// The values of game-defined fields, by their numbers.
#[derive(Clone, Debug, Default)]
pub(crate) struct FieldValues(Vec<Vec<u8>>);

impl FieldValues {
    pub fn get(&self, field: u8) -> Option<&[u8]> {
        self.0.get(usize::from(field)).filter(|value| !value.is_empty()).map(Vec::as_slice)
    }

    pub fn apply(&mut self, fields: Fields<'_>) {
        for (field, value) in fields.flatten() {
            self.0.resize(self.0.len().max(usize::from(field) + 1), Vec::new());
            value.clone_into(&mut self.0[usize::from(field)]);
        }
    }
}

/// Another player or a creature.
///
/// It is drawn slightly in the past, between two states that the server sent. Each entity has its
/// own delay, because distant ones are updated less often than near ones.
#[derive(Clone, Debug)]
pub struct Entity {
    id: EntityId,
    /// States with their ticks, oldest first. Never empty.
    samples: VecDeque<(u64, State)>,
    delay_ticks: Slewed,
    pose: Pose,
    pub(crate) fields: FieldValues,
}

impl Entity {
    pub(crate) fn new(id: EntityId, tick: u64, state: State, interval_ticks: u64) -> Self {
        // Most entities enter at the edge of the view.
        let delay_ticks = Slewed::at(((MAX_GAP_SNAPSHOTS + 1) * interval_ticks) as f64);
        Self {
            id,
            samples: [(tick, state)].into(),
            delay_ticks,
            pose: Pose::of(&state),
            fields: FieldValues::default(),
        }
    }

    /// Its id, which stays the same wherever it goes.
    pub fn id(&self) -> EntityId {
        self.id
    }

    /// Where to draw it in this frame.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// The newest state that the server sent, and the tick that it is from.
    pub fn latest(&self) -> (u64, State) {
        self.samples[self.samples.len() - 1]
    }

    /// The bytes of a game-defined field. See [`field_number`](crate::Session::field_number).
    pub fn field(&self, number: u8) -> Option<&[u8]> {
        self.fields.get(number)
    }

    pub(crate) fn push(&mut self, tick: u64, state: State, interval_ticks: u64) {
        let (last_tick, last) = self.latest();
        let (gap, max_gap) = (tick.saturating_sub(last_tick), MAX_GAP_SNAPSHOTS * interval_ticks);
        if gap <= max_gap {
            // One more snapshot's time covers jitter, and the tick by which a ghost lags.
            self.delay_ticks.target = (gap.max(interval_ticks) + interval_ticks) as f64;
        } else if last.velocity == [0; 3] {
            // What stands still is not sent. It set off just now, not when it was last heard of.
            let stood_until = tick - (self.delay_ticks.target as u64 - interval_ticks).min(max_gap);
            self.samples.push_back((stood_until, last));
        }
        // After a hand-off, the new shard may know an older state than the old one did.
        self.samples.retain(|&(sample_tick, _)| sample_tick < tick);
        self.samples.push_back((tick, state));
        self.samples.drain(..self.samples.len().saturating_sub(SAMPLES));
    }

    /// `arriving` is the tick of a snapshot that would arrive now.
    pub(crate) fn animate(
        &mut self,
        arriving: f64,
        elapsed_ticks: f64,
        interval_ticks: u64,
        tick_hz: u16,
    ) {
        self.delay_ticks.advance(elapsed_ticks * DELAY_SLEW);
        let time = arriving - self.delay_ticks.value;
        let next = self.samples.partition_point(|&(tick, _)| tick as f64 <= time);
        let (from_tick, from) = self.samples[next.saturating_sub(1)];
        let since = (time - from_tick as f64).max(0.0);
        self.pose = Pose::of(&from);
        if let Some((to_tick, to)) = self.samples.get(next).filter(|_| next > 0) {
            self.pose =
                self.pose.towards(&Pose::of(to), (since / (to_tick - from_tick) as f64) as f32);
        } else {
            // An update is late. Carry on for a moment, then wait for it.
            let seconds = since.min(interval_ticks as f64) as f32 / f32::from(tick_hz);
            (0..2).for_each(|axis| self.pose.position[axis] += self.pose.velocity[axis] * seconds);
        }
    }
}
