//! The bounds of a search, and the prices of its work.

use throng_codec::quantise::UNITS_PER_METRE;
use throng_movement::limits::{HEIGHT_UNITS, MAX_PLANES, MAX_SIDE_CELLS, RADIUS_UNITS};

/// The work that one shard should spend on paths in one tick: about half a millisecond.
///
/// A unit is one scan along a row or a column of a sector, about 20 ns. Other work is priced to
/// match. Units are counted and never timed, so a query costs the same on every machine.
pub const TICK_BUDGET: u32 = 25_000;

/// The most places that one search remembers, at about 40 bytes each. One that needs more is out
/// of budget. [`TICK_BUDGET`] pays for far fewer.
pub const MAX_NODES: usize = 1 << 22;

/// The highest ledge that a path goes up or down, as in [`throng_movement::physics`].
pub const STEP_UNITS: i32 = UNITS_PER_METRE / 2;

/// How near a body must come to a waypoint before it turns to the next.
pub const ARRIVAL_UNITS: i32 = UNITS_PER_METRE / 8;

/// The room that a shortcut leaves on each side of a body, for turning early and steering coarsely.
pub(crate) const MARGIN_UNITS: i32 = 3 * UNITS_PER_METRE / 16;

/// The longest shortcut along either axis. An input has few directions, so on a longer one a slow
/// body would drift out of the margin.
pub(crate) const MAX_SHORTCUT_UNITS: u32 = 64 * UNITS_PER_METRE as u32;

/// A shortcut can begin or end this often along a straight part of a path.
pub(crate) const CORNER_SPACING_CELLS: u32 = 16;

/// The floors of one cell.
pub(crate) const MAX_STOREYS: usize = MAX_PLANES.div_ceil(2);

/// The price of starting a query.
pub(crate) const QUERY_WORK: u32 = 10;
/// The price of offering a place to the queue, and of taking one from it.
pub(crate) const NODE_WORK: u32 = 3;
/// The price of reading the floors around one cell.
pub(crate) const CAREFUL_WORK: u32 = 12;
/// The price of a body's way through one column of cells.
pub(crate) const COLUMN_WORK: u32 = 4;
/// So many barriers are looked through for one unit.
pub(crate) const BARRIERS_PER_WORK: usize = 8;

const _: () = {
    // At most one floor of a cell is then within a step of any height.
    assert!(2 * STEP_UNITS < HEIGHT_UNITS);
    assert!(ARRIVAL_UNITS < MARGIN_UNITS && RADIUS_UNITS + MARGIN_UNITS <= UNITS_PER_METRE / 2);
    // A node's key is two coordinates and a storey.
    assert!(MAX_SIDE_CELLS <= 1 << 14 && MAX_STOREYS <= 4);
};
