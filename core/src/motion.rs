//! Every body of a shard, in columns, and the movement step for eight of them at a time.
//!
//! The step mirrors [`throng_movement::step`] line by line, and gives the same bits.

use bytemuck::{cast_slice, cast_slice_mut};
use throng_codec::{Body, Input, Mode, Physics};
use throng_movement::Terrain;
use throng_movement::limits::{FULL_DIRECTION, MAX_SPEED_UNITS, RADIUS_UNITS};
use wide::{f32x8, i32x8};

const LANES: usize = 8;

// An intent holds the direction in its two low bytes. Zero means that the body sits the tick out.
const JUMPS: i32 = 1 << 16;
const ACTIVE: i32 = 1 << 17;

/// One number for each body, padded to whole vectors.
#[derive(Clone, Debug, Default)]
struct Column(Vec<i32x8>);

impl Column {
    #[inline]
    fn rows(&self) -> &[i32] {
        cast_slice(&self.0)
    }

    #[inline]
    fn rows_mut(&mut self) -> &mut [i32] {
        cast_slice_mut(&mut self.0)
    }
}

/// Bodies and what each intends to do, addressed by row.
#[derive(Clone, Debug, Default)]
pub struct Motion {
    len: usize,
    position: [Column; 3],
    velocity: [Column; 3],
    mode: Column,
    speed: Column,
    intent: Column,
}

impl Motion {
    /// Makes room for `rows` more.
    pub(crate) fn reserve(&mut self, rows: usize) {
        self.columns().for_each(|column| column.0.reserve(rows / LANES));
    }

    /// Appends a body that intends nothing.
    pub fn push(&mut self, body: &Body) {
        if self.len == self.intent.rows().len() {
            self.columns().for_each(|column| column.0.push(i32x8::ZERO));
        }
        self.len += 1;
        self.set_body(self.len - 1, body);
    }

    /// Removes a row by moving the last one into it.
    pub fn swap_remove(&mut self, row: usize) {
        self.len -= 1;
        let last = self.len;
        for rows in self.columns().map(Column::rows_mut) {
            rows[row] = rows[last];
            rows[last] = 0;
        }
    }

    /// The east and the south coordinate of every row.
    #[inline]
    pub fn positions(&self) -> [&[i32]; 2] {
        [0, 1].map(|axis| &self.position[axis].rows()[..self.len])
    }

    /// The body in `row`.
    #[inline]
    pub fn body(&self, row: usize) -> Body {
        let read = |column: &Column| column.rows()[row];
        let mode = Mode(read(&self.mode) as u8);
        Body::new(
            self.position.each_ref().map(read),
            self.velocity.each_ref().map(read),
            mode,
            read(&self.speed),
        )
    }

    /// Replaces the body in `row`.
    #[inline]
    pub fn set_body(&mut self, row: usize, body: &Body) {
        for axis in 0..3 {
            self.position[axis].rows_mut()[row] = body.position[axis];
            self.velocity[axis].rows_mut()[row] = body.velocity[axis];
        }
        self.mode.rows_mut()[row] = body.mode.0.into();
        self.speed.rows_mut()[row] = body.speed;
    }

    /// Sets what `row` does in every step from now on. With `None` it is not stepped at all.
    #[inline]
    pub fn set_intent(&mut self, row: usize, input: Option<&Input>) {
        self.intent.rows_mut()[row] = input.map_or(0, |input| {
            let [east, south] = input.direction.map(i8::cast_unsigned);
            let jumps = if input.buttons & Input::JUMP != 0 { JUMPS } else { 0 };
            i32::from_le_bytes([east, south, 0, 0]) | jumps | ACTIVE
        });
    }

    /// Moves every body that has an intent by one tick.
    pub fn step(&mut self, terrain: &Terrain, physics: &Physics) {
        let vectors = self.len.div_ceil(LANES);
        let [x, y, z] = self.position.each_mut().map(|column| &mut column.0[..vectors]);
        let [east, south, rise] = self.velocity.each_mut().map(|column| &mut column.0[..vectors]);
        let mode = &mut self.mode.0[..vectors];
        let (speed, intent) = (&self.speed.0[..vectors], &self.intent.0[..vectors]);
        for at in 0..vectors {
            let bodies = Bodies {
                position: [&mut x[at], &mut y[at], &mut z[at]],
                velocity: [&mut east[at], &mut south[at], &mut rise[at]],
                mode: &mut mode[at],
            };
            bodies.step(intent[at], speed[at], terrain, physics);
        }
    }

    fn columns(&mut self) -> impl Iterator<Item = &mut Column> {
        let scalars = [&mut self.mode, &mut self.speed, &mut self.intent];
        self.position.iter_mut().chain(&mut self.velocity).chain(scalars)
    }
}

/// Eight rows.
struct Bodies<'a> {
    position: [&'a mut i32x8; 3],
    velocity: [&'a mut i32x8; 3],
    mode: &'a mut i32x8,
}

impl Bodies<'_> {
    #[inline(always)]
    fn step(self, intent: i32x8, speed: i32x8, terrain: &Terrain, physics: &Physics) {
        let (splat, zero) = (i32x8::splat, i32x8::ZERO);
        let active = intent.simd_ne(zero);
        let store = |column: &mut i32x8, value: i32x8| *column = active.select(value, *column);

        let (mut at, z) = ([*self.position[0], *self.position[1]], *self.position[2]);
        let was_airborne = self.mode.simd_ne(splat(Mode::GROUNDED.0.into()));
        let highest = z + splat(physics.step_height);
        let jumps = (intent & splat(JUMPS)).simd_ne(zero);
        let shut = |[ground, top]: [i32x8; 2]| ground.simd_gt(highest) | z.max(ground).simd_gt(top);
        let level = [z, splat(Terrain::WALL)];
        let here = gaps_where((was_airborne | jumps) & active, at, highest, level, terrain);
        let mut gap = [0, 1].map(|end| shut(here).select(level[end], here[end]));

        for (axis, wish) in wish(intent, speed).into_iter().enumerate() {
            let mut to = at;
            to[axis] += wish;
            let crosses = other_cells(at[axis], to[axis], terrain.cell_shift());
            let reached = gaps_where(crosses, to, highest, gap, terrain);
            let blocked = crosses & shut(reached);
            at[axis] = blocked.select(at[axis], to[axis]);
            gap = [0, 1].map(|end| blocked.select(gap[end], reached[end]));
            // An idle row wishes to stay where it is, so its position needs no mask.
            *self.position[axis] = at[axis];
            store(self.velocity[axis], !blocked & wish);
        }

        let [ground, top] = gap;
        let rise = was_airborne.select(*self.velocity[2], jumps & splat(physics.jump_speed));
        let (flown, rise) = ((z + rise).min(top), !(z + rise).simd_gt(top) & rise);
        let leaves_floor = jumps | (z - ground).simd_gt(splat(physics.step_height));
        let flies = (was_airborne | leaves_floor) & flown.simd_gt(ground);
        let slowed = (rise - splat(physics.gravity)).max(splat(physics.fall_speed.wrapping_neg()));
        store(self.position[2], flies.select(flown, ground));
        store(self.velocity[2], flies & slowed);
        store(
            self.mode,
            flies.select(splat(Mode::AIRBORNE.0.into()), splat(Mode::GROUNDED.0.into())),
        );
    }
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

/// Gathers the ground and the top for the lanes in `mask`, which are few. The others keep `gaps`.
#[inline(always)]
fn gaps_where(
    mask: i32x8,
    [x, y]: [i32x8; 2],
    highest: i32x8,
    mut gaps: [i32x8; 2],
    terrain: &Terrain,
) -> [i32x8; 2] {
    const LANE_NUMBERS: i32x8 = i32x8::from_array([0, 1, 2, 3, 4, 5, 6, 7]);
    let mut lanes = mask.to_bitmask();
    while lanes != 0 {
        let lane = lanes.trailing_zeros() as usize % LANES;
        let gap = terrain.gap(x.as_array()[lane], y.as_array()[lane], highest.as_array()[lane]);
        let only = LANE_NUMBERS.simd_eq(i32x8::splat(lane as i32));
        gaps[0] = only.select(i32x8::splat(gap.ground), gaps[0]);
        gaps[1] = only.select(i32x8::splat(gap.top), gaps[1]);
        lanes &= lanes - 1;
    }
    gaps
}
