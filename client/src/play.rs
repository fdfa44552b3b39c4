//! The world as one client has it, from the server's welcome on.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use throng_codec::messages::{TerrainChunk, Welcome};
use throng_codec::quantise::{UNITS_PER_METRE, metres};
use throng_codec::snapshot::{Fields, Snapshot};
use throng_codec::{DecodeError, EntityId, Input, Physics, SnapshotAck};
use throng_movement::Terrain;

use crate::clock::Clock;
use crate::entity::{FieldValues, Timing};
use crate::prediction::Prediction;
use crate::view::View;
use crate::{Event, Pose, Stats};

/// The player stands still until the terrain this near has arrived.
const NEEDED_TERRAIN_UNITS: i32 = 2 * UNITS_PER_METRE;

/// What exists once the first snapshot has arrived.
pub(crate) struct Live {
    pub clock: Clock,
    pub prediction: Prediction,
    /// The tick of the input clock that the newest input was made for.
    input_tick: f64,
}

pub(crate) struct Play {
    pub entity: EntityId,
    pub map: String,
    pub terrain: Terrain,
    pub view: View,
    pub own_fields: FieldValues,
    pub ack: SnapshotAck,
    pub live: Option<Live>,
    pub timing: Timing,
    physics: Physics,
    /// The newest frame's input.
    input: Input,
    /// A button that is down for less than a tick must still reach the server.
    pressed: u16,
}

impl Play {
    pub fn new(welcome: &Welcome<'_>) -> Result<Self, DecodeError> {
        let terrain = Terrain::new(welcome.map_cells, welcome.cell_shift);
        Ok(Self {
            entity: welcome.entity,
            map: welcome.map.into(),
            terrain: terrain
                .filter(|_| (1..=1000).contains(&welcome.tick_hz))
                .ok_or(DecodeError::OutOfRange)?,
            view: View::new(),
            own_fields: FieldValues::default(),
            ack: SnapshotAck::default(),
            live: None,
            timing: Timing {
                tick_hz: welcome.tick_hz,
                interval_ticks: welcome.snapshot_interval_ticks.max(1).into(),
                arriving: 0.0,
            },
            physics: welcome.physics,
            input: Input::default(),
            pressed: 0,
        })
    }

    pub fn take_chunk(&mut self, chunk: &TerrainChunk<'_>) -> Result<(), DecodeError> {
        let fits = chunk
            .floors
            .try_into()
            .is_ok_and(|floors| self.terrain.insert_chunk(chunk.chunk, floors));
        if fits { Ok(()) } else { Err(DecodeError::OutOfRange) }
    }

    /// Applies all of a snapshot or none of it. One that a newer one has overtaken is ignored.
    pub fn take_snapshot(
        &mut self,
        now_us: u64,
        rtt_us: u32,
        snapshot: &Snapshot<'_>,
        events: &mut VecDeque<Event>,
        stats: &mut Stats,
    ) -> Result<(), DecodeError> {
        let own = &snapshot.own;
        snapshot.updates().try_for_each(|update| update.map(drop))?;
        if !self.ack.advance(own.number) {
            return Ok(());
        }
        let live = self.live.get_or_insert_with(|| {
            events.push_back(Event::Joined(self.entity));
            let clock = Clock::new(self.timing.tick_hz, now_us, own.tick, rtt_us);
            Live { input_tick: clock.input().floor(), clock, prediction: Prediction::new(own.body) }
        });
        live.clock.observe(now_us, own.tick);
        self.timing.arriving = live.clock.arriving();
        if let Some(made_us) = live.prediction.confirm(own.applied_input) {
            let waited_us =
                u64::from(own.input_age_ticks) * 1_000_000 / u64::from(self.timing.tick_hz);
            stats.input_delay_us = now_us.saturating_sub(made_us + waited_us);
        }
        stats.corrections +=
            u64::from(live.prediction.reconcile(own.body, &self.terrain, &self.physics));
        self.own_fields.apply(Fields::new(own.fields));

        stats.snapshots += 1;
        stats.updates += self.view.apply(snapshot, self.timing, events);
        stats.update_bytes += snapshot.update_bytes() as u64;
        stats.in_view = self.view.len();
        Ok(())
    }

    /// Makes an input for each tick since the last frame, and moves everything to this frame.
    /// Returns how many inputs it made.
    pub fn advance(&mut self, now_us: u64, rtt_us: u32, input: Input) -> u64 {
        self.input = input;
        let Some(Live { clock, prediction, input_tick }) = &mut self.live else { return 0 };
        self.pressed |= input.buttons;
        clock.advance(now_us, rtt_us);
        self.timing.arriving = clock.arriving();

        // The server catches up on half a second at most, so a longer frame loses the rest.
        let now = clock.input().floor();
        let due = (now - std::mem::replace(input_tick, now))
            .clamp(0.0, f64::from(self.timing.tick_hz / 2)) as u64;
        for _ in 0..due {
            let [x, y, _] = prediction.body.position;
            let mut input = input;
            input.buttons |= std::mem::take(&mut self.pressed);
            if !self
                .terrain
                .chunks_near([x, y], NEEDED_TERRAIN_UNITS)
                .all(|chunk| self.terrain.has_chunk(chunk))
            {
                (input.direction, input.buttons) = ([0; 2], input.buttons & !Input::JUMP);
            }
            prediction.advance(now_us, input, &self.terrain, &self.physics);
        }
        due
    }

    pub fn own_pose(&self) -> Option<Pose> {
        let Live { clock, prediction, input_tick } = self.live.as_ref()?;
        let radians = |angle: u16| f32::from(angle.cast_signed()) * (TAU / 65536.0);
        Some(Pose {
            position: prediction.position((clock.input() - input_tick).clamp(0.0, 1.0) as f32),
            velocity: prediction
                .body
                .velocity
                .map(|part| metres(part) * f32::from(self.timing.tick_hz)),
            yaw: radians(self.input.yaw),
            pitch: radians(self.input.pitch),
            mode: prediction.body.mode,
        })
    }
}
