//! The bounds of a game. Going past one is an error when the game is set up.

use std::ops::RangeInclusive;

/// Ticks a second.
pub const TICK_HZ: RangeInclusive<u16> = 20..=120;

/// The components that a game can register.
pub const MAX_COMPONENTS: usize = 64;

/// The size of all replicated components together, with two bytes for each. One entity's update
/// then fits the smallest snapshot.
pub const MAX_FIELD_BYTES: usize = 120;

/// The kinds of creature on one map.
pub const MAX_KINDS: usize = u16::MAX as usize;

/// A game's own messages that one shard takes in one tick, and as many that it sends. The rest
/// are refused.
pub const MAX_MAIL_MESSAGES: usize = 1 << 16;

/// The bytes of those.
pub const MAX_MAIL_BYTES: usize = 4 << 20;

/// The cells of a [`Grid`](crate::Grid). A larger area gets larger cells.
pub(crate) const MAX_GRID_CELLS: usize = 1 << 16;

/// The entities that a shard has room for from the start. Beyond that its columns double.
pub(crate) const RESERVED_ROWS: usize = 4096;

pub(crate) fn reserved<T>() -> Vec<T> {
    Vec::with_capacity(RESERVED_ROWS)
}
