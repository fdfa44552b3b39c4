//! Every body of a zone, in columns.

mod batch;

use bytemuck::{cast_slice, cast_slice_mut};
use throng_codec::{Body, Gait, Input, Mode, Physics};
use throng_movement::Terrain;
use wide::i32x8;

use self::batch::{BATCH_VECTORS, Batch};

const LANES: usize = 8;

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
        let vectors = self.len.div_ceil(LANES);
        for first in (from_row / LANES..vectors).step_by(BATCH_VECTORS) {
            let part = || first..vectors.min(first + BATCH_VECTORS);
            let batch = Batch {
                position: self.position.each_mut().map(|column| &mut column.0[part()]),
                velocity: self.velocity.each_mut().map(|column| &mut column.0[part()]),
                state: &mut self.state.0[part()],
                speed: &self.speed.0[part()],
                intent: &self.intent.0[part()],
                terrain,
                physics,
            };
            batch.step().for_each(|row| self.step_row(first * LANES + row, terrain, physics));
        }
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
