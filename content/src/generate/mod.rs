//! The generated map. It uses only integers of fixed width, so that every machine makes the same.

mod hills;
mod obstacles;

use fastrand::Rng;

use crate::error::{Fault, MapError};
use crate::limits::{MAX_CELLS, MAX_SPAWN_COUNT, MIN_GENERATED_SIDE_CELLS};
use crate::map::{Area, Map, Spawn};
use crate::size::Size;

const NAME: &str = "generated";
const CELLS_PER_CREATURE: u32 = 1_000;

const _: () = assert!(MAX_CELLS / CELLS_PER_CREATURE as u64 <= MAX_SPAWN_COUNT as u64);

pub(crate) fn map(side_cells: u32, seed: u64) -> Result<Map, MapError> {
    if side_cells < MIN_GENERATED_SIDE_CELLS {
        let cause = format!("a side of {side_cells} cells is too short");
        let cure = format!("ask for at least {MIN_GENERATED_SIDE_CELLS}");
        return Err(Fault::new(cause, cure).in_file(NAME));
    }
    let size =
        Size::new(side_cells.into(), side_cells.into()).map_err(|fault| fault.in_file(NAME))?;

    let mut rng = Rng::with_seed(seed);
    let mut ground = Ground { side_cells, floors: vec![0; size.cells()] };
    hills::raise(&mut ground, &mut rng);
    obstacles::scatter(&mut ground, &mut rng);
    Ok(Map::new(NAME, size, ground.floors).with_objects(Vec::new(), wildlife(size)))
}

fn wildlife(size: Size) -> Vec<Spawn> {
    let total = (size.cells() as u32 / CELLS_PER_CREATURE).max(1);
    let (wolves, boars) = (total / 4, total / 3);
    [("wolf", wolves), ("boar", boars), ("deer", total - wolves - boars)]
        .into_iter()
        .filter(|&(_, count)| count > 0)
        .map(|(kind, count)| Spawn { creature: kind.to_owned(), area: size.whole_area(), count })
        .collect()
}

/// The square of floors that is being shaped.
struct Ground {
    side_cells: u32,
    floors: Vec<i16>,
}

impl Ground {
    /// Cuts the ground into plots whose side is as near to `wanted_cells` as divides it evenly.
    /// One feature to a plot spreads features evenly and keeps them apart without a search.
    fn plots(&self, wanted_cells: u32) -> impl Iterator<Item = Area> + use<> {
        let side = self.side_cells;
        let count = ((side + wanted_cells / 2) / wanted_cells).max(1);
        let spans = (0..count).map(move |index| {
            let start = index * side / count;
            (start, (index + 1) * side / count - start)
        });
        spans.clone().flat_map(move |(y, height)| {
            spans.clone().map(move |(x, width)| Area { x, y, width, height })
        })
    }

    fn fill_row(&mut self, y: u32, columns: std::ops::Range<u32>, floor: i16) {
        let row = y * self.side_cells;
        self.floors[(row + columns.start) as usize..(row + columns.end) as usize].fill(floor);
    }
}
