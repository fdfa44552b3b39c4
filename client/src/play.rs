//! The world as one client has it, from the server's welcome on.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use throng_codec::messages::Welcome;
use throng_codec::quantise::metres;
use throng_codec::snapshot::{Fields, Snapshot};
use throng_codec::{DecodeError, EntityId, Input, Physics, SnapshotAck};
use throng_movement::limits::NEEDED_TERRAIN_UNITS;

use crate::clock::Clock;
use crate::entity::{FieldValues, Timing};
use crate::game::FieldNumbers;
use crate::prediction::Prediction;
use crate::view::View;
use crate::{Event, Map, Pose, Stats};

/// What exists once the first snapshot has arrived.
pub(crate) struct Live {
    pub clock: Clock,
    pub prediction: Prediction,
    /// The tick of the input clock that the newest input was made for.
    input_tick: f64,
}

pub(crate) struct Play {
    pub entity: EntityId,
    pub map: Map,
    visit: u8,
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
        if !(1..=1000).contains(&welcome.tick_hz) {
            return Err(DecodeError::OutOfRange);
        }
        Ok(Self {
            entity: welcome.entity,
            map: Map::new(welcome)?,
            visit: welcome.visit,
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

    /// Starts another visit. The clock and the numbering of inputs and snapshots go on.
    pub fn arrive(
        &mut self,
        welcome: &Welcome<'_>,
        events: &mut VecDeque<Event>,
    ) -> Result<(), DecodeError> {
        if welcome.map_number != self.map.number {
            self.map = Map::new(welcome)?;
        }
        (self.map.copy, self.visit, self.physics) = (welcome.copy, welcome.visit, welcome.physics);
        self.view.clear(events);
        self.view.set_barriers(&mut self.map.terrain);
        if let Some(live) = &mut self.live {
            live.prediction.put_at(welcome.position);
            events.push_back(Event::Arrived);
        }
        Ok(())
    }

    /// Applies all of a snapshot or none of it. One that a newer one has overtaken is ignored, and
    /// so is one of another visit.
    pub fn take_snapshot(
        &mut self,
        now_us: u64,
        rtt_us: u32,
        snapshot: &Snapshot<'_>,
        numbers: &FieldNumbers,
        events: &mut VecDeque<Event>,
        stats: &mut Stats,
    ) -> Result<(), DecodeError> {
        let own = &snapshot.own;
        self.view.check(snapshot)?;
        if own.visit != self.visit || !self.ack.advance(own.number) {
            return Ok(());
        }
        let cue = self.live.is_some().then(|| self.own_fields.typed(numbers.cue));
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
        stats.updates += self.view.apply(snapshot, self.timing, numbers, events);
        // The pending inputs are repeated with the doors as this snapshot has them.
        self.view.set_barriers(&mut self.map.terrain);
        stats.corrections +=
            u64::from(live.prediction.reconcile(own.body, &self.map.terrain, &self.physics));
        self.own_fields.apply(Fields::new(own.fields));
        let cue = cue.and_then(|before| self.own_fields.cue_after(before, numbers));
        events.extend(cue.map(|cue| Event::Cue(self.entity, cue)));

        (stats.snapshots, stats.snapshot_tick) = (stats.snapshots + 1, own.tick);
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
            if !self.map.terrain.has_all_near([x, y], NEEDED_TERRAIN_UNITS) {
                (input.direction, input.buttons) = ([0; 2], input.buttons & !Input::JUMP);
            }
            prediction.advance(now_us, input, &self.map.terrain, &self.physics);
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
