//! Rocks and buildings that cover a tenth of the ground, to the nearest cell.
//!
//! Each is convex and has a free cell on every side within its own plot, so none can enclose
//! anything, alone or with others.

use std::sync::LazyLock;

use fastrand::Rng;

use crate::map::Map;
use crate::marker::Area;
use crate::sector::Sector;
use crate::size::Size;

/// Plots come out 12 to 23 cells a side, and of at most 400 cells when there are several.
const PLOT_CELLS: u32 = 16;
const MIN_SIDE_CELLS: u32 = 2;
const MAX_SIDE_CELLS: u32 = 8;
const MIN_CELLS: u32 = MIN_SIDE_CELLS.pow(2);
/// How far the running total strays from a tenth, which is what varies the sizes. Any more, and
/// the smallest plot (14 cells due) could be left owing less than the smallest shape.
const SLACK_CELLS: u32 = 10;

static SHAPES_BY_CELLS: LazyLock<Vec<Vec<Shape>>> = LazyLock::new(shapes_by_cells);

/// The blocked cells of the sector that covers `area`.
///
/// A sector narrower than a plot has none, and its neighbour makes up for it. The running total is
/// what is rounded, so that the map as a whole comes out right.
pub(super) fn quota(size: Size, area: Area) -> u32 {
    if area.width.min(area.height) < PLOT_CELLS {
        return 0;
    }
    let served = |start: u32, span: u32, side: u32| {
        if side - start - span < PLOT_CELLS { side - start } else { span }
    };
    let width = served(area.x, area.width, size.width());
    let height = served(area.y, area.height, size.height());
    let cells_before = area.y * size.width() + area.x * height;
    (cells_before + width * height + 5) / 10 - (cells_before + 5) / 10
}

/// Blocks exactly `quota` cells, in the plots that no site reaches into.
pub(super) fn scatter(
    sector: &mut Sector,
    extent: [u32; 2],
    sites: &[Area],
    quota: u32,
    rng: &mut Rng,
) {
    if quota == 0 {
        return;
    }
    let plots = plots(extent).filter(|&plot| !sites.iter().any(|&site| overlap(plot, site)));
    let free_cells: u32 = plots.clone().map(|plot| plot.width * plot.height).sum();
    let (mut visited_cells, mut blocked_cells) = (0, 0);
    for plot in plots {
        visited_cells += plot.width * plot.height;
        let owed = quota * visited_cells / free_cells - blocked_cells;
        let cells = if visited_cells == free_cells {
            owed
        } else {
            rng.u32(owed.saturating_sub(SLACK_CELLS).max(MIN_CELLS)..=owed + SLACK_CELLS)
        };
        choose(&SHAPES_BY_CELLS[cells as usize], rng).place(sector, plot, rng);
        blocked_cells += cells;
    }
}

/// Cuts a sector into plots whose sides are as near to [`PLOT_CELLS`] as divides it evenly. One
/// obstacle to a plot spreads them evenly and keeps them apart without a search.
fn plots([width, height]: [u32; 2]) -> impl Iterator<Item = Area> + Clone {
    let spans = |side: u32| {
        let count = (side + PLOT_CELLS / 2) / PLOT_CELLS;
        (0..count).map(move |index| {
            let start = index * side / count;
            (start, (index + 1) * side / count - start)
        })
    };
    spans(height).flat_map(move |(y, height)| {
        spans(width).map(move |(x, width)| Area { x, y, width, height })
    })
}

fn overlap(a: Area, b: Area) -> bool {
    a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height
}

/// A rectangle with bevelled corners: a rock, or a building if no corner is bevelled.
#[derive(Clone, Copy)]
struct Shape {
    width: u32,
    height: u32,
    /// The cells that each corner loses along its edges: top left, top right, bottom left, bottom
    /// right.
    bevels: [u32; 4],
}

impl Shape {
    fn cells(self) -> u32 {
        let lost: u32 = self.bevels.iter().map(|bevel| bevel * (bevel + 1) / 2).sum();
        self.width * self.height - lost
    }

    fn is_building(self) -> bool {
        self.bevels == [0; 4]
    }

    fn place(self, sector: &mut Sector, plot: Area, rng: &mut Rng) {
        let x = plot.x + rng.u32(1..plot.width - self.width);
        let y = plot.y + rng.u32(1..plot.height - self.height);
        let [top_left, top_right, bottom_left, bottom_right] = self.bevels;
        for row in 0..self.height {
            let inset = |top: u32, bottom: u32| {
                top.saturating_sub(row) + bottom.saturating_sub(self.height - 1 - row)
            };
            let start = x + inset(top_left, bottom_left);
            let end = x + self.width - inset(top_right, bottom_right);
            sector.row_mut(0, y + row, start..end).fill(Map::BLOCKED);
        }
    }
}

/// Every shape that is at most twice as long as it is wide, indexed by its number of cells.
fn shapes_by_cells() -> Vec<Vec<Shape>> {
    let mut shapes = vec![Vec::new(); MAX_SIDE_CELLS.pow(2) as usize + 1];
    for width in MIN_SIDE_CELLS..=MAX_SIDE_CELLS {
        for height in width.div_ceil(2).max(MIN_SIDE_CELLS)..=(2 * width).min(MAX_SIDE_CELLS) {
            // Two bevels never meet, so the shape keeps its width and height.
            let depths = width.min(height).div_ceil(2).min(3);
            for digits in 0..depths.pow(4) {
                let bevels = [0, 1, 2, 3].map(|corner| digits / depths.pow(corner) % depths);
                let shape = Shape { width, height, bevels };
                shapes[shape.cells() as usize].push(shape);
            }
        }
    }
    shapes
}

/// Rocks come in so many more shapes that a fair draw would hardly ever give a building.
fn choose(shapes: &[Shape], rng: &mut Rng) -> Shape {
    let start = rng.u32(..shapes.len() as u32) as usize;
    let mut from_start = shapes[start..].iter().chain(&shapes[..start]);
    *from_start.find(|shape| shape.is_building()).unwrap_or(&shapes[start])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_of_cells_that_a_plot_can_owe_has_a_shape() {
        let shapes = shapes_by_cells();
        for cells in MIN_CELLS..=20 * 20 / 10 + 2 * SLACK_CELLS {
            assert!(!shapes[cells as usize].is_empty(), "{cells} cells");
        }
    }
}
