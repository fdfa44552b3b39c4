//! The movement step for a few hundred bodies at a time.
//!
//! It mirrors what [`throng_movement::step`] does to a body that walks, jumps or falls, and gives
//! the same bits. The arithmetic runs on eight bodies at once. Most stay within their cells; the
//! others read the terrain in loops of their own, which do not branch on what they read, so their
//! cache misses overlap.

use std::hint::select_unpredictable;

use bytemuck::{cast_slice, cast_slice_mut};
use throng_codec::{Mode, Physics};
use throng_movement::limits::{FULL_DIRECTION, MAX_SPEED_UNITS, RADIUS_UNITS};
use throng_movement::{Terrain, float_line};
use wide::{f32x8, i32x8};

use super::JUMPS;

pub(super) const BATCH_VECTORS: usize = 32;

/// A bit for each row of a batch.
#[derive(Clone, Copy, Default)]
pub(super) struct Rows([u8; BATCH_VECTORS]);

impl Rows {
    #[inline(always)]
    fn set(&mut self, vector: usize, lanes: i32x8) {
        self.0[vector] = lanes.to_bitmask() as u8;
    }

    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for (index, bytes) in self.0.as_chunks().0.iter().enumerate() {
            let mut word = u64::from_le_bytes(*bytes);
            while word != 0 {
                visit(index * 64 + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }
}

/// Up to [`BATCH_VECTORS`] vectors of each column.
pub(super) struct Batch<'a> {
    pub position: [&'a mut [i32x8]; 3],
    pub velocity: [&'a mut [i32x8]; 3],
    pub state: &'a mut [i32x8],
    pub speed: &'a [i32x8],
    pub intent: &'a [i32x8],
    pub terrain: &'a Terrain,
    pub physics: &'a Physics,
}

/// What the phases of a step pass on.
#[derive(Default)]
struct Plan {
    /// Zero for the unusual rows too.
    intent: [i32x8; BATCH_VECTORS],
    /// The room for each body. Until the terrain has been read, a floor just under the feet and the sky.
    ground: [i32x8; BATCH_VECTORS],
    top: [i32x8; BATCH_VECTORS],
    unusual: Rows,
    aloft: Rows,
    /// Those whose wish takes them into other cells, along each axis.
    crossing: [Rows; 2],
}

impl Batch<'_> {
    /// Returns the rows that are left to the scalar step: those that are pushed, are in deep water
    /// or have a gait.
    #[inline(always)]
    pub fn step(mut self) -> Rows {
        let mut plan = Plan::default();
        self.wish(&mut plan);
        self.look::<0>(plan.aloft, &mut plan);
        self.look::<1>(plan.crossing[0], &mut plan);
        self.look::<2>(plan.crossing[1], &mut plan);
        self.advance(&plan);
        plan.unusual
    }

    /// Sets the level velocities as if nothing were in the way.
    #[inline(always)]
    fn wish(&mut self, plan: &mut Plan) {
        let (splat, zero) = (i32x8::splat, i32x8::ZERO);
        let (line, cell_shift) = (splat(float_line(self.physics)), self.terrain.cell_shift());
        for at in 0..self.intent.len().min(BATCH_VECTORS) {
            let (state, z) = (self.state[at], self.position[2][at]);
            let usual = (state >> 8u8).simd_eq(zero) & z.simd_gt(line);
            let intent = usual & self.intent[at];
            let idle = intent.simd_eq(zero);
            let stays_down = state.simd_eq(mode(Mode::GROUNDED)) & !jumps(intent);
            (plan.intent[at], plan.ground[at], plan.top[at]) = (intent, z, splat(Terrain::WALL));
            plan.unusual.set(at, intent.simd_ne(self.intent[at]));
            plan.aloft.set(at, !(stays_down | idle));

            for (axis, wish) in wish(intent, self.speed[at]).into_iter().enumerate() {
                let from = self.position[axis][at];
                plan.crossing[axis].set(at, other_cells(from, from + wish, cell_shift));
                self.velocity[axis][at] = idle.select(self.velocity[axis][at], wish);
            }
        }
    }

    /// Reads the room for each of `rows`, where it is after moving along the first `AXES` axes. If
    /// there is none, it does not move along the last of those.
    #[inline(always)]
    fn look<const AXES: usize>(&mut self, rows: Rows, plan: &mut Plan) {
        let (terrain, step_height) = (self.terrain, self.physics.step_height);
        let [xs, ys, zs] = self.position.each_ref().map(|column| cast_slice::<_, i32>(column));
        let mut velocity = self.velocity.each_mut().map(|column| cast_slice_mut::<_, i32>(column));
        let [grounds, tops] = [&mut plan.ground, &mut plan.top].map(|it| cast_slice_mut(it));
        rows.for_each(|row| {
            let (mut to, z) = ([xs[row], ys[row]], zs[row]);
            let mut from = to;
            for axis in 0..AXES {
                from = to;
                to[axis] = to[axis].wrapping_add(velocity[axis][row]);
            }
            let highest = z.wrapping_add(step_height);
            let gap = terrain.gap(to[0], to[1], highest);
            let is_barred = AXES > 0 && terrain.is_barred(from, to, z);
            let is_open = (gap.ground <= highest) & (z.max(gap.ground) <= gap.top) & !is_barred;
            grounds[row] = select_unpredictable(is_open, gap.ground, grounds[row]);
            tops[row] = select_unpredictable(is_open, gap.top, tops[row]);
            if let Some(column) = velocity[..AXES].last_mut() {
                column[row] = select_unpredictable(is_open, column[row], 0);
            }
        });
    }

    /// Moves each body, and lets it jump, follow the floor or fall.
    #[inline(always)]
    fn advance(&mut self, plan: &Plan) {
        let (splat, physics) = (i32x8::splat, self.physics);
        let line = splat(float_line(physics));
        for at in 0..self.intent.len().min(BATCH_VECTORS) {
            let (idle, jumps) = (plan.intent[at].simd_eq(i32x8::ZERO), jumps(plan.intent[at]));
            for axis in 0..2 {
                self.position[axis][at] += !idle & self.velocity[axis][at];
            }

            let (z, ground, top) = (self.position[2][at], plan.ground[at], plan.top[at]);
            let was_airborne = self.state[at].simd_ne(mode(Mode::GROUNDED));
            let rise = was_airborne.select(self.velocity[2][at], jumps & splat(physics.jump_speed));
            let (flown, rise) = ((z + rise).min(top), !(z + rise).simd_gt(top) & rise);
            let leaves_floor = jumps | (z - ground).simd_gt(splat(physics.step_height));
            let flies = (was_airborne | leaves_floor) & flown.simd_gt(ground);
            let fastest = splat(physics.fall_speed.wrapping_neg());
            let slowed = (rise - splat(physics.gravity)).max(fastest);
            let z = flies.select(flown, ground);
            let sinks = line.simd_gt(z);
            let dry = flies.select(mode(Mode::AIRBORNE), mode(Mode::GROUNDED));

            let store = |column: &mut i32x8, value: i32x8| *column = idle.select(*column, value);
            store(&mut self.position[2][at], z);
            store(&mut self.velocity[2][at], !sinks & flies & slowed);
            store(&mut self.state[at], sinks.select(mode(Mode::SWIMMING), dry));
        }
    }
}

#[inline(always)]
fn mode(mode: Mode) -> i32x8 {
    i32x8::splat(mode.0.into())
}

#[inline(always)]
fn jumps(intent: i32x8) -> i32x8 {
    (intent & i32x8::splat(JUMPS)).simd_eq(i32x8::splat(JUMPS))
}

#[inline(always)]
fn wish(intent: i32x8, speed: i32x8) -> [i32x8; 2] {
    let signed_byte = |shift: i32| f32x8::from_i32x8((intent << shift) >> 24);
    let (east, south) = (signed_byte(24), signed_byte(16));
    let length = (east * east + south * south).sqrt().fast_max(f32x8::splat(FULL_DIRECTION));
    let scale = f32x8::from_i32x8(speed.clamp(i32x8::ZERO, i32x8::splat(MAX_SPEED_UNITS))) / length;
    [(east * scale).fast_trunc_int(), (south * scale).fast_trunc_int()]
}

#[inline(always)]
fn other_cells(from: i32x8, to: i32x8, cell_shift: u8) -> i32x8 {
    let moved = |edge: i32| (from + i32x8::splat(edge)) ^ (to + i32x8::splat(edge));
    ((moved(-RADIUS_UNITS) | moved(RADIUS_UNITS - 1)) >> cell_shift).simd_ne(i32x8::ZERO)
}
