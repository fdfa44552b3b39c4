//! Finds places where a body can stand.

use std::sync::Arc;

use fastrand::Rng;
use throng_movement::Terrain;

use super::cells::Cells;
use super::{Level, Sector};
use crate::Destination;

/// Random cells to try before searching in order.
const TRIES: usize = 64;

/// How far from a blocked place to look for a free one.
const NEARBY_CELLS: i32 = 8;

impl Level {
    /// Where a traveller ends up: at its destination if it can, else nearby, else anywhere. This
    /// may take milliseconds, so it is not for a tick. `load` provides sectors.
    pub fn landing_place(
        &self,
        to: &Destination,
        random: &mut Rng,
        mut load: impl FnMut([u16; 2]) -> Arc<Sector>,
    ) -> [i32; 3] {
        let mut terrain = self.outline.clone();
        let reach = (NEARBY_CELLS + 1) << terrain.cell_shift();
        for sector in to.position.into_iter().flat_map(|at| self.outline.sectors_near(at, reach)) {
            terrain.set_sector(sector, Some(Arc::clone(&load(sector).floors)));
        }
        to.position.and_then(|at| place_near(&terrain, at, to.height)).unwrap_or_else(|| {
            let sector = self.random_sector(random);
            terrain.set_sector(sector, Some(Arc::clone(&load(sector).floors)));
            let cells = self.whole.within(sector);
            // Every floor of the sector may be too low to stand on.
            let [x, y] = terrain.centre_of(cells.min);
            place_within(&terrain, cells, to.height, random).unwrap_or([x, y, 0])
        })
    }

    /// Each walkable cell is equally likely to be the one whose sector is chosen.
    fn random_sector(&self, random: &mut Rng) -> [u16; 2] {
        let mut rest = random.u64(..self.walkable);
        let holds_it = |&sector: &[u16; 2]| {
            let cells = u64::from(self.map.walkable_in(sector.map(u32::from)));
            rest.checked_sub(cells).map(|less| rest = less).is_none()
        };
        self.whole.sectors().find(holds_it).expect("the sectors' counts add up to the map's")
    }
}

/// `wanted` itself if a body can stand there, and else the nearest free cell.
pub(crate) fn place_near(
    terrain: &Terrain,
    wanted: [i32; 2],
    height: Option<i32>,
) -> Option<[i32; 3]> {
    stand(terrain, wanted, height).or_else(|| {
        let centre = wanted.map(|at| at >> terrain.cell_shift());
        let last = terrain.cells().map(u32::cast_signed);
        let around = Cells {
            min: centre.map(|at| (at - NEARBY_CELLS).max(0)),
            max: [0, 1].map(|axis| (centre[axis] + NEARBY_CELLS + 1).min(last[axis])),
        };
        let free = around
            .iter()
            .filter_map(|cell| Some((cell, stand(terrain, terrain.centre_of(cell), height)?)));
        let nearest =
            free.min_by_key(|([x, y], _)| (x - centre[0]).pow(2) + (y - centre[1]).pow(2));
        nearest.map(|(_, place)| place)
    })
}

/// The middle of a random free cell among `cells`, which must not be empty.
pub(super) fn place_within(
    terrain: &Terrain,
    cells: Cells,
    height: Option<i32>,
    random: &mut Rng,
) -> Option<[i32; 3]> {
    let tries = (0..TRIES).map(|_| [0, 1].map(|axis| random.i32(cells.min[axis]..cells.max[axis])));
    tries.chain(cells.iter()).find_map(|cell| stand(terrain, terrain.centre_of(cell), height))
}

fn stand(terrain: &Terrain, [x, y]: [i32; 2], height: Option<i32>) -> Option<[i32; 3]> {
    let gap = terrain.gap(x, y, height.unwrap_or(i32::MIN));
    (gap.ground != Terrain::WALL && gap.ground <= gap.top).then_some([x, y, gap.ground])
}
