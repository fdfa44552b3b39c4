//! An entity as it is drawn.

use std::f32::consts::{PI, TAU};

use throng_codec::snapshot::State;
use throng_codec::{Mode, quantise};

/// Where an entity is drawn in one frame. X is east, y is south and z is up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// In metres.
    pub position: [f32; 3],
    /// In metres a second.
    pub velocity: [f32; 3],
    /// In radians from east towards south.
    pub yaw: f32,
    /// In radians above the horizon.
    pub pitch: f32,
    /// How it moves.
    pub mode: Mode,
}

impl Pose {
    pub(crate) fn of(state: &State) -> Self {
        Self {
            position: state.position.map(quantise::quanta_to_metres),
            velocity: state.velocity.map(quantise::speed_to_metres_per_s),
            yaw: quantise::coarse_angle_to_radians(state.yaw),
            pitch: quantise::coarse_angle_to_radians(state.pitch),
            mode: state.mode,
        }
    }

    /// The pose that is `part` of the way to `to`. Angles turn the short way round.
    pub(crate) fn towards(&self, to: &Self, part: f32) -> Self {
        let turn = |from: f32, to: f32| from + ((to - from + PI).rem_euclid(TAU) - PI) * part;
        Self {
            position: lerp(self.position, to.position, part),
            velocity: lerp(self.velocity, to.velocity, part),
            yaw: turn(self.yaw, to.yaw),
            pitch: turn(self.pitch, to.pitch),
            mode: if part < 0.5 { self.mode } else { to.mode },
        }
    }
}

pub(crate) fn lerp(from: [f32; 3], to: [f32; 3], part: f32) -> [f32; 3] {
    std::array::from_fn(|axis| from[axis] + (to[axis] - from[axis]) * part)
}
