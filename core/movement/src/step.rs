//! One tick of one body's movement.

use throng_codec::quantise::units;
use throng_codec::{Body, Gait, Input, Mode, Physics};

use crate::Terrain;
use crate::limits::MAX_SPEED_UNITS;
use crate::vertical::{Vertical, float_line};
use crate::walk::{Walk, take_push, wish};

const GRAVITY_M_PER_S2: f32 = 20.0;
/// With this gravity, a jump rises a little more than 1.2 m.
const JUMP_M_PER_S: f32 = 7.0;
const FALL_M_PER_S: f32 = 30.0;
const STEP_HEIGHT_M: f32 = 0.5;
const SWIM_PERCENT: u8 = 60;

/// The default constants at a tick rate, for a map without water.
pub fn physics(tick_hz: u16) -> Physics {
    let hz = f32::from(tick_hz);
    Physics::new(
        units(GRAVITY_M_PER_S2 / hz / hz),
        units(JUMP_M_PER_S / hz),
        units(FALL_M_PER_S / hz),
        units(STEP_HEIGHT_M),
        Physics::DRY,
        SWIM_PERCENT,
    )
}

/// Moves `body` by one tick of `input`.
///
/// The body walks or is pushed east or west, then north or south, so it slides along walls. Then
/// it swims, flies, jumps, follows the floor or falls.
#[inline]
pub fn step(body: &mut Body, input: &Input, terrain: &Terrain, physics: &Physics) {
    let input = if body.gait.has(Gait::ROOTED) { input.released() } else { *input };
    let jumps = input.buttons & Input::JUMP != 0;
    let climb = if jumps { 1 } else { -i32::from(input.buttons & Input::DIVE != 0) };

    let (z, line) = (body.position[2], float_line(physics));
    let swims = z < line || (z == line && body.mode == Mode::SWIMMING);
    let mut pace = body.speed.clamp(0, MAX_SPEED_UNITS);
    if swims {
        pace = (pace * i32::from(physics.swim_percent) / 100).min(MAX_SPEED_UNITS);
    }

    let mut walk = Walk::new(body.position, terrain, physics);
    if body.mode != Mode::GROUNDED || jumps || swims {
        walk.look_around();
    }
    let wish = take_push(body).unwrap_or_else(|| wish(input.direction, pace));
    let moved = [0, 1].map(|axis| if walk.advance(axis, wish[axis]) { wish[axis] } else { 0 });

    let vertical = Vertical { z, gap: walk.gap, physics };
    let flies = body.gait.has(Gait::FLIES) && (jumps || body.mode == Mode::FLYING);
    // Only against a bank, or hopping across a lake would be faster than swimming it.
    let leaves_water = jumps && z == line && (flies || moved != wish);
    let (z, rise, mode) = if swims && !leaves_water {
        vertical.swim(climb, pace)
    } else if flies {
        vertical.fly(climb * pace)
    } else if body.mode != Mode::GROUNDED && !swims {
        vertical.fall(body.velocity[2])
    } else if jumps {
        vertical.fall(physics.jump_speed)
    } else {
        vertical.follow_floor()
    };
    let sinks = z < line && mode != Mode::SWIMMING;
    let (rise, mode) = if sinks { (0, Mode::SWIMMING) } else { (rise, mode) };
    body.position = [walk.at[0], walk.at[1], z];
    (body.velocity, body.mode) = ([moved[0], moved[1], rise], mode);
}
