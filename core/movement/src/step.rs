//! One tick of one body's movement.

use throng_codec::quantise::units;
use throng_codec::{Body, Input, Mode, Physics};

use crate::limits::{FULL_DIRECTION, MAX_SPEED_UNITS, RADIUS_UNITS};
use crate::{Gap, Terrain};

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
/// follows the floor or falls. A ceiling ends a jump.
#[inline]
pub fn step(body: &mut Body, input: &Input, terrain: &Terrain, physics: &Physics) {
    let [x, y, z] = body.position;
    let mut airborne = body.mode != Mode::GROUNDED;
    let highest = z.wrapping_add(physics.step_height);
    let jumps = input.buttons & Input::JUMP != 0;
    let gap_at = |[x, y]: [i32; 2]| {
        Some(terrain.gap(x, y, highest))
            .filter(|gap| gap.ground <= highest && z.max(gap.ground) <= gap.top)
    };
    // A body that was put inside a wall stays at its height.
    let level = Gap { ground: z, top: Terrain::WALL };
    let mut gap = if airborne || jumps { gap_at([x, y]).unwrap_or(level) } else { level };

    let mut at = [x, y];
    for (axis, wish) in wish(input.direction, body.speed).into_iter().enumerate() {
        let mut to = at;
        to[axis] = at[axis].wrapping_add(wish);
        let same = same_cells(at[axis], to[axis], terrain.cell_shift());
        body.velocity[axis] = 0;
        if let Some(reached) = if same { Some(gap) } else { gap_at(to) } {
            (at, gap, body.velocity[axis]) = (to, reached, wish);
        }
    }

    let mut rise = body.velocity[2];
    if !airborne {
        airborne = jumps || z.wrapping_sub(gap.ground) > physics.step_height;
        rise = if jumps { physics.jump_speed } else { 0 };
    }
    let mut flown = z.wrapping_add(rise);
    if flown > gap.top {
        (flown, rise) = (gap.top, 0);
    }
    (body.position, body.velocity[2], body.mode) = if airborne && flown > gap.ground {
        let rise = rise.wrapping_sub(physics.gravity).max(physics.fall_speed.wrapping_neg());
        ([at[0], at[1], flown], rise, Mode::AIRBORNE)
    } else {
        ([at[0], at[1], gap.ground], 0, Mode::GROUNDED)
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
