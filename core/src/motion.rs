//! Every body of a shard, in columns, and the movement step for eight of them at a time.
//!
//! The step mirrors what [`throng_movement::step`] does to a body that walks, jumps or falls, and
//! gives the same bits. The few that are pushed, are in deep water or have a gait are handed to it.

use bytemuck::{cast_slice, cast_slice_mut};
use throng_codec::{Body, Gait, Input, Mode, Physics};
use throng_movement::limits::{FULL_DIRECTION, MAX_SPEED_UNITS, RADIUS_UNITS};
use throng_movement::{Terrain, float_line};
use wide::{f32x8, i32x8};

const LANES: usize = 8;
const LANE_NUMBERS: i32x8 = i32x8::from_array([0, 1, 2, 3, 4, 5, 6, 7]);

// An intent holds the direction in its two low bytes, and the buttons that move a body in the
// third. Zero means that the body sits the tick out.
const BUTTONS: u16 = Input::JUMP | Input::DIVE;
const JUMPS: i32 = (Input::JUMP as i32) << 16;
const ACTIVE: i32 = 1 << 24;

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
    /// From the low byte up: the mode, the gait and the push's ticks. In one word, they tell the
    /// step which rows are unusual without a further column to read.
    state: Column,
    speed: Column,
    push: [Column; 2],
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

    /// Exchanges two rows, with their intents.
    pub fn swap(&mut self, a: usize, b: usize) {
        let len = self.len;
        self.columns().for_each(|column| column.rows_mut()[..len].swap(a, b));
    }

    /// The east and the south coordinate of every row.
    #[inline]
    pub fn positions(&self) -> [&[i32]; 2] {
        [0, 1].map(|axis| &self.position[axis].rows()[..self.len])
    }

    /// The body in `row`.
    #[inline(always)]
    pub fn body(&self, row: usize) -> Body {
        let read = |column: &Column| column.rows()[row];
        let state = read(&self.state);
        let mut body = Body::new(
            self.position.each_ref().map(read),
            self.velocity.each_ref().map(read),
            Mode(state as u8),
            read(&self.speed),
        );
        (body.gait, body.push_ticks) = (Gait((state >> 8) as u8), (state >> 16) as u16);
        body.push = self.push.each_ref().map(read);
        body
    }

    /// Replaces the body in `row`.
    #[inline]
    pub fn set_body(&mut self, row: usize, body: &Body) {
        for axis in 0..3 {
            self.position[axis].rows_mut()[row] = body.position[axis];
            self.velocity[axis].rows_mut()[row] = body.velocity[axis];
        }
        for axis in 0..2 {
            self.push[axis].rows_mut()[row] = body.push[axis];
        }
        let [low, high] = body.push_ticks.to_le_bytes();
        self.state.rows_mut()[row] = i32::from_le_bytes([body.mode.0, body.gait.0, low, high]);
        self.speed.rows_mut()[row] = body.speed;
    }

    /// Sets what `row` does in every step from now on. With `None` it is not stepped at all.
    #[inline]
    pub fn set_intent(&mut self, row: usize, input: Option<&Input>) {
        self.intent.rows_mut()[row] = input.map_or(0, |input| {
            let [east, south] = input.direction.map(i8::cast_unsigned);
            i32::from_le_bytes([east, south, (input.buttons & BUTTONS) as u8, 0]) | ACTIVE
        });
    }

    /// Moves every body that has an intent by one tick. The rows below `from_row` must have none:
    /// whole vectors of them are skipped.
    pub fn step(&mut self, from_row: usize, terrain: &Terrain, physics: &Physics) {
        let mut next = from_row / LANES;
        while let Some((vector, left)) = self.step_vectors(next, terrain, physics) {
            lanes(left).for_each(|lane| self.step_row(vector * LANES + lane, terrain, physics));
            next = vector + 1;
        }
    }

    /// Steps the vectors from `first` on, until one leaves lanes to the scalar step. Returns that
    /// one and those lanes.
    fn step_vectors(
        &mut self,
        first: usize,
        terrain: &Terrain,
        physics: &Physics,
    ) -> Option<(usize, u32)> {
        let vectors = self.len.div_ceil(LANES);
        let [x, y, z] = self.position.each_mut().map(|column| &mut column.0[..vectors]);
        let [east, south, rise] = self.velocity.each_mut().map(|column| &mut column.0[..vectors]);
        let state = &mut self.state.0[..vectors];
        let (speed, intent) = (&self.speed.0[..vectors], &self.intent.0[..vectors]);
        for at in first..vectors {
            let bodies = Bodies {
                position: [&mut x[at], &mut y[at], &mut z[at]],
                velocity: [&mut east[at], &mut south[at], &mut rise[at]],
                state: &mut state[at],
            };
            let left = bodies.step(intent[at], speed[at], terrain, physics);
            if left != 0 {
                return Some((at, left));
            }
        }
        None
    }

    #[inline(never)]
    fn step_row(&mut self, row: usize, terrain: &Terrain, physics: &Physics) {
        let [east, south, buttons, _] = self.intent.rows()[row].to_le_bytes();
        let (mut body, mut input) = (self.body(row), Input::default());
        (input.direction, input.buttons) = ([east, south].map(u8::cast_signed), buttons.into());
        throng_movement::step(&mut body, &input, terrain, physics);
        self.set_body(row, &body);
    }

    fn columns(&mut self) -> impl Iterator<Item = &mut Column> {
        let scalars = [&mut self.state, &mut self.speed, &mut self.intent];
        self.position.iter_mut().chain(&mut self.velocity).chain(&mut self.push).chain(scalars)
    }
}

/// Eight rows.
struct Bodies<'a> {
    position: [&'a mut i32x8; 3],
    velocity: [&'a mut i32x8; 3],
    state: &'a mut i32x8,
}

impl Bodies<'_> {
    /// Returns a bit for each lane that has an intent and is left to the scalar step.
    #[inline(always)]
    fn step(self, intent: i32x8, speed: i32x8, terrain: &Terrain, physics: &Physics) -> u32 {
        let (splat, zero) = (i32x8::splat, i32x8::ZERO);
        let line = splat(float_line(physics));
        let usual = (*self.state >> 8u8).simd_eq(zero) & self.position[2].simd_gt(line);
        let (left, intent) = ((!usual & intent).simd_ne(zero).to_bitmask(), usual & intent);
        let active = intent.simd_ne(zero);
        let mode = |mode: Mode| splat(mode.0.into());
        let store = |column: &mut i32x8, value: i32x8| *column = active.select(value, *column);

        let (mut at, z) = ([*self.position[0], *self.position[1]], *self.position[2]);
        let was_airborne = self.state.simd_ne(mode(Mode::GROUNDED));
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
            let mut blocked = crosses & shut(reached);
            if !terrain.barriers().is_empty() {
                blocked |= barred_where(crosses, at, to, z, terrain);
            }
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
        let z = flies.select(flown, ground);
        let sinks = line.simd_gt(z);
        let dry = flies.select(mode(Mode::AIRBORNE), mode(Mode::GROUNDED));
        store(self.position[2], z);
        store(self.velocity[2], !sinks & flies & slowed);
        store(self.state, sinks.select(mode(Mode::SWIMMING), dry));
        left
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
    for lane in lanes(mask.to_bitmask()) {
        let gap = terrain.gap(x.as_array()[lane], y.as_array()[lane], highest.as_array()[lane]);
        let only = LANE_NUMBERS.simd_eq(i32x8::splat(lane as i32));
        gaps[0] = only.select(i32x8::splat(gap.ground), gaps[0]);
        gaps[1] = only.select(i32x8::splat(gap.top), gaps[1]);
    }
    gaps
}

/// The lanes in `mask` that a barrier stops. It is out of line, to cost nothing where there are none.
#[inline(never)]
fn barred_where(
    mask: i32x8,
    from: [i32x8; 2],
    to: [i32x8; 2],
    z: i32x8,
    terrain: &Terrain,
) -> i32x8 {
    let mut barred = [0; LANES];
    for lane in lanes(mask.to_bitmask()) {
        let read = |column: i32x8| column.as_array()[lane];
        barred[lane] = -i32::from(terrain.is_barred(from.map(read), to.map(read), read(z)));
    }
    i32x8::from_array(barred)
}

#[inline(always)]
fn lanes(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
