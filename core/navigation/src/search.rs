//! A* that jumps over even ground, and goes cell by cell where floors or barriers matter.
//!
//! Jumping leaves out a move only when another way through the three by three cells around it is
//! no longer. That holds around every cell that is not careful, so the two kinds of move mix
//! without losing the shortest path.

use throng_movement::{Barrier, Terrain};

use crate::frontier::{Frontier, Key};
use crate::jump::View;
use crate::limits::{BARRIERS_PER_WORK, CAREFUL_WORK, MAX_NODES, NODE_WORK};
use crate::sheet::Sheet;
use crate::spot::{Spot, barriers_near};
use crate::{Atlas, NoPath};

/// Their ratio is within 0.000,000,06 of √2.
const STRAIGHT: u32 = 2378;
const DIAGONAL: u32 = 3363;
/// Leaves room for a jump and an estimate on top. It is 1.7 million cells.
const MAX_COST: u32 = u32::MAX - (1 << 27);
/// A diagonal is queued for later once it has strayed this much from the best estimate.
const DETOUR: u32 = 3 * STRAIGHT;

const DIAGONALS: [[i32; 2]; 4] = [[1, 1], [-1, 1], [1, -1], [-1, -1]];

/// Returns the goal's node, and adds what it did to `work`, which may pass `budget` by one jump.
pub(crate) fn search(
    frontier: &mut Frontier,
    (atlas, terrain): (&Atlas, &Terrain),
    [start, goal]: [Spot; 2],
    budget: u32,
    work: &mut u32,
) -> Result<u32, NoPath> {
    frontier.clear();
    frontier.offer(Key::new(start.cell, start.storey), 0, 0, 0, [0; 2]);
    while let Some(index) = frontier.take() {
        let node = frontier.nodes[index as usize];
        if node.key == Key::new(goal.cell, goal.storey) {
            return Ok(index);
        }
        if *work >= budget || frontier.nodes.len() >= MAX_NODES || node.cost > MAX_COST {
            return Err(NoPath::OutOfBudget);
        }
        let Some(sheet) = atlas.sheet(node.key.cell()) else { continue };
        let local = |cell: [i32; 2]| [cell[0] - sheet.corner[0], cell[1] - sheet.corner[1]];
        let (cell, view) = (local(node.key.cell()), View::new(sheet));
        let goal = local(goal.cell);
        let mut leaving = Leaving { frontier, sheet, view, goal, parent: index, work: NODE_WORK };
        if leaving.view.is_careful(cell) {
            leaving.step(terrain, node.key, node.cost);
        } else {
            leaving.jump(cell, node.heading.map(i32::from), node.cost);
        }
        *work = work.saturating_add(leaving.work);
    }
    Err(NoPath::Unreachable)
}

/// The moves from one node. Cells count from the sheet's corner.
struct Leaving<'a> {
    frontier: &'a mut Frontier,
    sheet: &'a Sheet,
    view: View<'a>,
    goal: [i32; 2],
    parent: u32,
    work: u32,
}

impl Leaving<'_> {
    fn jump(&mut self, cell: [i32; 2], heading: [i32; 2], cost: u32) {
        match heading {
            [0, 0] => {
                let across = [1, -1].map(|sign| self.straight::<0>(cell, sign, cost));
                let down = [1, -1].map(|sign| self.straight::<1>(cell, sign, cost));
                for [x, y] in DIAGONALS {
                    if across[usize::from(x < 0)] && down[usize::from(y < 0)] {
                        self.diagonal(cell, [x, y], cost);
                    }
                }
            }
            [sign, 0] => self.onward::<0, 1>(cell, sign, cost),
            [0, sign] => self.onward::<1, 0>(cell, sign, cost),
            [x, y] => {
                if self.straight::<0>(cell, x, cost) & self.straight::<1>(cell, y, cost) {
                    self.diagonal(cell, heading, cost);
                }
            }
        }
    }

    /// Goes on along an axis, and round the end of a wall on either side.
    #[inline]
    fn onward<const AXIS: usize, const OTHER: usize>(
        &mut self,
        cell: [i32; 2],
        sign: i32,
        cost: u32,
    ) {
        let goes_on = self.straight::<AXIS>(cell, sign, cost);
        for side in [1, -1] {
            let beside = moved::<OTHER>(cell, side);
            if !self.view.is_open(moved::<AXIS>(beside, -sign))
                && self.view.is_open(beside)
                && self.straight::<OTHER>(cell, side, cost)
                && goes_on
            {
                self.diagonal(cell, moved::<AXIS>(moved::<OTHER>([0; 2], side), sign), cost);
            }
        }
    }

    /// Says whether the first cell on the way is open.
    #[inline(always)]
    fn straight<const AXIS: usize>(&mut self, cell: [i32; 2], sign: i32, cost: u32) -> bool {
        self.work += 1;
        let stop = self.view.scan::<AXIS>(cell, sign);
        let to_goal = (self.goal[AXIS] - cell[AXIS]) * sign;
        let meets_goal =
            self.goal[1 - AXIS] == cell[1 - AXIS] && (1..stop.distance).contains(&to_goal);
        if meets_goal || stop.is_open {
            let distance = if meets_goal { to_goal } else { stop.distance };
            let (end, heading) =
                (moved::<AXIS>(cell, distance * sign), moved::<AXIS>([0; 2], sign));
            self.offer(end, 0, cost + distance as u32 * STRAIGHT, heading);
        }
        stop.is_open || stop.distance > 1
    }

    /// The two cells beside the first move are open.
    fn diagonal(&mut self, mut cell: [i32; 2], heading: [i32; 2], mut cost: u32) {
        let bound = cost + self.remaining(cell) + DETOUR;
        loop {
            (cell, cost) = ([cell[0] + heading[0], cell[1] + heading[1]], cost + DIAGONAL);
            if !self.view.is_open(cell) {
                return;
            }
            if cell == self.goal
                || self.view.is_careful(cell)
                || cost + self.remaining(cell) > bound
            {
                return self.offer(cell, 0, cost, heading);
            }
            if !(self.straight::<0>(cell, heading[0], cost)
                & self.straight::<1>(cell, heading[1], cost))
            {
                return;
            }
        }
    }

    /// Tries all eight moves against the floors and the barriers.
    fn step(&mut self, terrain: &Terrain, key: Key, cost: u32) {
        self.work += CAREFUL_WORK + (self.sheet.barriers.len() / BARRIERS_PER_WORK) as u32;
        let (cell, corner) = (key.cell(), self.sheet.corner);
        let Some(here) = Spot::new(terrain, cell, key.storey()) else { return };
        let barriers =
            barriers_near(&self.sheet.barriers, cell.map(|at| at - 1), cell.map(|at| at + 1));
        let beside =
            |[x, y]: [i32; 2]| Spot::beside(terrain, [cell[0] + x, cell[1] + y], here.span);
        let mut go = |touched: &[Spot], heading: [i32; 2], price: u32| {
            let span = touched.iter().fold(here.span, |span, spot| span.join(spot.span));
            // A door that has shut on a body lets it out.
            let bars = |barrier: &Barrier| {
                !here.span.is_barred(cell, barrier)
                    && touched.iter().chain([&here]).any(|spot| span.is_barred(spot.cell, barrier))
            };
            if span.is_even() && !barriers.iter().any(bars) {
                let end = [0, 1].map(|axis| touched[0].cell[axis] - corner[axis]);
                self.offer(end, touched[0].storey, cost + price, heading);
            }
        };
        let sides = [[1, 0], [-1, 0], [0, 1], [0, -1]]
            .map(|heading| beside(heading).inspect(|&end| go(&[end], heading, STRAIGHT)));
        for [x, y] in DIAGONALS {
            if let (Some(one), Some(other)) =
                (sides[usize::from(x < 0)], sides[2 + usize::from(y < 0)])
                && let Some(end) = beside([x, y])
            {
                go(&[end, one, other], [x, y], DIAGONAL);
            }
        }
    }

    #[inline]
    fn offer(&mut self, cell: [i32; 2], storey: u8, cost: u32, heading: [i32; 2]) {
        self.work += NODE_WORK;
        let key = Key::new([0, 1].map(|axis| cell[axis] + self.sheet.corner[axis]), storey);
        let estimate = cost + self.remaining(cell);
        self.frontier.offer(key, cost, estimate, self.parent, heading.map(|sign| sign as i8));
    }

    #[inline]
    fn remaining(&self, cell: [i32; 2]) -> u32 {
        let [x, y] = [0, 1].map(|axis| cell[axis].abs_diff(self.goal[axis]));
        x.max(y) * STRAIGHT + x.min(y) * (DIAGONAL - STRAIGHT)
    }
}

#[inline]
fn moved<const AXIS: usize>(mut cell: [i32; 2], by: i32) -> [i32; 2] {
    cell[AXIS] += by;
    cell
}
