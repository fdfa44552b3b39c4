//! From Tiled's pixels to the map's cells.

use std::ops::Range;

use crate::marker::Area;
use crate::size::Size;

/// A position or a size in pixels, x then y. Y grows downward.
pub(super) type Pixels = [f64; 2];

/// An upright rectangle in pixels.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub min: Pixels,
    pub max: Pixels,
}

impl Bounds {
    pub fn point(point: Pixels) -> Self {
        Self { min: point, max: point }
    }

    pub fn including(self, [x, y]: Pixels) -> Self {
        Self {
            min: [self.min[0].min(x), self.min[1].min(y)],
            max: [self.max[0].max(x), self.max[1].max(y)],
        }
    }

    /// The bounds after turning clockwise about the origin and then moving by `offset`.
    pub fn placed(self, degrees: f64, offset: Pixels) -> Self {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let place = |[x, y]: Pixels| [offset[0] + x * cos - y * sin, offset[1] + x * sin + y * cos];
        let others = [[self.min[0], self.max[1]], [self.max[0], self.min[1]], self.max];
        others.map(place).into_iter().fold(Self::point(place(self.min)), Self::including)
    }
}

/// How the map's cells lie in Tiled's plane.
pub(super) struct Grid {
    pub size: Size,
    /// The tile that becomes cell (0, 0). Only an infinite map has another than (0, 0).
    pub origin: [i64; 2],
    pub tile_size: Pixels,
}

impl Grid {
    /// The cells that `bounds` overlaps. What lies off the map is pulled to its nearest cells.
    pub fn area(&self, bounds: Bounds) -> Area {
        // Keeps the rounding error of a quarter turn from claiming a neighbouring cell.
        const TOLERANCE_CELLS: f64 = 1e-6;
        let span = |axis: usize, side: u32| {
            let cells =
                |pixels: Pixels| pixels[axis] / self.tile_size[axis] - self.origin[axis] as f64;
            // These casts saturate.
            let start = ((cells(bounds.min) + TOLERANCE_CELLS).floor() as u32).min(side - 1);
            let end = ((cells(bounds.max) - TOLERANCE_CELLS).ceil() as u32).clamp(start + 1, side);
            (start, end - start)
        };
        let ((x, width), (y, height)) = (span(0, self.size.width()), span(1, self.size.height()));
        Area { x, y, width, height }
    }

    /// The cells of some tiles in a row, without those that are off the map.
    pub fn clip(&self, y: i64, columns: Range<i64>) -> Option<(u32, Range<u32>)> {
        let y = u32::try_from(y - self.origin[1]).ok().filter(|&y| y < self.size.height())?;
        let column = |x: i64| (x - self.origin[0]).clamp(0, self.size.width().into()) as u32;
        Some((y, column(columns.start)..column(columns.end)))
    }
}
