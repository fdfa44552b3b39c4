//! The planes of one sector while it is being built.

use std::ops::Range;

use crate::limits::{MAX_FLOORS, SECTOR_CELLS};
use crate::map::Map;

/// The values in one plane.
pub(crate) const PLANE_CELLS: usize = SECTOR_CELLS.pow(2) as usize;
/// A plane for each floor, and one for each ceiling between two floors.
pub(crate) const MAX_PLANES: usize = 2 * MAX_FLOORS - 1;

/// Floors in the even planes and ceilings in the odd ones, as [`Map::sector`] gives them. Planes
/// are added only when they are written to, so a sector has as few as it needs.
pub(crate) struct Sector(Vec<i16>);

impl Sector {
    pub fn blocked() -> Self {
        Self(vec![Map::BLOCKED; PLANE_CELLS])
    }

    /// Ground at height 0 in the top left corner, which is the part that lies on the map.
    pub fn level(width: u32, height: u32) -> Self {
        let mut sector = Self::blocked();
        (0..height).for_each(|y| sector.row_mut(0, y, 0..width).fill(0));
        sector
    }

    pub fn row_mut(&mut self, plane: usize, y: u32, columns: Range<u32>) -> &mut [i16] {
        assert!(y < SECTOR_CELLS && columns.end <= SECTOR_CELLS);
        let row = (y * SECTOR_CELLS) as usize;
        &mut self.plane_mut(plane)[row + columns.start as usize..row + columns.end as usize]
    }

    pub fn plane_mut(&mut self, plane: usize) -> &mut [i16] {
        assert!(plane < MAX_PLANES);
        // A ceiling brings the floor above it, so that the number of planes stays odd.
        let values = (plane.next_multiple_of(2) + 1) * PLANE_CELLS;
        if self.0.len() < values {
            self.0.resize(values, Map::BLOCKED);
        }
        &mut self.0[plane * PLANE_CELLS..][..PLANE_CELLS]
    }

    pub fn into_values(self) -> Vec<i16> {
        self.0
    }
}
