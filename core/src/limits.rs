//! The bounds of a game. Unless one says otherwise, going past it is an error at set-up.

use std::ops::RangeInclusive;

/// Ticks a second.
pub const TICK_HZ: RangeInclusive<u16> = 20..=120;

/// The components that a game can register.
pub const MAX_COMPONENTS: usize = 64;

/// The size of all replicated components together, with two bytes for each. One entity's update
/// then fits the smallest snapshot.
pub const MAX_FIELD_BYTES: usize = 120;

/// The maps of one game.
pub const MAX_MAPS: usize = 4096;

/// A map that is longer than this is *seamless*: its shared instance is cut into regions, one for
/// each shard. So is the first map, whatever its size.
pub const SEAMLESS_ABOVE_M: f32 = 512.0;

/// The kinds of creature on all maps.
pub const MAX_KINDS: usize = u16::MAX as usize;

/// The entities of one [`World`](crate::World). Spawning one more is a [`Fault`](crate::Fault).
pub const MAX_ENTITIES: usize = 1 << 22;

/// A game's own messages that one world takes in one tick, and as many that it sends. The rest
/// are refused.
pub const MAX_MAIL_MESSAGES: usize = 1 << 16;

/// The bytes of those.
pub const MAX_MAIL_BYTES: usize = 4 << 20;

/// One encoded [`Action`](crate::Action). A larger one is refused.
pub const MAX_ACTION_BYTES: usize = 240;

/// A system that has panicked sits out a second, and twice as long after each further panic, up
/// to this.
pub const MAX_SYSTEM_PAUSE_S: u64 = 64;

/// The cells of a [`Grid`](crate::Grid). A larger area gets larger cells.
pub(crate) const MAX_GRID_CELLS: usize = 1 << 16;

/// The entities that a region has room for from the start. Beyond that its columns double.
pub(crate) const RESERVED_ROWS: usize = 4096;

/// A character's name.
pub const MAX_NAME_BYTES: usize = 96;
