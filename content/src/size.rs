//! The check that stands between a declared size and an allocation.

use crate::error::Fault;
use crate::limits::{MAX_CELLS, MAX_SIDE_CELLS};
use crate::map::Area;

/// A width and height that are within the limits, and therefore safe to allocate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size {
    width: u32,
    height: u32,
}

impl Size {
    pub fn new(width: i64, height: i64) -> Result<Self, Fault> {
        let refuse = |cause: String, cure| {
            Err(Fault::new(format!("a size of {width} x {height} cells {cause}"), cure))
        };
        if width.min(height) < 1 {
            return refuse("is empty".into(), "make the width and the height at least 1");
        }
        if width.max(height) > MAX_SIDE_CELLS.into() {
            return refuse(
                format!("is past the limit of {MAX_SIDE_CELLS} a side"),
                "make the map smaller",
            );
        }
        if (width * height) as u64 > MAX_CELLS {
            return refuse(
                format!("is past the limit of {MAX_CELLS} in all"),
                "make the map smaller",
            );
        }
        Ok(Self { width: width as u32, height: height as u32 })
    }

    pub fn width(self) -> u32 {
        self.width
    }

    pub fn height(self) -> u32 {
        self.height
    }

    pub fn cells(self) -> usize {
        self.width as usize * self.height as usize
    }

    pub fn whole_area(self) -> Area {
        Area { x: 0, y: 0, width: self.width, height: self.height }
    }
}
