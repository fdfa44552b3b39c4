//! Round, terraced hills.

use std::ops::RangeInclusive;

use fastrand::Rng;

use crate::marker::Area;
use crate::sector::Sector;

const TERRACES: RangeInclusive<u32> = 2..=6;
/// Wide enough to leave 8 cells wherever rounding to the grid narrows a terrace.
const TERRACE_WIDTH_CELLS: RangeInclusive<u32> = 10..=16;
/// 0.25 m.
const TERRACE_RISE: i16 = 8;

/// Raises one hill, if the sector has room for a terrace, and returns the square around it.
pub(super) fn raise(sector: &mut Sector, [width, height]: [u32; 2], rng: &mut Rng) -> Area {
    // This leaves about two thirds of a sector level.
    let max_radius = width.min(height) / 3;
    let terrace_width = rng.u32(TERRACE_WIDTH_CELLS);
    let terraces = rng.u32(TERRACES).min(max_radius / terrace_width);
    let radius = terraces * terrace_width;
    let (x, y) = (rng.u32(radius..width - radius), rng.u32(radius..height - radius));
    for terrace in 0..terraces {
        let floor = (terrace as i16 + 1) * TERRACE_RISE;
        fill_disc(sector, (x, y), radius - terrace * terrace_width, floor);
    }
    Area::new(x - radius, y - radius, 2 * radius + 1, 2 * radius + 1)
}

fn fill_disc(sector: &mut Sector, (centre_x, centre_y): (u32, u32), radius: u32, floor: i16) {
    for y in centre_y - radius..=centre_y + radius {
        // Half a cell more of radius, so that the disc has no single cell at each pole.
        let reach = (radius * (radius + 1) - y.abs_diff(centre_y).pow(2)).isqrt();
        sector.row_mut(0, y, centre_x - reach..centre_x + reach + 1).fill(floor);
    }
}
