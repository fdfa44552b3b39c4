//! A warp whose destination has been looked up.

use throng_codec::quantise::UNITS_PER_METRE;
use throng_movement::Terrain;
use throng_movement::limits::{MAX_SIDE_CELLS, UNITS_PER_FLOOR_STEP};

use super::cells::Cells;
use crate::{Destination, Instance, MapId};

/// A warp that has a height takes bodies from this far below it to a jump above it.
const REACH_UNITS: [i32; 2] = [UNITS_PER_METRE, 3 * UNITS_PER_METRE / 2];

pub(crate) fn is_at_height(height: Option<i32>, z: i32) -> bool {
    let [below, above] = REACH_UNITS;
    height.is_none_or(|height| (height - below..=height + above).contains(&z))
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Warp {
    pub(super) cells: Cells,
    height: Option<i32>,
    private: bool,
    to: Destination,
}

impl Warp {
    pub(super) fn new(warp: &throng_content::Warp, map: MapId, outline: &Terrain) -> Self {
        let units = |height: i16| i32::from(height) * UNITS_PER_FLOOR_STEP;
        let cell = warp.destination_x.zip(warp.destination_y).map(<[_; 2]>::from);
        let position =
            cell.map(|cell| outline.centre_of(cell.map(|at| at.min(MAX_SIDE_CELLS) as i32)));
        Self {
            cells: Cells::of(&warp.area),
            height: warp.height.map(units),
            private: warp.private,
            to: Destination::new(
                Instance::shared(map),
                position,
                warp.destination_height.map(units),
            ),
        }
    }

    /// Whether a body at height `z` steps into it by going `from` one cell `to` another.
    pub fn takes(&self, from: [i32; 2], to: [i32; 2], z: i32) -> bool {
        self.cells.is_entered(from, to) && is_at_height(self.height, z)
    }

    /// A warp within one map stays in its instance.
    pub fn destination(&self, from: Instance, player: u64) -> Destination {
        let mut to = self.to;
        if self.private {
            to.instance.copy = Instance::PRIVATE | player;
        } else if to.instance.map == from.map {
            to.instance = from;
        }
        to
    }
}
