//! What blocks for a while, such as a shut door.

use crate::limits::{BARRIER_UNITS, HEIGHT_UNITS};

/// A block of cells that no body enters and nobody sees through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Barrier {
    /// Its north-west cell.
    pub min: [i32; 2],
    /// The cell beyond its south-east one.
    pub max: [i32; 2],
    /// The height that it stands on, in units. It reaches [`BARRIER_UNITS`] above that.
    pub floor: i32,
}

impl Barrier {
    /// One of `size` cells from the cell `at`.
    pub fn new(at: [u16; 2], size: [u16; 2], floor: i32) -> Self {
        let min = at.map(i32::from);
        Self { min, max: [0, 1].map(|axis| min[axis] + i32::from(size[axis])), floor }
    }

    /// Whether it is in the way of a body in `cell` whose feet are at `z`.
    #[inline]
    pub fn blocks(&self, cell: [i32; 2], z: i32) -> bool {
        (0..2).all(|axis| (self.min[axis]..self.max[axis]).contains(&cell[axis]))
            && (self.floor - HEIGHT_UNITS + 1..self.floor + BARRIER_UNITS).contains(&z)
    }
}
