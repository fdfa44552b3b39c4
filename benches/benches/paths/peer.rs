//! The `pathfinding` crate's A*, given every advantage that its interface allows: a node is one
//! integer, each cell's legal moves are worked out beforehand, costs are integers, the estimate is
//! the octile distance, and listing successors allocates nothing.

use std::f64::consts::SQRT_2;

use pathfinding::directed::astar::astar;
use throng_movement::Terrain;

const STRAIGHT: u32 = 2378;
const DIAGONAL: u32 = 3363;
const MOVES: [[i32; 2]; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]];

pub struct Grid {
    /// A node is `y << shift | x`.
    shift: u32,
    /// For each node, a bit for each of [`MOVES`].
    moves: Vec<u8>,
}

impl Grid {
    pub fn new(terrain: &Terrain) -> Self {
        let [width, height] = terrain.cells();
        let shift = width.next_power_of_two().ilog2();
        let is_open = |cell| terrain.floors(cell).next().is_some();
        let moves = (0..(height as i32) << shift).map(|node| {
            let [x, y] = [node & ((1 << shift) - 1), node >> shift];
            let allows = |[east, south]: [i32; 2]| {
                [[x + east, y], [x, y + south], [x + east, y + south]].into_iter().all(is_open)
            };
            (0..8).map(|bit| u8::from(allows(MOVES[bit])) << bit).sum()
        });
        Self { shift, moves: moves.collect() }
    }

    pub fn length(&self, from: [i32; 2], to: [i32; 2]) -> Option<f64> {
        let node = |[x, y]: [i32; 2]| (y << self.shift) + x;
        let (goal, offsets) = (node(to), MOVES.map(node));
        let successors = |&node: &i32| {
            let mut moves = self.moves[node as usize];
            std::iter::from_fn(move || {
                let bit = moves.trailing_zeros() as usize;
                moves &= moves.wrapping_sub(1);
                Some((node + offsets.get(bit)?, if bit < 4 { STRAIGHT } else { DIAGONAL }))
            })
        };
        let estimate = |&node: &i32| {
            let x = (node & ((1 << self.shift) - 1)).abs_diff(to[0]);
            let y = (node >> self.shift).abs_diff(to[1]);
            x.max(y) * STRAIGHT + x.min(y) * (DIAGONAL - STRAIGHT)
        };
        let (path, cost) = astar(&node(from), successors, estimate, |&node| node == goal)?;
        let moves = path.len() as u32 - 1;
        let diagonals = (cost - moves * STRAIGHT) / (DIAGONAL - STRAIGHT);
        Some(f64::from(moves - diagonals) + f64::from(diagonals) * SQRT_2)
    }
}
