//! The player's own body: moved at once by each input, and corrected by each snapshot.

use std::collections::VecDeque;

use throng_codec::limits::{MAX_INPUTS_PER_MESSAGE, NUMBERS_START};
use throng_codec::quantise::metres;
use throng_codec::{Body, Input, Inputs, Mode, Physics, SnapshotAck, Writer};
use throng_movement::{Terrain, step};

use crate::pose::lerp;

/// Each input is sent in this many further datagrams, so losing that many in a row loses nothing.
pub(crate) const REPEATS: usize = 3;

/// The unconfirmed inputs that are kept. Older ones are forgotten.
const MAX_PENDING: usize = 1024;

/// A larger correction is shown at once, as a teleport.
const MAX_SMOOTHED_M: f32 = 3.0;

/// The share of a correction that is still hidden after one tick.
const SMOOTHING: f32 = 0.85;

pub(crate) struct Prediction {
    pub body: Body,
    previous_position: [i32; 3],
    /// Inputs that no snapshot includes yet, oldest first, each with the time it was made.
    pending: VecDeque<(Input, u64)>,
    /// The number of the input before the first pending one.
    confirmed: u16,
    unsent: usize,
    /// What is left of past corrections, in metres.
    error: [f32; 3],
}

impl Prediction {
    pub fn new(body: Body) -> Self {
        let (previous_position, pending) = (body.position, VecDeque::new());
        Self {
            body,
            previous_position,
            pending,
            confirmed: NUMBERS_START,
            unsent: 0,
            error: [0.0; 3],
        }
    }

    pub fn put_at(&mut self, position: [i32; 3]) {
        let Body { speed, gait, .. } = self.body;
        self.body = Body::new(position, [0; 3], Mode::GROUNDED, speed);
        self.body.gait = gait;
        (self.previous_position, self.error) = (position, [0.0; 3]);
    }

    pub fn advance(&mut self, now_us: u64, input: Input, terrain: &Terrain, physics: &Physics) {
        if self.pending.len() == MAX_PENDING {
            self.pending.pop_front();
            self.confirmed = self.confirmed.wrapping_add(1);
        }
        self.pending.push_back((input, now_us));
        self.unsent = (self.unsent + 1).min(MAX_PENDING);
        self.previous_position = self.body.position;
        step(&mut self.body, &input, terrain, physics);
        self.error = self.error.map(|part| if part.abs() < 1e-4 { 0.0 } else { part * SMOOTHING });
    }

    pub fn has_unsent(&self) -> bool {
        self.unsent > 0
    }

    /// Writes the oldest inputs that have not been sent, after repeats of those before them.
    pub fn write_unsent(&mut self, ack: SnapshotAck, writer: &mut Writer<'_>) {
        let start = self.pending.len().saturating_sub(self.unsent + REPEATS);
        self.unsent = self.pending.len().saturating_sub(start + MAX_INPUTS_PER_MESSAGE);
        let first = self.confirmed.wrapping_add(1).wrapping_add(start as u16);
        Inputs::encode_from(
            ack,
            first,
            self.pending.range(start..).map(|&(input, _)| input),
            writer,
        );
    }

    /// Forgets the inputs up to `applied`. Returns when that one was made, if it was pending.
    pub fn confirm(&mut self, applied: u16) -> Option<u64> {
        let count = usize::try_from(applied.wrapping_sub(self.confirmed).cast_signed())
            .ok()?
            .min(self.pending.len());
        self.confirmed = self.confirmed.wrapping_add(count as u16);
        self.pending.drain(..count).next_back().map(|(_, made_us)| made_us)
    }

    /// Starts again from the server's body and repeats the pending inputs. Says whether the
    /// prediction was wrong.
    pub fn reconcile(&mut self, mut body: Body, terrain: &Terrain, physics: &Physics) -> bool {
        self.pending.iter().for_each(|(input, _)| step(&mut body, input, terrain, physics));
        let wrong = body.position != self.body.position;
        for axis in 0..3 {
            let shift = body.position[axis].wrapping_sub(self.body.position[axis]);
            self.previous_position[axis] = self.previous_position[axis].wrapping_add(shift);
            self.error[axis] -= metres(shift);
        }
        if self.error.iter().any(|part| part.abs() > MAX_SMOOTHED_M) {
            self.error = [0.0; 3];
        }
        self.body = body;
        wrong
    }

    /// Where to draw the player, `part` of the way through the newest tick.
    pub fn position(&self, part: f32) -> [f32; 3] {
        let position =
            lerp(self.previous_position.map(metres), self.body.position.map(metres), part);
        std::array::from_fn(|axis| position[axis] + self.error[axis])
    }
}

#[cfg(test)]
mod tests {
    use throng_codec::Gait;
    use throng_movement::physics;

    use super::*;

    fn standing() -> Body {
        Body::new([2048, 2048, 0], [0; 3], Mode::GROUNDED, 341)
    }

    #[test]
    fn a_push_is_corrected_once_however_many_snapshots_are_lost() {
        const DELAY_TICKS: u16 = 6;
        let terrain = Terrain::from_planes([20, 20], 12, &[&[0; 400]]).expect("it is a map");
        let (mut server, physics, input) = (standing(), physics(60), Input::walking(0.0));
        let (mut prediction, mut corrections) = (Prediction::new(server), 0);
        for tick in 1..=60u16 {
            prediction.advance(0, input, &terrain, &physics);
            let Some(applied @ 1..) = tick.checked_sub(DELAY_TICKS) else { continue };
            step(&mut server, &input, &terrain, &physics);
            if applied == 10 {
                (server.push, server.push_ticks, server.gait) = ([0, 900], 30, Gait::ROOTED);
            }
            if applied % 9 == 0 {
                prediction.confirm(NUMBERS_START.wrapping_add(applied));
                corrections += u32::from(prediction.reconcile(server, &terrain, &physics));
            }
        }
        assert_eq!((corrections, prediction.body.position), (1, [2048 + 3410, 2048 + 27_000, 0]));
    }

    #[test]
    fn a_teleport_ends_the_push_and_keeps_speed_and_gait() {
        let mut expected = standing();
        expected.gait = Gait::FLIES;
        let mut body = expected;
        (body.position, body.push, body.push_ticks) = ([9; 3], [5, 5], 5);
        let mut prediction = Prediction::new(body);
        prediction.put_at(expected.position);
        assert_eq!(prediction.body, expected);
    }
}
