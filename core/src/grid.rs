//! A spatial grid that is rebuilt each tick, with SIMD range queries.
//!
//! Points are sorted by cell, row by row, so the cells that a circle touches in one row are one
//! run of memory. Cells are narrow and tall: few rows to visit, and little waste at their ends.

use wide::{f32x8, u32x8};

use crate::limits::MAX_GRID_CELLS;

const LANES: usize = 8;
const SMALLEST_CELL_M: [f32; 2] = [8.0, 32.0];

/// For each mask of lanes, the numbers of those lanes.
static HITS_FIRST: [[u32; LANES]; 256] = {
    let (mut table, mut index) = ([[0; LANES]; 256], 0);
    while index < 256 * LANES {
        let (mask, lane) = (index / LANES, index % LANES);
        if mask >> lane & 1 == 1 {
            table[mask][(mask & ((1 << lane) - 1)).count_ones() as usize] = lane as u32;
        }
        index += 1;
    }
    table
};

/// A point within the range of a query.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hit {
    /// The key that the point was added with.
    pub key: u32,
    /// The square of its distance, in square metres.
    pub distance_squared: f32,
}

/// Room for what a query finds, in columns.
#[derive(Debug)]
pub struct Hits {
    len: usize,
    keys: Box<[u32]>,
    distances_squared: Box<[f32]>,
}

impl Hits {
    /// It holds `room` hits, or up to eight fewer.
    pub fn with_room(room: usize) -> Self {
        Self { len: 0, keys: vec![0; room].into(), distances_squared: vec![0.0; room].into() }
    }

    /// Those of the last query.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Hit> {
        let pairs = self.keys[..self.len].iter().zip(&self.distances_squared[..self.len]);
        pairs.map(|(&key, &distance_squared)| Hit { key, distance_squared })
    }

    #[inline]
    fn columns(&mut self) -> (&mut usize, &mut [u32], &mut [f32]) {
        let room = self.keys.len();
        (&mut self.len, &mut self.keys, &mut self.distances_squared[..room])
    }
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

    /// Replaces `hits` by the points within `radius` of `centre`. Says whether there was room for all.
    pub fn query(&self, centre: [f32; 2], radius: f32, hits: &mut Hits) -> bool {
        let ([x, y], limit) = (centre.map(f32x8::splat), f32x8::splat(radius * radius));
        let ((len, keys, distances), mut found) = (hits.columns(), 0);
        let has_room = self.runs(centre, radius).all(|run| {
            let padded = run.start..run.start + run.len().next_multiple_of(LANES);
            let [xs, ys] = [&self.x, &self.y].map(|column| column[padded.clone()].as_chunks().0);
            let mut left = run.len();
            xs.iter().zip(ys).zip(self.keys[padded].as_chunks().0).all(|((xs, ys), own_keys)| {
                let (east, south) = (f32x8::from_array(*xs) - x, f32x8::from_array(*ys) - y);
                let squares = east * east + south * south;
                let within = squares.simd_le(limit).to_bitmask() & ((1 << left.min(LANES)) - 1);
                if found + LANES > keys.len() {
                    return false;
                }
                // The hits move to the front lanes, and all lanes are stored, so no branch
                // depends on the data.
                let order = u32x8::from_array(HITS_FIRST[within as usize & 0xff]);
                keys[found..found + LANES]
                    .copy_from_slice(u32x8::from_array(*own_keys).shuffle(order).as_array());
                distances[found..found + LANES].copy_from_slice(squares.shuffle(order).as_array());
                (found, left) = (found + within.count_ones() as usize, left.wrapping_sub(LANES));
                true
            })
        });
        *len = found;
        has_room
    }

    /// The keys of the points in a square around that circle, and a few more.
    pub fn around(&self, centre: [f32; 2], radius: f32) -> impl Iterator<Item = u32> {
        self.runs(centre, radius).flat_map(|run| self.keys[run].iter().copied())
    }

    /// The same query one point at a time, as a reference for tests and benchmarks.
    #[doc(hidden)]
    pub fn query_scalar(&self, centre: [f32; 2], radius: f32, hits: &mut Hits) -> bool {
        let ((len, keys, distances), mut found) = (hits.columns(), 0);
        let has_room = self.runs(centre, radius).all(|run| {
            let points = self.x[run.clone()].iter().zip(&self.y[run.clone()]);
            points.zip(&self.keys[run]).all(|((x, y), &key)| {
                let (east, south) = (x - centre[0], y - centre[1]);
                if found >= keys.len() {
                    return false;
                }
                (keys[found], distances[found]) = (key, east * east + south * south);
                found += usize::from(distances[found] <= radius * radius);
                true
            })
        });
        *len = found;
        has_room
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
