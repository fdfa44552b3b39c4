//! Turns a path of cells into few waypoints.

use throng_movement::Terrain;
use throng_movement::limits::RADIUS_UNITS;

use crate::frontier::Node;
use crate::limits::{CORNER_SPACING_CELLS, MARGIN_UNITS, MAX_SHORTCUT_UNITS};
use crate::spot::Spot;
use crate::sweep::{Place, sweep};

const WIDE_UNITS: i32 = RADIUS_UNITS + MARGIN_UNITS;

/// A place where a path may turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corner {
    place: Place,
    /// The same, or a place near it with the margin around it.
    roomy: Place,
}

impl Corner {
    /// Where a body is, which may be hard against a wall.
    pub fn start(terrain: &Terrain, at: [i32; 2], spot: Spot, work: &mut u32) -> Self {
        let place = Place { at, spot };
        let is_roomy = sweep(terrain, place, place, WIDE_UNITS, work);
        let at = if is_roomy { at } else { inside(terrain, place, WIDE_UNITS) };
        Self { place, roomy: Place { at, spot } }
    }

    /// `at`, or the nearest place in the cell of `spot` where a body fits.
    pub fn end(terrain: &Terrain, at: [i32; 2], spot: Spot, work: &mut u32) -> Self {
        let [x, y] = inside(terrain, Place { at, spot }, RADIUS_UNITS);
        let mut choices = [at, [x, at[1]], [at[0], y]];
        if x.abs_diff(at[0]) > y.abs_diff(at[1]) {
            choices.swap(1, 2);
        }
        let fits = |&at: &[i32; 2]| {
            let place = Place { at, spot };
            sweep(terrain, place, place, RADIUS_UNITS, work)
        };
        Self::start(terrain, choices.into_iter().find(fits).unwrap_or([x, y]), spot, work)
    }

    fn centre(terrain: &Terrain, spot: Spot) -> Self {
        let place = Place { at: terrain.centre_of(spot.cell), spot };
        Self { place, roomy: place }
    }

    /// Where the feet of a body are.
    pub fn position(&self, terrain: &Terrain) -> [i32; 3] {
        let Place { at: [x, y], spot } = self.place;
        let shift = terrain.cell_shift();
        let edges = |at: i32| (at - RADIUS_UNITS) >> shift..=(at + RADIUS_UNITS - 1) >> shift;
        let cells = edges(y).flat_map(|row| edges(x).map(move |column| [column, row]));
        let spots = cells.filter_map(|cell| Spot::beside(terrain, cell, spot.span));
        [x, y, spots.fold(spot.span, |span, spot| span.join(spot.span)).ground()]
    }

    /// Whether a body can go straight to `other`, with room to spare.
    pub fn reaches(&self, terrain: &Terrain, other: &Self, work: &mut u32) -> bool {
        let is_near =
            |axis: usize| self.place.at[axis].abs_diff(other.place.at[axis]) <= MAX_SHORTCUT_UNITS;
        let is_exact = self.place == self.roomy && other.place == other.roomy;
        (0..2).all(is_near)
            && sweep(terrain, self.roomy, other.roomy, WIDE_UNITS, work)
            && (is_exact || sweep(terrain, self.place, other.place, RADIUS_UNITS, work))
    }
}

/// The nearest point at which a square of `radius` lies within the spot's cell, or else its middle.
fn inside(terrain: &Terrain, place: Place, radius: i32) -> [i32; 2] {
    let play = ((1 << (terrain.cell_shift() - 1)) - radius).max(0);
    let centre = terrain.centre_of(place.spot.cell);
    [0, 1].map(|axis| place.at[axis].clamp(centre[axis] - play, centre[axis] + play))
}

/// Lists the middles of the cells where the path to the node `last` turns, from its end backwards.
pub(crate) fn trace(terrain: &Terrain, nodes: &[Node], last: u32, corners: &mut Vec<Corner>) {
    let mut add = |cell, storey| {
        corners.extend(Spot::new(terrain, cell, storey).map(|spot| Corner::centre(terrain, spot)));
    };
    let (mut index, mut heading, mut run) = (last, [0; 2], 0);
    while index != 0 {
        let node = nodes[index as usize];
        let (mut cell, mut storey) = (node.key.cell(), node.key.storey());
        let parent = nodes[node.parent as usize].key.cell();
        while cell != parent {
            let left = [0, 1].map(|axis| parent[axis] - cell[axis]);
            let longest = left[0].abs().max(left[1].abs());
            let next = left.map(|by| if by.abs() == longest { by.signum() } else { 0 });
            // With the second cell to aim at, a body seldom has to go back to the middle of its own.
            if next != heading || run == CORNER_SPACING_CELLS || (node.parent == 0 && longest == 1)
            {
                add(cell, storey);
                run = 0;
            }
            // Only cells with one floor are jumped over.
            (cell, storey) = ([cell[0] + next[0], cell[1] + next[1]], 0);
            (heading, run) = (next, run + 1);
        }
        index = node.parent;
    }
    add(nodes[0].key.cell(), nodes[0].key.storey());
}

/// Skips each corner that a shortcut passes by. A body can walk from any corner to the next, so
/// when the budget is spent the rest are kept as they are.
pub(crate) fn pull(
    terrain: &Terrain,
    corners: &[Corner],
    budget: u32,
    work: &mut u32,
    waypoints: &mut Vec<[i32; 3]>,
) {
    let mut anchor = &corners[0];
    for (index, corner) in corners.iter().enumerate().skip(1) {
        let is_skipped = corners.get(index + 1).is_some_and(|next| {
            corner.place == anchor.place
                || corner.place == next.place
                || (*work < budget && anchor.reaches(terrain, next, work))
        });
        if !is_skipped {
            waypoints.push(corner.position(terrain));
            anchor = corner;
        }
    }
}
