//! The peer of the SIMD range query: the same cells, read one point at a time and without a branch
//! on the data.

use throng_core::Hit;

const CELL_M: [f32; 2] = [8.0, 32.0];

pub struct ScalarGrid {
    counts: [usize; 2],
    starts: Vec<u32>,
    points: Vec<(u32, [f32; 2])>,
}

impl ScalarGrid {
    pub fn new(side_m: f32, points: &[[f32; 2]]) -> Self {
        let counts = CELL_M.map(|cell_m| (side_m / cell_m) as usize + 1);
        let mut grid = Self { counts, starts: Vec::new(), points: Vec::new() };
        let mut points: Vec<_> = (0..).zip(points.iter().copied()).collect();
        let cell = |&(_, [x, y]): &(u32, [f32; 2])| grid.cell(1, y) * counts[0] + grid.cell(0, x);
        points.sort_by_key(cell);
        let start = |index| points.partition_point(|point| cell(point) < index) as u32;
        grid.starts = (0..=counts[0] * counts[1]).map(start).collect();
        grid.points = points;
        grid
    }

    /// Returns how many it has found. `hits` must have room for all points.
    pub fn query(&self, centre: [f32; 2], radius: f32, hits: &mut [Hit]) -> usize {
        let span = |axis| [-radius, radius].map(|by| self.cell(axis, centre[axis] + by));
        let ([west, east], [north, south], mut found) = (span(0), span(1), 0);
        for row in north..south + 1 {
            let start = |column| self.starts[row * self.counts[0] + column] as usize;
            for &(key, [x, y]) in &self.points[start(west)..start(east + 1)] {
                let (east, south) = (x - centre[0], y - centre[1]);
                let distance_squared = east * east + south * south;
                hits[found] = Hit { key, distance_squared };
                found += usize::from(distance_squared <= radius * radius);
            }
        }
        found
    }

    fn cell(&self, axis: usize, at: f32) -> usize {
        ((at / CELL_M[axis]) as i32).clamp(0, self.counts[axis] as i32 - 1) as usize
    }
}
