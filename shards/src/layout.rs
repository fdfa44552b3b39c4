//! The division of a map among shards, by a k-d tree.

use throng_movement::Terrain;

/// Cuts are placed from at most this many samples along each side of a region.
const SAMPLES: usize = 512;

/// A rectangle of the map, in units. It includes `min` and excludes `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The north-west corner.
    pub min: [i32; 2],
    /// The south-east corner.
    pub max: [i32; 2],
}

impl Region {
    #[inline]
    pub(crate) fn contains(&self, x: i32, y: i32) -> bool {
        (self.min[0] <= x) & (x < self.max[0]) & (self.min[1] <= y) & (y < self.max[1])
    }

    pub(crate) fn grown(&self, units: i32) -> Self {
        Self { min: self.min.map(|at| at - units), max: self.max.map(|at| at + units) }
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.min[axis] < other.max[axis] && other.min[axis] < self.max[axis])
    }
}

/// One region for each shard. Together they cover the map.
#[derive(Clone, Debug)]
pub struct Layout {
    regions: Vec<Region>,
    extent: [i32; 2],
}

impl Layout {
    /// Cuts the map so that each of `shards` gets about as many walkable cells.
    pub fn new(terrain: &Terrain, shards: usize) -> Self {
        let mut regions = Vec::with_capacity(shards);
        divide(terrain, Region { min: [0; 2], max: terrain.extent() }, shards, &mut regions);
        Self { regions, extent: terrain.extent() }
    }

    /// Each shard's region.
    pub fn regions(&self) -> &[Region] {
        &self.regions
    }

    /// The shard whose region holds a point, or is nearest to one that is off the map.
    pub fn owner(&self, point: [i32; 2]) -> u8 {
        let [x, y] = [0, 1].map(|axis| point[axis].clamp(0, self.extent[axis] - 1));
        self.regions.iter().position(|region| region.contains(x, y)).unwrap_or(0) as u8
    }
}

fn divide(terrain: &Terrain, region: Region, shards: usize, regions: &mut Vec<Region>) {
    if shards <= 1 {
        return regions.push(region);
    }
    let samples = |axis: usize| {
        let step = ((region.max[axis] - region.min[axis]) as usize / SAMPLES)
            .max(1 << terrain.cell_shift() >> 2);
        (region.min[axis]..region.max[axis]).step_by(step)
    };
    let sides = [0, 1].map(|axis| region.max[axis] - region.min[axis]);
    let across = usize::from(sides[1] > sides[0]);
    let walkable_on_line = |at: i32| {
        let points =
            samples(1 - across).map(|along| if across == 0 { [at, along] } else { [along, at] });
        points
            .filter(|point| {
                terrain.floor(point.map(|at| at >> terrain.cell_shift())) != Terrain::BLOCKED
            })
            .count()
    };

    let first_shards = shards / 2;
    let mut wanted = samples(across).map(walkable_on_line).sum::<usize>() * first_shards / shards;
    let reaches_share = |&at: &i32| {
        let reached = wanted == 0;
        wanted = wanted.saturating_sub(walkable_on_line(at));
        reached
    };
    let cut = samples(across).find(reaches_share).unwrap_or(region.max[across]);
    let (mut first, mut second) = (region, region);
    (first.max[across], second.min[across]) = (cut, cut);
    divide(terrain, first, first_shards, regions);
    divide(terrain, second, shards - first_shards, regions);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regions_tile_the_map_and_share_its_walkable_cells() {
        let floors: Vec<_> =
            (0..200 * 120).map(|cell| if cell % 200 < 80 { Terrain::BLOCKED } else { 0 }).collect();
        let terrain = Terrain::from_floors([200, 120], 12, &floors).unwrap();
        for shards in [1, 2, 3, 7, 64] {
            let (layout, mut walkable) = (Layout::new(&terrain, shards), vec![0; shards]);
            for cell in (0..200).flat_map(|x| (0..120).map(move |y| [x, y])) {
                let [x, y] = terrain.centre_of(cell);
                assert_eq!(
                    layout.regions().iter().filter(|region| region.contains(x, y)).count(),
                    1
                );
                walkable[usize::from(layout.owner([x, y]))] +=
                    usize::from(terrain.floor(cell) == 0);
            }
            assert!(
                walkable.iter().all(|cells| cells.abs_diff(14_400 / shards) * shards < 14_400 / 6),
                "{walkable:?}"
            );
        }
    }
}
