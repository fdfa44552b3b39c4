//! Lines through space, in exact fractions so that both directions agree.
//!
//! A point stands for the middle of its unit cube, so no line runs along the face of a cell.

use throng_movement::limits::{BARRIER_UNITS, UNITS_PER_FLOOR_STEP};
use throng_movement::{Barrier, Terrain};

/// Whether nothing stops the [`ray`] between two points. It is the same both ways.
pub fn sees(terrain: &Terrain, from: [i32; 3], to: [i32; 3]) -> bool {
    let line = Line::new(from, to);
    line.meets_terrain(terrain).is_none() && line.meets_barriers(terrain).next().is_none()
}

/// The first point, to a unit, at which the line from `from` to `to` meets a blocked cell, a floor,
/// a ceiling or a barrier. Touching a corner counts. A barrier that holds either end does not.
pub fn ray(terrain: &Terrain, from: [i32; 3], to: [i32; 3]) -> Option<[i32; 3]> {
    let line = Line::new(from, to);
    let stops = line.meets_barriers(terrain).chain(line.meets_terrain(terrain));
    stops.reduce(Share::min).map(|share| line.point(share))
}

/// A part of a line's length: `halves` half units out of `whole` units.
#[derive(Clone, Copy)]
struct Share {
    halves: i64,
    whole: i64,
}

impl Share {
    const START: Self = Self { halves: 0, whole: 1 };
    const END: Self = Self { halves: 2, whole: 1 };

    #[inline]
    fn is_before(self, other: Self) -> bool {
        i128::from(self.halves) * i128::from(other.whole)
            < i128::from(other.halves) * i128::from(self.whole)
    }

    #[inline]
    fn min(self, other: Self) -> Self {
        if other.is_before(self) { other } else { self }
    }
}

struct Line {
    from: [i64; 3],
    by: [i64; 3],
}

impl Line {
    fn new(from: [i32; 3], to: [i32; 3]) -> Self {
        let from = from.map(i64::from);
        Self { from, by: [0, 1, 2].map(|axis| i64::from(to[axis]) - from[axis]) }
    }

    /// Where it crosses the plane just below the coordinate `at`. It must move along `axis`.
    #[inline]
    fn crossing(&self, axis: usize, at: i64) -> Share {
        let halves = (2 * (at - self.from[axis]) - 1) * self.by[axis].signum();
        Share { halves, whole: self.by[axis].abs() }
    }

    fn point(&self, share: Share) -> [i32; 3] {
        let [halves, whole] = [share.halves, share.whole].map(i128::from);
        [0, 1, 2].map(|axis| {
            let gone = (whole + i128::from(self.by[axis]) * halves).div_euclid(2 * whole);
            (self.from[axis] + gone as i64) as i32
        })
    }

    /// `share` is the end or the edge of a cell on the map, so the product fits.
    #[inline]
    fn height(&self, share: Share) -> i64 {
        self.from[2] + (share.whole + self.by[2] * share.halves).div_euclid(2 * share.whole)
    }

    /// Goes from cell to cell. Those off the map are blocked, which bounds the work.
    fn meets_terrain(&self, terrain: &Terrain) -> Option<Share> {
        let shift = terrain.cell_shift();
        let mut cell = [0, 1].map(|axis| (self.from[axis] >> shift) as i32);
        let last = [0, 1].map(|axis| ((self.from[axis] + self.by[axis]) >> shift) as i32);
        let (mut entry, mut height) = (Share::START, self.from[2]);
        loop {
            let Some([floor, ceiling]) = air(terrain, cell, height) else { return Some(entry) };
            let exits = [0, 1].map(|axis| {
                let edge = i64::from(cell[axis] + i32::from(self.by[axis] > 0)) << shift;
                if cell[axis] == last[axis] { Share::END } else { self.crossing(axis, edge) }
            });
            entry = exits[0].min(exits[1]);
            height = self.height(entry);
            if !(floor..ceiling).contains(&height) {
                return Some(self.crossing(2, if height < floor { floor } else { ceiling }));
            }
            if cell == last {
                return None;
            }
            let steps = [0, 1].map(|axis| {
                if entry.is_before(exits[axis]) { 0 } else { self.by[axis].signum() as i32 }
            });
            let next = [cell[0] + steps[0], cell[1] + steps[1]];
            let grazed = [[next[0], cell[1]], [cell[0], next[1]]];
            if !steps.contains(&0)
                && grazed.iter().any(|&cell| air(terrain, cell, height).is_none())
            {
                return Some(entry);
            }
            cell = next;
        }
    }

    fn meets_barriers(&self, terrain: &Terrain) -> impl Iterator<Item = Share> {
        terrain.barriers().iter().filter_map(|barrier| self.meets(barrier, terrain.cell_shift()))
    }

    fn meets(&self, barrier: &Barrier, shift: u8) -> Option<Share> {
        let corner = |[x, y]: [i32; 2], rise: i32| {
            [
                i64::from(x) << shift,
                i64::from(y) << shift,
                i64::from(barrier.floor) + i64::from(rise),
            ]
        };
        let (min, max) = (corner(barrier.min, 0), corner(barrier.max, BARRIER_UNITS));
        let to = [0, 1, 2].map(|axis| self.from[axis] + self.by[axis]);
        let misses = |axis: usize| {
            self.from[axis].max(to[axis]) < min[axis]
                || self.from[axis].min(to[axis]) >= max[axis]
                || min[axis] >= max[axis]
        };
        let holds =
            |point: [i64; 3]| (0..3).all(|axis| (min[axis]..max[axis]).contains(&point[axis]));
        if (0..3).any(misses) || holds(self.from) || holds(to) {
            return None;
        }
        let (mut entry, mut exit) = (Share::START, Share::END);
        for axis in (0..3).filter(|&axis| self.by[axis] != 0) {
            let faces = if self.by[axis] > 0 { [min, max] } else { [max, min] };
            let [near, far] = faces.map(|face| self.crossing(axis, face[axis]));
            (entry, exit) = (if entry.is_before(near) { near } else { entry }, exit.min(far));
        }
        (!exit.is_before(entry)).then_some(entry)
    }
}

/// The floor below a height in a cell and the ceiling above it, unless the height is in the solid.
#[inline]
fn air(terrain: &Terrain, cell: [i32; 2], height: i64) -> Option<[i64; 2]> {
    let units = |height: i16| match height {
        Terrain::BLOCKED => i64::MAX,
        height => i64::from(height) * i64::from(UNITS_PER_FLOOR_STEP),
    };
    let mut gaps = terrain.floors(cell).map(|gap| gap.map(units));
    gaps.find(|&[floor, ceiling]| (floor..ceiling).contains(&height))
}
