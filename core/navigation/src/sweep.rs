//! Whether a body gets along a straight line.

use throng_movement::Terrain;
use throng_movement::limits::RADIUS_UNITS;

use crate::limits::{BARRIERS_PER_WORK, COLUMN_WORK};
use crate::spot::{Span, Spot, barriers_near, is_tight};

/// More than the cells of one column that a body with its margin covers, and one on each side.
const ROWS: usize = 8;

/// Whether a body that walks straight from `from` arrives at `to`, on the floor under `to`.
///
/// Every cell that it touches counts, so a walk that would arrive only by sliding along a wall,
/// overhanging a ledge or dropping from one does not.
pub fn can_walk(terrain: &Terrain, from: [i32; 3], to: [i32; 3]) -> bool {
    let place = |at: [i32; 3]| Some(Place { at: [at[0], at[1]], spot: Spot::under(terrain, at)? });
    place(from)
        .zip(place(to))
        .is_some_and(|(from, to)| sweep(terrain, from, to, RADIUS_UNITS, &mut 0))
}

/// A point on the map, and a floor that a body there touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub at: [i32; 2],
    pub spot: Spot,
}

/// The floors that are touched in one column of cells, from the row `first`.
#[derive(Clone, Copy)]
struct Column {
    first: i32,
    spans: [Span; ROWS],
}

impl Column {
    #[inline]
    fn get(&self, row: i32) -> Span {
        self.spans.get((row - self.first) as usize).copied().unwrap_or(Span::EMPTY)
    }
}

/// Whether a square that reaches `radius` from its middle meets only even, unbarred floors between
/// two places. It touches at most two by two cells in a tick, so those are what must be even.
pub(crate) fn sweep(
    terrain: &Terrain,
    from: Place,
    to: Place,
    radius: i32,
    work: &mut u32,
) -> bool {
    let shift = terrain.cell_shift();
    let (first_cell, last_cell) =
        (|at: i32| (at - radius) >> shift, |at: i32| (at + radius - 1) >> shift);
    let min = [0, 1].map(|axis| from.at[axis].min(to.at[axis]));
    let max = [0, 1].map(|axis| from.at[axis].max(to.at[axis]));
    let barriers = barriers_near(terrain.barriers(), min.map(first_cell), max.map(last_cell));
    *work = work.saturating_add((terrain.barriers().len() / BARRIERS_PER_WORK) as u32);

    // Columns are counted along the longer axis, and the rule is the same in both directions.
    let long = usize::from(max[1] - min[1] > max[0] - min[0]);
    let (from, to) = if from.at[long] <= to.at[long] { (from, to) } else { (to, from) };
    let cell = |column: i32, row: i32| if long == 0 { [column, row] } else { [row, column] };
    let [run, rise] = [long, 1 - long].map(|axis| i64::from(to.at[axis] - from.at[axis]));
    let across = |along: i32| {
        let gone = i64::from(along.clamp(min[long], max[long]) - min[long]);
        from.at[1 - long] + (gone * rise / run.max(1)) as i32
    };

    let mut before = Column { first: 0, spans: [Span::EMPTY; ROWS] };
    let mut level = from.spot.span;
    for column in first_cell(min[long])..=last_cell(max[long]) {
        *work = work.saturating_add(COLUMN_WORK + (barriers.len() / 2) as u32);
        let ends =
            [(column << shift) - radius + 1, ((column + 1) << shift) + radius - 1].map(across);
        let (first, last) = (first_cell(ends[0].min(ends[1])), last_cell(ends[0].max(ends[1])));
        let mut here = Column { first, spans: [Span::EMPTY; ROWS] };
        for row in first..=last {
            // A wrong guess of the storey is not even with its neighbours, and so only says no.
            let known = [before.get(row), here.get(row - 1), before.get(row + 1)];
            level = known.into_iter().find(|&span| span != Span::EMPTY).unwrap_or(level);
            let Some(spot) = Spot::beside(terrain, cell(column, row), level) else { return false };
            if [from.spot, to.spot]
                .iter()
                .any(|end| end.cell == spot.cell && end.storey != spot.storey)
            {
                return false;
            }
            if is_tight(terrain) {
                *work = work.saturating_add(COLUMN_WORK);
                if !fits_around(terrain, spot) {
                    return false;
                }
            }
            here.spans[(row - first) as usize] = spot.span;
        }
        for row in first..=last + 1 {
            let square = [before.get(row - 1), before.get(row), here.get(row - 1), here.get(row)];
            let span = square.into_iter().fold(Span::EMPTY, Span::join);
            let is_barred = |(own, [left, up]): (Span, [i32; 2])| {
                let cell = cell(column - left, row - up);
                own != Span::EMPTY && barriers.iter().any(|barrier| span.is_barred(cell, barrier))
            };
            let mut touched = square.into_iter().zip([[1, 1], [1, 0], [0, 1], [0, 0]]);
            if !span.is_even() || (!barriers.is_empty() && touched.any(is_barred)) {
                return false;
            }
        }
        before = here;
    }
    true
}

/// A body as wide as a cell comes under a ceiling with its feet still on a floor two cells back.
/// Every two such cells are next to one between them.
fn fits_around(terrain: &Terrain, spot: Spot) -> bool {
    let cells = (0..9).map(|index| [spot.cell[0] + index % 3 - 1, spot.cell[1] + index / 3 - 1]);
    let around = cells.filter_map(|cell| Spot::beside(terrain, cell, spot.span));
    let span = around.fold(spot.span, |span, spot| span.join(spot.span));
    span.has_headroom()
}
