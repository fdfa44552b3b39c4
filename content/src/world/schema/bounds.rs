//! The ranges that several keys share.

pub(super) use crate::limits::*;
use crate::world::shape::Bounds;

pub(super) const SHARE: Bounds = between(0.0, 1.0);
pub(super) const FACTOR: Bounds = between(0.0, 1_000.0);
pub(super) const AMOUNT: Bounds = between(0.0, 1e9);
pub(super) const SIGNED: Bounds = between(-1e9, 1e9);
pub(super) const POINTS: Bounds = between(0.0, 10_000.0);
pub(super) const LEVEL: Bounds = between(1.0, 255.0);
pub(super) const CELLS: Bounds = between(0.0, MAX_STORAGE_CELLS as f64);
pub(super) const TEAM: Bounds = between(1.0, MAX_TEAM_SIZE as f64);

pub(super) const SECONDS: Bounds = between(0.0, MAX_DURATION_S as f64);
/// A duration for which zero would mean that the thing never happens, or happens every tick.
pub(super) const LASTING: Bounds = between(0.05, MAX_DURATION_S as f64);
/// The duration of a forced movement. A distance is divided by it.
pub(super) const PUSH: Bounds = between(0.05, 4.0);

pub(super) const REACH: Bounds = between(0.0, MAX_REACH_M as f64);
pub(super) const HEIGHT: Bounds = between(-(MAX_HEIGHT_M as f64), MAX_HEIGHT_M as f64);
pub(super) const CELL: Bounds = between(0.0, (MAX_SIDE_CELLS - 1) as f64);
pub(super) const SIDE: Bounds = between(1.0, MAX_SIDE_CELLS as f64);

pub(super) const PROSE: Bounds = bytes(MAX_TEXT_BYTES);
pub(super) const MODIFIERS: Bounds = at_most(MAX_MODIFIERS);
pub(super) const SPELLS: Bounds = at_most(MAX_KNOWN_SPELLS);

/// Limits a number, or those in a list.
pub const fn between(min: f64, max: f64) -> Bounds {
    Bounds { numbers: Some([min, max]), count: None, bytes: None }
}

/// Limits the entries of a list or a table.
pub const fn at_most(count: usize) -> Bounds {
    Bounds { numbers: None, count: Some([0, count]), bytes: None }
}

/// Limits the length of a text, or of those in a list.
pub const fn bytes(max: usize) -> Bounds {
    Bounds { numbers: None, count: None, bytes: Some(max) }
}
