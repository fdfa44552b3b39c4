//! Dijkstra's search over every floor of every cell.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use throng_movement::limits::HEIGHT_UNITS;
use throng_movement::{Barrier, Terrain};

use crate::lands::{METRE, rooms};

/// The lengths from `from` to the middle of each floor that it leads to.
pub fn lengths(terrain: &Terrain, from: [i32; 3]) -> HashMap<[i32; 3], f64> {
    let mut lengths = HashMap::new();
    // The bits of positive floats sort as the floats do.
    let mut queue = BinaryHeap::from([Reverse((0, from))]);
    while let Some(Reverse((bits, here))) = queue.pop() {
        if lengths.contains_key(&here) {
            continue;
        }
        lengths.insert(here, f64::from_bits(bits));
        for (x, y) in (-1..=1).flat_map(|x| (-1..=1).map(move |y| (x, y))) {
            let length = f64::from_bits(bits) + f64::from(x * x + y * y).sqrt();
            queue.extend(step(terrain, here, [x, y]).map(|next| Reverse((length.to_bits(), next))));
        }
    }
    lengths
}

fn step(terrain: &Terrain, from: [i32; 3], [x, y]: [i32; 2]) -> Option<[i32; 3]> {
    let own = [from[0], from[1]].map(|at| at >> terrain.cell_shift());
    let cells = [[x, y], [x, 0], [0, y], [0, 0]].map(|[x, y]| [own[0] + x, own[1] + y]);
    let near =
        |cell| rooms(terrain, cell).into_iter().find(|room| (room[0] - from[2]).abs() <= METRE / 2);
    let touched: Vec<_> = cells.into_iter().map(near).collect::<Option<_>>()?;
    let fits = |one: &[i32; 2]| {
        touched
            .iter()
            .all(|other| one[0] - other[0] <= METRE / 2 && one[0] + HEIGHT_UNITS <= other[1])
    };
    let bars = |barrier: &Barrier| {
        !barrier.blocks(own, from[2])
            && cells.iter().any(|&cell| touched.iter().any(|room| barrier.blocks(cell, room[0])))
    };
    let [x, y] = terrain.centre_of(cells[0]);
    (touched.iter().all(fits) && !terrain.barriers().iter().any(bars)).then_some([
        x,
        y,
        touched[0][0],
    ])
}
