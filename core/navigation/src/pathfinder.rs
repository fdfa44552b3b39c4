//! A query from start to end: the checks that need no search, the search, and smoothing.

use std::f64::consts::SQRT_2;
use std::fmt;

use throng_movement::Terrain;

use crate::Atlas;
use crate::frontier::Frontier;
use crate::limits::{BARRIERS_PER_WORK, QUERY_WORK};
use crate::search::search;
use crate::smooth::{Corner, pull, trace};
use crate::spot::Spot;

/// Why there is no path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoPath {
    /// No walk leads there over the sectors that are loaded, with the barriers as they are.
    Unreachable,
    /// The budget ran out first, and is now zero. The next query starts afresh.
    OutOfBudget,
}

impl fmt::Display for NoPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Unreachable => "no path leads there",
            Self::OutOfBudget => "the search is too large",
        })
    }
}

impl std::error::Error for NoPath {}

/// The memory of searches. It holds nothing of a world, so one can serve many, and it allocates
/// only for a search larger than any before.
#[derive(Debug, Default)]
pub struct Pathfinder {
    frontier: Frontier,
    corners: Vec<Corner>,
    waypoints: Vec<[i32; 3]>,
}

impl Pathfinder {
    /// The waypoints after `from`, in units, each on its floor. The last is `to`, or the nearest
    /// place in its cell where a body fits.
    ///
    /// A body arrives if it is [steered](crate::steer) at each in turn. The work done is taken
    /// from `budget`: see [`TICK_BUDGET`](crate::limits::TICK_BUDGET).
    ///
    /// # Errors
    /// Either end is in a wall, `to` is in a barrier, nothing leads from one to the other, or the
    /// budget does not suffice. Only a goal that barriers cut off takes a search to refuse.
    pub fn find(
        &mut self,
        atlas: &mut Atlas,
        terrain: &Terrain,
        from: [i32; 3],
        to: [i32; 3],
        budget: &mut u32,
    ) -> Result<&[[i32; 3]], NoPath> {
        charged(budget, |budget, work| {
            let spots = ends(atlas, terrain, [from, to], budget, work)?;
            let start = Corner::start(terrain, [from[0], from[1]], spots[0], work);
            let end = Corner::end(terrain, [to[0], to[1]], spots[1], work);
            self.waypoints.clear();
            if start.reaches(terrain, &end, work) {
                self.waypoints.push(end.position(terrain));
                return Ok(());
            }
            let last = search(&mut self.frontier, (atlas, terrain), spots, budget, work)?;
            self.corners.clear();
            self.corners.push(end);
            trace(terrain, &self.frontier.nodes, last, &mut self.corners);
            self.corners.push(start);
            self.corners.reverse();
            pull(terrain, &self.corners, budget, work, &mut self.waypoints);
            Ok(())
        })?;
        Ok(&self.waypoints)
    }

    /// The length in cells of the path that [`find`](Self::find) smooths: the shortest from cell to
    /// cell, eight ways, without cutting a corner. Heights add nothing to it.
    ///
    /// # Errors
    /// Those of `find`.
    pub fn length(
        &mut self,
        atlas: &mut Atlas,
        terrain: &Terrain,
        from: [i32; 3],
        to: [i32; 3],
        budget: &mut u32,
    ) -> Result<f64, NoPath> {
        let mut index = charged(budget, |budget, work| {
            let spots = ends(atlas, terrain, [from, to], budget, work)?;
            search(&mut self.frontier, (atlas, terrain), spots, budget, work)
        })?;
        let (nodes, mut straight, mut diagonal) = (&self.frontier.nodes, 0, 0);
        while index != 0 {
            let node = nodes[index as usize];
            let (cell, parent) = (node.key.cell(), nodes[node.parent as usize].key.cell());
            let [x, y] = [0, 1].map(|axis| cell[axis].abs_diff(parent[axis]));
            (straight, diagonal, index) =
                (straight + x.abs_diff(y), diagonal + x.min(y), node.parent);
        }
        Ok(f64::from(straight) + f64::from(diagonal) * SQRT_2)
    }
}

/// Runs a query that is given the budget and counts its work.
fn charged<T>(
    budget: &mut u32,
    query: impl FnOnce(u32, &mut u32) -> Result<T, NoPath>,
) -> Result<T, NoPath> {
    let mut work = QUERY_WORK;
    let result = query(*budget, &mut work);
    *budget =
        if matches!(result, Err(NoPath::OutOfBudget)) { 0 } else { budget.saturating_sub(work) };
    result
}

/// The floors under both ends, if a search between them is worth starting.
fn ends(
    atlas: &mut Atlas,
    terrain: &Terrain,
    positions: [[i32; 3]; 2],
    budget: u32,
    work: &mut u32,
) -> Result<[Spot; 2], NoPath> {
    let barriers = terrain.barriers();
    *work += (2 * barriers.len() / BARRIERS_PER_WORK) as u32;
    let [Some(start), Some(goal)] = positions.map(|at| Spot::under(terrain, at)) else {
        return Err(NoPath::Unreachable);
    };
    let is_shut = barriers.iter().any(|barrier| goal.span.is_barred(goal.cell, barrier));
    if is_shut || !atlas.joins(start, goal) {
        return Err(NoPath::Unreachable);
    }
    if budget == 0 {
        return Err(NoPath::OutOfBudget);
    }
    atlas.follow(barriers);
    Ok([start, goal])
}
