//! Round, terraced hills.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::Ground;

const PLOT_CELLS: u32 = 256;
const TERRACES: RangeInclusive<u32> = 2..=6;
/// Wide enough to leave 8 cells wherever rounding to the grid narrows a terrace.
const TERRACE_WIDTH_CELLS: RangeInclusive<u32> = 10..=16;
/// 0.25 m.
const TERRACE_RISE: i16 = 8;

/// Raises one hill in each plot that has room for a terrace.
pub(super) fn raise(ground: &mut Ground, rng: &mut Rng) {
    for plot in ground.plots(PLOT_CELLS) {
        // This leaves about two thirds of a plot level, and the hill clear of its neighbours.
        let max_radius = plot.width.min(plot.height) / 3;
        let terrace_width = rng.u32(TERRACE_WIDTH_CELLS);
        let terraces = rng.u32(TERRACES).min(max_radius / terrace_width);
        let radius = terraces * terrace_width;
        let x = plot.x + rng.u32(radius..plot.width - radius);
        let y = plot.y + rng.u32(radius..plot.height - radius);
        for terrace in 0..terraces {
            let floor = (terrace as i16 + 1) * TERRACE_RISE;
            fill_disc(ground, (x, y), radius - terrace * terrace_width, floor);
        }
    }
}

fn fill_disc(ground: &mut Ground, (centre_x, centre_y): (u32, u32), radius: u32, floor: i16) {
    for y in centre_y - radius..=centre_y + radius {
        // Half a cell more of radius, so that the disc has no single cell at each pole.
        let reach = (radius * (radius + 1) - y.abs_diff(centre_y).pow(2)).isqrt();
        ground.fill_row(y, centre_x - reach..centre_x + reach + 1, floor);
    }
}
