//! One tick of one body's movement.

use throng_codec::quantise::units;
use throng_codec::{Body, Input, Mode, Physics};

use crate::Terrain;
use crate::limits::{FULL_DIRECTION, MAX_SPEED_UNITS, RADIUS_UNITS};

const GRAVITY_M_PER_S2: f32 = 20.0;
/// With this gravity, a jump rises a little more than 1.2 m.
const JUMP_M_PER_S: f32 = 7.0;
const FALL_M_PER_S: f32 = 30.0;
const STEP_HEIGHT_M: f32 = 0.5;

/// The default constants at a tick rate.
pub fn physics(tick_hz: u16) -> Physics {
    let hz = f32::from(tick_hz);
    Physics::new(
        units(GRAVITY_M_PER_S2 / hz / hz),
        units(JUMP_M_PER_S / hz),
        units(FALL_M_PER_S / hz),
        units(STEP_HEIGHT_M),
    )
}

/// Moves `body` by one tick of `input`.
///
/// The body walks east or west, then north or south, so it slides along walls. Then it jumps,
/// follows the floor or falls.
#[inline]
pub fn step(body: &mut Body, input: &Input, terrain: &Terrain, physics: &Physics) {
    let [x, y, z] = body.position;
    let mut airborne = body.mode != Mode::GROUNDED;
    let highest = z.wrapping_add(physics.step_height);
    let ground_at =
        |[x, y]: [i32; 2]| Some(terrain.ground(x, y)).filter(|&ground| ground <= highest);
    // A body that was put inside a wall stays at its height.
    let mut ground = if airborne { ground_at([x, y]).unwrap_or(z) } else { z };

    let mut at = [x, y];
    for (axis, wish) in wish(input.direction, body.speed).into_iter().enumerate() {
        let mut to = at;
        to[axis] = at[axis].wrapping_add(wish);
        let reached = if same_cells(at[axis], to[axis], terrain.cell_shift()) {
            Some(ground)
        } else {
            ground_at(to)
        };
        body.velocity[axis] = 0;
        if let Some(reached) = reached {
            (at, ground, body.velocity[axis]) = (to, reached, wish);
        }
    }

    let mut rise = body.velocity[2];
    if !airborne {
        let jumps = input.buttons & Input::JUMP != 0;
        airborne = jumps || z.wrapping_sub(ground) > physics.step_height;
        rise = if jumps { physics.jump_speed } else { 0 };
    }
    let flown = z.wrapping_add(rise);
    (body.position, body.velocity[2], body.mode) = if airborne && flown > ground {
        let rise = rise.wrapping_sub(physics.gravity).max(physics.fall_speed.wrapping_neg());
        ([at[0], at[1], flown], rise, Mode::AIRBORNE)
    } else {
        ([at[0], at[1], ground], 0, Mode::GROUNDED)
    };
}

/// The walk that `direction` asks for. No direction is faster than `speed`.
#[inline]
fn wish(direction: [i8; 2], speed: i32) -> [i32; 2] {
    let [east, south] = direction.map(f32::from);
    let length = (east * east + south * south).sqrt().max(FULL_DIRECTION);
    let scale = speed.clamp(0, MAX_SPEED_UNITS) as f32 / length;
    [(east * scale) as i32, (south * scale) as i32]
}

/// Whether a body covers the same cells of one axis at both places. Mostly it does, and then the
/// terrain need not be read.
#[inline]
fn same_cells(from: i32, to: i32, cell_shift: u8) -> bool {
    let moved = |edge: i32| from.wrapping_add(edge) ^ to.wrapping_add(edge);
    (moved(-RADIUS_UNITS) | moved(RADIUS_UNITS - 1)) >> cell_shift == 0
}
