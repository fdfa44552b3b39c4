//! A spatial grid that is rebuilt each tick, with SIMD range queries.
//!
//! Points are sorted by cell, row by row, so the cells that a circle touches in one row are one
//! run of memory. Cells are narrow and tall: few rows to visit, and little waste at their ends.

use bytemuck::{Pod, Zeroable};
use wide::{f32x8, u32x8};

use crate::limits::MAX_GRID_CELLS;

const LANES: usize = 8;
const SMALLEST_CELL_M: [f32; 2] = [8.0, 32.0];

/// For each mask of lanes, the numbers of those lanes.
static HITS_FIRST: [[u8; LANES]; 256] = {
    let (mut table, mut index) = ([[0; LANES]; 256], 0);
    while index < 256 * LANES {
        let (mask, lane) = (index / LANES, index % LANES);
        if mask >> lane & 1 == 1 {
            table[mask][(mask & ((1 << lane) - 1)).count_ones() as usize] = lane as u8;
        }
        index += 1;
    }
    table
};

/// A point within the range of a query.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Hit {
    /// The key that the point was added with.
    pub key: u32,
    /// The square of its distance, in square metres.
    pub distance_squared: f32,
}

/// Finds the points within a distance of a place. Coordinates are in metres.
#[derive(Debug)]
pub struct Grid {
    origin: [f32; 2],
    cells_per_m: [f32; 2],
    counts: [usize; 2],
    /// Where each cell's points start, and one entry for the end.
    starts: Vec<u32>,
    unsorted: Vec<(u32, u32, [f32; 2])>,
    /// These three are padded, so that a vector can be loaded at any point.
    x: Vec<f32>,
    y: Vec<f32>,
    keys: Vec<u32>,
}

impl Grid {
    /// A grid for the area from `min` to `max`. Points outside it are found too, more slowly.
    pub fn new(min: [f32; 2], max: [f32; 2]) -> Self {
        let (origin, cells_per_m, counts, starts, unsorted, x, y, keys) = Default::default();
        let mut grid = Self { origin, cells_per_m, counts, starts, unsorted, x, y, keys };
        grid.cover(min, max);
        grid
    }

    /// Moves the grid to another area, and empties it.
    pub fn cover(&mut self, min: [f32; 2], max: [f32; 2]) {
        let mut cell_m = SMALLEST_CELL_M;
        let counts = loop {
            let counts = [0, 1].map(|axis| ((max[axis] - min[axis]) / cell_m[axis]) as usize + 1);
            if counts[0].saturating_mul(counts[1]) <= MAX_GRID_CELLS {
                break counts;
            }
            cell_m = cell_m.map(|side| side * 2.0);
        };
        (self.origin, self.cells_per_m, self.counts) = (min, cell_m.map(f32::recip), counts);
        self.starts.clear();
        self.starts.resize(counts[0] * counts[1] + 1, 0);
    }

    /// Replaces all points, by a counting sort.
    pub fn rebuild(&mut self, points: impl Iterator<Item = (u32, [f32; 2])>) {
        self.starts.fill(0);
        self.unsorted.clear();
        for (key, point) in points {
            let cell = self.cell(1, point[1]) * self.counts[0] + self.cell(0, point[0]);
            self.starts[cell] += 1;
            self.unsorted.push((cell as u32, key, point));
        }
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }

        let padded = self.unsorted.len() + LANES;
        self.x.resize(padded, 0.0);
        self.y.resize(padded, 0.0);
        self.keys.resize(padded, 0);
        for &(cell, key, [x, y]) in &self.unsorted {
            let start = &mut self.starts[cell as usize];
            *start -= 1;
            let place = *start as usize;
            (self.x[place], self.y[place], self.keys[place]) = (x, y, key);
        }
    }

    /// Writes the points within `radius` of `centre` to `hits`, and returns how many there are.
    /// If they might not all fit, it returns those found until then as an error.
    pub fn query(&self, centre: [f32; 2], radius: f32, hits: &mut [Hit]) -> Result<usize, usize> {
        let [x, y] = centre.map(f32x8::splat);
        let limit = f32x8::splat(radius * radius);
        let mut found = 0;
        for run in self.runs(centre, radius) {
            for at in run.clone().step_by(LANES) {
                let load = |column: &[f32]| f32x8::from_array(*lanes(column, at));
                let (east, south) = (load(&self.x) - x, load(&self.y) - y);
                let distances = east * east + south * south;
                let in_run = (1 << (run.end - at).min(LANES)) - 1;
                let within = distances.simd_le(limit).to_bitmask() & in_run;

                // The hits move to the front lanes, and all lanes are stored, so no branch
                // depends on the data.
                let order = u32x8::from_array(HITS_FIRST[within as usize & 0xff].map(u32::from));
                let keys = u32x8::from_array(*lanes(&self.keys, at)).shuffle(order);
                let distances = distances.to_bits().shuffle(order);
                let pairs = [keys.interleave_low(distances), keys.interleave_high(distances)];
                *hits[found..].first_chunk_mut::<LANES>().ok_or(found)? = bytemuck::cast(pairs);
                found += within.count_ones() as usize;
            }
        }
        Ok(found)
    }

    /// The keys of the points in a square around that circle, and a few more.
    pub fn around(&self, centre: [f32; 2], radius: f32) -> impl Iterator<Item = u32> {
        self.runs(centre, radius).flat_map(|run| self.keys[run].iter().copied())
    }

    /// The same query one point at a time, as a reference for tests and benchmarks.
    #[doc(hidden)]
    pub fn query_scalar(
        &self,
        centre: [f32; 2],
        radius: f32,
        hits: &mut [Hit],
    ) -> Result<usize, usize> {
        let mut found = 0;
        for run in self.runs(centre, radius) {
            let points = self.x[run.clone()].iter().zip(&self.y[run.clone()]);
            for ((x, y), &key) in points.zip(&self.keys[run]) {
                let (east, south) = (x - centre[0], y - centre[1]);
                let distance_squared = east * east + south * south;
                *hits.get_mut(found).ok_or(found)? = Hit { key, distance_squared };
                found += usize::from(distance_squared <= radius * radius);
            }
        }
        Ok(found)
    }

    /// The points of each row that lie in the square around the circle.
    #[inline]
    fn runs(&self, centre: [f32; 2], radius: f32) -> impl Iterator<Item = std::ops::Range<usize>> {
        let span = |axis| {
            (self.cell(axis, centre[axis] - radius), self.cell(axis, centre[axis] + radius) + 1)
        };
        let ((west, east), (north, south)) = (span(0), span(1));
        (north..south).map(move |row| {
            let start = |column| self.starts[row * self.counts[0] + column] as usize;
            start(west)..start(east)
        })
    }

    #[inline]
    fn cell(&self, axis: usize, at: f32) -> usize {
        let cell = ((at - self.origin[axis]) * self.cells_per_m[axis]) as i32;
        cell.clamp(0, self.counts[axis] as i32 - 1) as usize
    }
}

#[inline]
fn lanes<T>(column: &[T], at: usize) -> &[T; LANES] {
    column[at..].first_chunk().expect("the columns are padded")
}
