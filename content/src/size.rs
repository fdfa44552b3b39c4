//! The check that stands between a declared size and an allocation.

use crate::error::Fault;
use crate::limits::{MAX_SIDE_CELLS, SECTOR_CELLS};
use crate::marker::Area;

/// A width and height that are within the limits, and therefore safe to allocate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

    /// The first rows alone.
    pub fn with_height(self, height: u32) -> Self {
        assert!((1..=self.height).contains(&height));
        Self { height, ..self }
    }

    pub fn whole_area(self) -> Area {
        Area { x: 0, y: 0, width: self.width, height: self.height }
    }

    /// Whether the area has a cell and none outside.
    pub fn holds(self, area: Area) -> bool {
        (1..=self.width.saturating_sub(area.x)).contains(&area.width)
            && (1..=self.height.saturating_sub(area.y)).contains(&area.height)
    }

    /// The cells of a sector that are on the map, if any are.
    pub fn sector_area(self, sector: [u32; 2]) -> Option<Area> {
        let [x, y] = sector.map(|index| index.saturating_mul(SECTOR_CELLS));
        let span = |start: u32, side: u32| (start < side).then(|| (side - start).min(SECTOR_CELLS));
        Some(Area { x, y, width: span(x, self.width)?, height: span(y, self.height)? })
    }

    /// The area of every sector, row by row.
    pub fn sector_areas(self) -> impl Iterator<Item = Area> {
        (0..self.height.div_ceil(SECTOR_CELLS))
            .flat_map(move |y| (0..).map_while(move |x| self.sector_area([x, y])))
    }

    /// Where a cell's sector comes in [`Self::sector_areas`].
    pub fn sector_index(self, x: u32, y: u32) -> usize {
        (y / SECTOR_CELLS * self.width.div_ceil(SECTOR_CELLS) + x / SECTOR_CELLS) as usize
    }
}
