//! The division of a seamless map among the shards, by a k-d tree.
//!
//! The tree's shape is fixed: a range of shards is always split in its middle. Only the cuts move.

mod cutting;
mod region;

use std::ops::Range;

use arrayvec::ArrayVec;
use throng_codec::{EntityId, messages};
use throng_core::{Ids, Level};

pub(crate) use self::cutting::Load;
pub use self::region::Region;
use crate::limits::BLUR_UNITS;

/// The first cuts are placed from this many points along each side of the map.
const LATTICE: i32 = 64;

/// The lower shards get what lies before `at` along `axis`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Cut {
    axis: u8,
    at: i32,
}

/// One region for each shard. Together they cover the map and all around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    version: u64,
    /// Cut `n` runs between shard `n` and shard `n + 1`.
    cuts: ArrayVec<Cut, { Ids::MAX_SHARDS - 1 }>,
}

impl Layout {
    /// Cuts the map so that each of `shards` gets about as much walkable ground.
    pub(crate) fn first(level: &Level, shards: usize) -> Self {
        let mut layout = Self { version: 0, cuts: (1..shards).map(|_| Cut::default()).collect() };
        let outline = level.outline();
        let load = |index| {
            let place = [index % LATTICE, index / LATTICE];
            let point =
                [0, 1].map(|axis| outline.extent()[axis] / (2 * LATTICE) * (2 * place[axis] + 1));
            Load { point, weight: level.walkable_share(outline.sector_at(point)) as f32 }
        };
        let mut loads: Vec<_> = (0..LATTICE * LATTICE).map(load).collect();
        layout.cut(&mut loads, &vec![1.0; shards]);
        layout
    }

    /// The next version, in which each shard's part of `loads` is in proportion to its share.
    pub(crate) fn rebalanced(&self, loads: &mut [Load], shares: &[f32]) -> Self {
        let mut next = Self { version: self.version + 1, cuts: self.cuts.clone() };
        next.cut(loads, shares);
        next
    }

    /// How often the cuts have moved.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Each shard's part of a map of that extent, as clients are told it.
    pub(crate) fn outline(
        &self,
        extent: [i32; 2],
    ) -> ArrayVec<messages::Region, { Ids::MAX_SHARDS }> {
        let part = |shard| {
            let Region { min, max } = self.region(shard as u8).clipped(extent);
            messages::Region::new(shard as u8, min, max)
        };
        self.shards().map(part).collect()
    }

    /// A shard's region. Those at the edge reach far beyond the map.
    pub fn region(&self, shard: u8) -> Region {
        let (mut shards, mut region) = (self.shards(), Region::EVERYWHERE);
        while let Some((Cut { axis, at }, middle)) = self.split(&shards) {
            let axis = usize::from(axis);
            let at = at.clamp(region.min[axis], region.max[axis]);
            if usize::from(shard) < middle {
                (shards.end, region.max[axis]) = (middle, at);
            } else {
                (shards.start, region.min[axis]) = (middle, at);
            }
        }
        region
    }

    /// The shard whose region holds a point.
    pub(crate) fn owner(&self, point: [i32; 2]) -> u8 {
        let mut shards = self.shards();
        while let Some((Cut { axis, at }, middle)) = self.split(&shards) {
            *if point[usize::from(axis)] < at { &mut shards.end } else { &mut shards.start } =
                middle;
        }
        shards.start as u8
    }

    /// The point that decides who owns an entity.
    pub(crate) fn anchor(&self, id: EntityId, position: [i32; 2]) -> [i32; 2] {
        if self.blur_units() == 0 { position } else { blurred(id, position) }
    }

    /// How far an anchor can be from its entity. The first layout has no crowd to divide.
    pub(crate) fn blur_units(&self) -> i32 {
        if self.version == 0 { 0 } else { BLUR_UNITS }
    }

    fn shards(&self) -> Range<usize> {
        0..self.cuts.len() + 1
    }

    /// The cut through a range of several shards, and the first shard beyond it.
    fn split(&self, shards: &Range<usize>) -> Option<(Cut, usize)> {
        let middle = shards.start + shards.len() / 2;
        (shards.len() > 1).then(|| (self.cuts[middle - 1], middle))
    }
}

/// Moves a position by an offset that depends on the id alone. Bodies do not collide, so thousands
/// can stand on one point, and no cut could divide them where they really are.
pub(crate) fn blurred(id: EntityId, position: [i32; 2]) -> [i32; 2] {
    // The multipliers spread consecutive ids evenly over the square.
    let shares =
        [0xc13f_a9a9_02a6_328f_u64, 0x91e1_0da5_c79e_7b1d].map(|it| id.0.wrapping_mul(it) >> 48);
    [0, 1].map(|axis| {
        position[axis]
            .saturating_add(((shares[axis] * 2 * BLUR_UNITS as u64) >> 16) as i32 - BLUR_UNITS)
    })
}

#[cfg(test)]
mod tests {
    use throng_content::Map;
    use throng_core::{Game, Tuning};

    use super::*;

    #[test]
    fn regions_tile_the_map_and_share_its_walkable_cells() {
        let floors = (0..768 * 300).map(|cell| if cell % 768 < 256 { Map::BLOCKED } else { 0 });
        let map = Map::from_floors("shore", 768, 300, floors.collect()).unwrap();
        let game = Game::new(&[map], Tuning::default()).unwrap();
        for shards in [1, 2, 3, 7, 64] {
            let (layout, mut walkable) =
                (Layout::first(&game.levels()[0], shards), vec![0; shards]);
            let regions: Vec<_> = (0..shards as u8).map(|shard| layout.region(shard)).collect();
            for [x, y] in (0..192).flat_map(|x| (0..75).map(move |y| [x << 14, y << 14])) {
                let owner = usize::from(layout.owner([x, y]));
                assert!((0..shards).all(|shard| regions[shard].contains(x, y) == (shard == owner)));
                walkable[owner] += usize::from(x >= 256 << 12);
            }
            let is_fair = |cells: &usize| cells.abs_diff(9600 / shards) * shards < 9600 / 3;
            assert!(walkable.iter().all(is_fair), "{walkable:?}");
        }
    }
}
