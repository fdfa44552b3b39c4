//! The upright part of a step, for each way of moving.

use throng_codec::{Mode, Physics};

use crate::Gap;
use crate::limits::{MAX_ALTITUDE_UNITS, SWIM_DEPTH_UNITS};

/// The height of a floating body's feet. Below it a body swims.
#[inline]
pub fn float_line(physics: &Physics) -> i32 {
    physics.water.saturating_sub(SWIM_DEPTH_UNITS).min(MAX_ALTITUDE_UNITS)
}

/// A body at the height `z`, in the room that its walk has brought it to.
pub(crate) struct Vertical<'a> {
    pub z: i32,
    pub gap: Gap,
    pub physics: &'a Physics,
}

/// The new height, the velocity upwards and the mode.
type Outcome = (i32, i32, Mode);

impl Vertical<'_> {
    #[inline]
    pub fn follow_floor(&self) -> Outcome {
        let drops = self.z.wrapping_sub(self.gap.ground) > self.physics.step_height;
        if drops { self.fall(0) } else { self.land() }
    }

    #[inline]
    pub fn fall(&self, rise: i32) -> Outcome {
        let Physics { gravity, fall_speed, .. } = *self.physics;
        self.clear_of_ground(rise, self.gap.top).map_or(self.land(), |(z, rise)| {
            (z, rise.wrapping_sub(gravity).max(fall_speed.wrapping_neg()), Mode::AIRBORNE)
        })
    }

    pub fn fly(&self, rise: i32) -> Outcome {
        self.clear_of_ground(rise, MAX_ALTITUDE_UNITS.max(self.z))
            .map_or(self.land(), |(z, rise)| (z, rise, Mode::FLYING))
    }

    /// `climb` is 1 to rise, -1 to dive and 0 to float.
    pub fn swim(&self, climb: i32, pace: i32) -> Outcome {
        // The jump's speed is at hand and follows the tick rate. An eighth is just under 1 m/s.
        let buoyancy = self.physics.jump_speed >> 3;
        let rise = if climb < 0 { -pace } else { buoyancy.max(climb * pace) };
        let line = float_line(self.physics);
        match self.clear_of_ground(rise, line) {
            Some((z, rise)) => (z, rise, Mode::SWIMMING),
            None if self.gap.ground > line => self.land(),
            None => (self.gap.ground, 0, Mode::SWIMMING),
        }
    }

    /// The height and the velocity after `rise`, which the ceiling or `limit` ends, unless the
    /// body is on the ground then.
    #[inline]
    fn clear_of_ground(&self, rise: i32, limit: i32) -> Option<(i32, i32)> {
        let (z, top) = (self.z.wrapping_add(rise), self.gap.top.min(limit));
        Some(if z > top { (top, 0) } else { (z, rise) }).filter(|&(z, _)| z > self.gap.ground)
    }

    #[inline]
    fn land(&self) -> Outcome {
        (self.gap.ground, 0, Mode::GROUNDED)
    }
}
