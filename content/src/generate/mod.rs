//! The generated map. Each sector follows from the seed and its place alone, in integers of fixed
//! width, so that every machine makes the same in any order.

mod hills;
mod obstacles;
mod structures;

use fastrand::Rng;

use crate::error::{Fault, MapError};
use crate::limits::{MAX_CELLS, MAX_SPAWN_COUNT, MIN_GENERATED_SIDE_CELLS};
use crate::map::Map;
use crate::marker::{Area, Spawn};
use crate::sector::Sector;
use crate::size::Size;
use crate::terrain::Terrain;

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
    Ok(Map::new(NAME, size, Terrain::Generated { seed }).with_objects(Vec::new(), wildlife(size)))
}

/// `area` is the part of one sector that lies on the map.
pub(crate) fn sector(size: Size, seed: u64, area: Area) -> Sector {
    // Scrambled first, or neighbouring seeds would give the same sectors in other places.
    let place = (u64::from(area.x) << 32) | u64::from(area.y);
    let mut rng = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ place).fork();
    let extent = [area.width, area.height];

    let mut sector = Sector::level(area.width, area.height);
    let hill = hills::raise(&mut sector, extent, &mut rng);
    let sites = structures::build(&mut sector, extent, hill, &mut rng);
    obstacles::scatter(&mut sector, extent, &sites, obstacles::quota(size, area), &mut rng);
    sector
}

pub(crate) fn walkable_in(size: Size, area: Area) -> u32 {
    area.width * area.height - obstacles::quota(size, area)
}

fn wildlife(size: Size) -> Vec<Spawn> {
    let total = (size.cells() as u32 / CELLS_PER_CREATURE).max(1);
    let (wolves, boars) = (total / 4, total / 3);
    [("wolf", wolves), ("boar", boars), ("deer", total - wolves - boars)]
        .into_iter()
        .filter(|&(_, count)| count > 0)
        .map(|(kind, count)| Spawn::new(kind, size.whole_area(), count))
        .collect()
}
