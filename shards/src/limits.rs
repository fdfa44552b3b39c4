//! The bounds of a shard, and what happens at each.

use std::ops::RangeInclusive;

use throng_codec::limits::VIEW_SLOTS;
use throng_codec::quantise::UNITS_PER_METRE;
use throng_netio::Rate;

/// The shards of one server.
pub const SHARDS: RangeInclusive<usize> = 1..=throng_core::World::MAX_SHARDS;

/// The players of one server. Further joins are refused with a retry delay.
pub const PLAYERS: RangeInclusive<u32> = 1..=1_000_000;

/// The players that a shard has room for from the start, which is more than a core can serve.
pub(crate) const RESERVED_PLAYERS: usize = 16_384;

/// How far a player sees. Snapshots can place an entity up to 512 m from its observer.
pub const VIEW_M: RangeInclusive<f32> = 1.0..=400.0;

/// The entities in one view. The nearest are kept. The other slots hold those that are leaving.
pub const VIEW_ENTITIES: RangeInclusive<usize> = 1..=VIEW_SLOTS - 64;

/// A shard that falls this far behind the clock skips ticks, and counts them as shed.
pub(crate) const MAX_LAG_US: u64 = 600_000;

/// An entity changes shard only this far beyond a border, so that one that walks along it stays.
pub(crate) const HANDOFF_MARGIN_UNITS: i32 = 2 * UNITS_PER_METRE;

/// An entity leaves a view only this far beyond its edge.
pub(crate) const VIEW_MARGIN_M: f32 = 2.0;

/// Entities are mirrored this much further than a player at the border sees.
pub(crate) const GHOST_MARGIN_M: f32 = 8.0;

/// A ghost that its owner has not refreshed for this long is removed.
pub(crate) const GHOST_LIFETIME_S: u64 = 1;

/// The batches that one ring holds. See [`lanes`](crate::lanes) for what happens when it is full.
pub(crate) const RING_BATCHES: usize = 16;

/// How often in one tick forwarded datagrams are posted.
pub(crate) const FORWARD_POSTS_PER_TICK: u64 = 8;

/// The entities handed to one shard in one tick. The others stay until the next.
pub(crate) const HANDOFFS_PER_BATCH: usize = 256;

/// The datagrams forwarded to one shard in one post. The others are dropped.
pub(crate) const FORWARDS_PER_BATCH: usize = 256;

/// A datagram that has been forwarded this often is dropped.
pub(crate) const MAX_HOPS: u8 = 4;

/// The inputs that wait for one player. The oldest are dropped.
pub(crate) const QUEUED_INPUTS: usize = 64;

/// A player's requests, with one more for each KiB in or out. The others are ignored and counted.
pub(crate) const REQUEST_RATE: Rate = Rate::new(500, 1000);

/// The candidates that one search for a view considers. Beyond that it searches a smaller circle.
pub(crate) const VIEW_CANDIDATES: usize = 2048;
