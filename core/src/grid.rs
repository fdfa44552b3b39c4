//! A spatial grid that is rebuilt each tick, with SIMD range queries.
//!
//! Points are sorted by cell, row by row, so the cells that a circle touches in one row are one
//! run of memory. Cells are narrow and tall: few rows to visit, and little waste at their ends.

use std::ops::Range;

use wide::{f32x8, u32x8};

use crate::limits::MAX_GRID_CELLS;

const LANES: usize = 8;
const SMALLEST_CELL_M: [f32; 2] = [8.0, 32.0];

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Order([u32; LANES]);

/// For each mask of lanes, the numbers of those lanes.
static HITS_FIRST: [Order; 256] = {
    let (mut table, mut index) = ([Order([0; LANES]); 256], 0);
    while index < 256 * LANES {
        let (mask, lane) = (index / LANES, index % LANES);
        if mask >> lane & 1 == 1 {
            table[mask].0[(mask & ((1 << lane) - 1)).count_ones() as usize] = lane as u32;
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

/// Eight points, in columns.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Block {
    x: [f32; LANES],
    y: [f32; LANES],
    keys: [u32; LANES],
}

impl Block {
    /// No circle holds these.
    const VACANT: Self = Self { x: [f32::NAN; LANES], y: [f32::NAN; LANES], keys: [0; LANES] };
}

/// Finds the points within a distance of a place. Coordinates are in metres.
#[derive(Debug)]
pub struct Grid {
    origin: [f32; 2],
    cells_per_m: [f32; 2],
    counts: [usize; 2],
    /// Where each cell's points start. Each row has one more entry, for its end.
    starts: Vec<u32>,
    unsorted: Vec<(u32, u32, [f32; 2])>,
    /// Each row has blocks of its own, so a query can read whole ones and finds nothing twice.
    blocks: Vec<Block>,
}

impl Grid {
    /// A grid for the area from `min` to `max`. Points outside it are found too, more slowly.
    pub fn new(min: [f32; 2], max: [f32; 2]) -> Self {
        let (origin, cells_per_m, counts, starts, unsorted, blocks) = Default::default();
        let mut grid = Self { origin, cells_per_m, counts, starts, unsorted, blocks };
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
        self.starts.resize((counts[0] + 1) * counts[1], 0);
    }

    /// Replaces all points, by a counting sort.
    pub fn rebuild(&mut self, points: impl Iterator<Item = (u32, [f32; 2])>) {
        self.starts.fill(0);
        self.unsorted.clear();
        for (key, [x, y]) in points {
            let cell = self.cell(1, y) * (self.counts[0] + 1) + self.cell(0, x);
            self.starts[cell] += 1;
            self.unsorted.push((cell as u32, key, [x, y]));
        }
        let mut end = 0;
        for row in self.starts.chunks_exact_mut(self.counts[0] + 1) {
            for start in row {
                end += *start;
                *start = end;
            }
            end = end.next_multiple_of(LANES as u32);
        }

        self.blocks.clear();
        // That is enough however these points move.
        self.blocks.reserve(self.unsorted.capacity() / LANES + self.counts[1]);
        self.blocks.resize(end as usize / LANES, Block::VACANT);
        for &(cell, key, [x, y]) in &self.unsorted {
            let start = &mut self.starts[cell as usize];
            *start -= 1;
            let (block, lane) =
                (&mut self.blocks[*start as usize / LANES], *start as usize % LANES);
            (block.x[lane], block.y[lane], block.keys[lane]) = (x, y, key);
        }
    }

    /// Replaces `hits` by the points within `radius` of `centre`. Says whether there was room for all.
    pub fn query(&self, centre: [f32; 2], radius: f32, hits: &mut Hits) -> bool {
        let ([x, y], limit) = (centre.map(f32x8::splat), f32x8::splat(radius * radius));
        let ((len, keys, distances), mut found) = (hits.columns(), 0u32);
        let has_room = self.runs(centre, radius).all(|run| {
            self.blocks[run.start / LANES..run.end.div_ceil(LANES)].iter().all(|block| {
                let (east, south) =
                    (f32x8::from_array(block.x) - x, f32x8::from_array(block.y) - y);
                let squares = east * east + south * south;
                let within = squares.simd_le(limit).to_bitmask();
                let places = found as usize..found as usize + LANES;
                if places.end > keys.len() {
                    return false;
                }
                // The hits move to the front lanes, and all lanes are stored, so no branch
                // depends on the data.
                let order = u32x8::from_array(HITS_FIRST[within as usize & 0xff].0);
                keys[places.clone()]
                    .copy_from_slice(u32x8::from_array(block.keys).shuffle(order).as_array());
                distances[places].copy_from_slice(squares.shuffle(order).as_array());
                found += within.count_ones();
                true
            })
        });
        *len = found as usize;
        has_room
    }

    /// The keys of the points in a square around that circle, and a few more.
    pub fn around(&self, centre: [f32; 2], radius: f32) -> impl Iterator<Item = u32> {
        self.runs(centre, radius).flatten().map(|at| self.blocks[at / LANES].keys[at % LANES])
    }

    /// The points of each row that lie in the square around the circle.
    #[inline]
    fn runs(&self, centre: [f32; 2], radius: f32) -> impl Iterator<Item = Range<usize>> {
        let span = |axis| {
            (self.cell(axis, centre[axis] - radius), self.cell(axis, centre[axis] + radius) + 1)
        };
        let ((west, east), (north, south)) = (span(0), span(1));
        (north..south).map(move |row| {
            let start = |column| self.starts[row * (self.counts[0] + 1) + column] as usize;
            start(west)..start(east)
        })
    }

    #[inline]
    fn cell(&self, axis: usize, at: f32) -> usize {
        let cell = ((at - self.origin[axis]) * self.cells_per_m[axis]) as i32;
        cell.clamp(0, self.counts[axis] as i32 - 1) as usize
    }
}
