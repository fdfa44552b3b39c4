//! How a bot decides where to go: straight on, turning every one to three seconds.

use std::f32::consts::TAU;

use fastrand::Rng;
use throng_codec::Input;
use throng_codec::quantise::{metres, units};

/// Bots turn back this far inside a pen, because they learn where they are a little late.
const PEN_MARGIN_M: f32 = 2.0;

/// A circle that bots start in and keep to.
#[derive(Clone, Copy, Debug)]
pub struct Pen {
    /// In metres.
    pub centre: [f32; 2],
    /// In metres.
    pub radius_m: f32,
}

impl Pen {
    /// A point in units, evenly spread over the circle.
    pub(super) fn random_point(&self, random: &mut Rng) -> [i32; 2] {
        let distance_m = (self.radius_m - PEN_MARGIN_M).max(0.0) * random.f32().sqrt();
        let (south, east) = (random.f32() * TAU).sin_cos();
        [units(self.centre[0] + east * distance_m), units(self.centre[1] + south * distance_m)]
    }
}

#[derive(Default)]
pub(super) struct Walker {
    input: Input,
    turn_at_us: u64,
}

impl Walker {
    #[inline]
    pub fn input(&mut self, now_us: u64, still: bool, random: &mut Rng) -> Input {
        if still {
            return self.input.released();
        } else if now_us >= self.turn_at_us {
            self.turn(now_us, random.f32() * TAU, random);
        }
        self.input
    }

    /// Turns back in if the bot is leaving its pen.
    #[inline]
    pub fn keep_to(&mut self, pen: Option<Pen>, position: [i32; 3], now_us: u64, random: &mut Rng) {
        let Some(pen) = pen else { return };
        let [east, south] = [0, 1].map(|axis| pen.centre[axis] - metres(position[axis]));
        let inwards =
            east * f32::from(self.input.direction[0]) + south * f32::from(self.input.direction[1]);
        if inwards <= 0.0 && east.hypot(south) > pen.radius_m - PEN_MARGIN_M {
            self.turn(now_us, south.atan2(east) + (random.f32() - 0.5) * TAU / 2.2, random);
        }
    }

    fn turn(&mut self, now_us: u64, heading: f32, random: &mut Rng) {
        self.input = Input::walking(heading);
        self.turn_at_us = now_us + random.u64(1_000_000..=3_000_000);
    }
}
