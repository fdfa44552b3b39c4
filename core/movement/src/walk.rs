//! The level part of a step: where a body wants to go, and how far it gets.

use throng_codec::{Body, Physics};

use crate::limits::{FULL_DIRECTION, MAX_SPEED_UNITS, RADIUS_UNITS};
use crate::{Gap, Terrain};

/// A body that moves at one height.
pub(crate) struct Walk<'a> {
    pub at: [i32; 2],
    /// The room at `at`. Until the terrain has been read, a floor just under the feet and the sky.
    pub gap: Gap,
    z: i32,
    /// The highest floor that it can step onto.
    highest: i32,
    terrain: &'a Terrain,
}

impl<'a> Walk<'a> {
    #[inline]
    pub fn new([x, y, z]: [i32; 3], terrain: &'a Terrain, physics: &Physics) -> Self {
        let gap = Gap { ground: z, top: Terrain::WALL };
        Self { at: [x, y], gap, z, highest: z.wrapping_add(physics.step_height), terrain }
    }

    /// Reads the room where the body is. One that was put inside a wall stays at its height.
    #[inline]
    pub fn look_around(&mut self) {
        self.gap = self.open_gap(self.at).unwrap_or(self.gap);
    }

    /// Moves by all of `distance`, which is at most [`MAX_SPEED_UNITS`], or not at all. Says which.
    #[inline]
    pub fn advance(&mut self, axis: usize, distance: i32) -> bool {
        let mut to = self.at;
        to[axis] = to[axis].wrapping_add(distance);
        if !same_cells(self.at[axis], to[axis], self.terrain.cell_shift()) {
            match self.open_gap(to) {
                Some(gap) if !self.terrain.is_barred(self.at, to, self.z) => self.gap = gap,
                _ => return false,
            }
        }
        self.at = to;
        true
    }

    #[inline]
    fn open_gap(&self, [x, y]: [i32; 2]) -> Option<Gap> {
        Some(self.terrain.gap(x, y, self.highest))
            .filter(|gap| gap.ground <= self.highest && self.z.max(gap.ground) <= gap.top)
    }
}

/// The walk that `direction` asks for. No direction is faster than `pace`.
#[inline]
pub(crate) fn wish(direction: [i8; 2], pace: i32) -> [i32; 2] {
    let [east, south] = direction.map(f32::from);
    let length = (east * east + south * south).sqrt().max(FULL_DIRECTION);
    let scale = pace as f32 / length;
    [(east * scale) as i32, (south * scale) as i32]
}

/// Uses up one tick of the body's push, if it has one. One that is too fast keeps its direction.
#[inline]
pub(crate) fn take_push(body: &mut Body) -> Option<[i32; 2]> {
    body.push_ticks = body.push_ticks.checked_sub(1)?;
    let (push, most) = (body.push.map(i64::from), i64::from(MAX_SPEED_UNITS));
    if body.push_ticks == 0 {
        // Or every later snapshot would carry it.
        body.push = [0; 2];
    }
    let longest = push[0].abs().max(push[1].abs()).max(most);
    Some(push.map(|part| (part * most / longest) as i32))
}

/// Whether a body covers the same cells of one axis at both places. Mostly it does, and then the
/// terrain need not be read.
#[inline]
fn same_cells(from: i32, to: i32, cell_shift: u8) -> bool {
    let moved = |edge: i32| from.wrapping_add(edge) ^ to.wrapping_add(edge);
    (moved(-RADIUS_UNITS) | moved(RADIUS_UNITS - 1)) >> cell_shift == 0
}
