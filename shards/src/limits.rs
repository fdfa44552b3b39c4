//! The bounds of a shard, and what happens at each.

use std::ops::RangeInclusive;

use throng_codec::limits::VIEW_SLOTS;
use throng_codec::quantise::UNITS_PER_METRE;
use throng_netio::Rate;

/// The shards of one server.
pub const SHARDS: RangeInclusive<usize> = 1..=throng_core::Ids::MAX_SHARDS;

/// The players of one server. Further ones wait in the queue.
pub const PLAYERS: RangeInclusive<u32> = 1..=1_000_000;

/// The players in the login queue. Further ones are turned away with a retry delay.
pub const QUEUED: RangeInclusive<u32> = 0..=1_000_000;

/// The open instances besides the shared one of each map. A journey to one more does not take place.
pub const INSTANCES: RangeInclusive<u32> = 1..=1_000_000;

/// How long an instance stays open without a player.
pub const INSTANCE_IDLE_S: RangeInclusive<u32> = 0..=604_800;

/// How long it does while nine tenths of the instances that may be open are.
pub(crate) const CROWDED_IDLE_S: u32 = 10;

/// The batches that one ring between two shards holds. On a full ring entities and actions wait,
/// and ghosts and forwarded datagrams are dropped.
pub const RING_BATCHES: RangeInclusive<usize> = 2..=1024;

/// The players who enter the world in one tick, for each eight shards. The others wait in the queue.
/// While any shard sheds snapshots it is one, because nobody who is let in can be shed again.
pub(crate) const ENTRIES_PER_TICK: usize = 32;

/// The players in the queue who are told their place in one tick.
pub(crate) const PLACES_PER_TICK: usize = 256;

/// The players that a shard has room for from the start, which is more than a core can serve.
pub(crate) const RESERVED_PLAYERS: usize = 16_384;

/// How far a player sees. Snapshots can place an entity up to 512 m from its observer.
pub const VIEW_M: RangeInclusive<f32> = 1.0..=400.0;

/// The entities in one view. The nearest are kept. The other slots hold those that are leaving.
pub const VIEW_ENTITIES: RangeInclusive<usize> = 1..=VIEW_SLOTS - 64;

/// A shard that stays this far behind the clock starts to shed.
pub(crate) const OVERLOAD_LAG_US: u64 = 100_000;

/// One that falls this far behind all the same skips ticks.
pub(crate) const MAX_LAG_US: u64 = 600_000;

/// An entity changes shard only this far beyond a border, so that one that walks along it stays.
pub(crate) const HANDOFF_MARGIN_UNITS: i32 = 2 * UNITS_PER_METRE;

/// Once cuts have moved, each entity has its own border, up to this far from the common one.
pub(crate) const BLUR_UNITS: i32 = 4 * UNITS_PER_METRE;

/// An entity leaves a view only this far beyond its edge.
pub(crate) const VIEW_MARGIN_M: f32 = 2.0;

/// Entities are mirrored this much further than a player at the border sees.
pub(crate) const GHOST_MARGIN_M: f32 = 8.0;

/// A ghost that its owner has not refreshed for this long is removed.
pub(crate) const GHOST_LIFETIME_S: u64 = 1;

/// The notices that wait for one shard. Beyond that, whatever would make more is put off.
pub(crate) const MAX_WAITING_NOTICES: usize = 1 << 16;

/// The actions that one shard has sent and that have not ended yet. Further ones are refused. The
/// realm's letters count too, and wait.
pub(crate) const ACTIONS_UNDER_WAY: usize = 1 << 14;

/// The actions from other threads that wait for a shard's next tick. Further ones are refused.
pub(crate) const OUTSIDE_ACTIONS: usize = 64;

/// The batches, one a tick, that wait for the realm. While they are all there, the next one grows.
pub(crate) const REALM_BATCHES: usize = 64;

/// Beyond this, periodic saves wait and players' requests are refused as busy.
pub(crate) const REALM_BATCH_BYTES: usize = 1 << 20;

/// Beyond this, deeds are dropped and counted, so kills drop no loot and count for no quest.
pub(crate) const REALM_DEED_BYTES: usize = 4 * REALM_BATCH_BYTES;

/// The realm's orders that one shard takes in a tick. Further ones wait at the realm.
pub(crate) const REALM_ORDERS: usize = 2048;

/// While this many wait there for one shard, the realm takes no work.
pub(crate) const WAITING_ORDERS: usize = 1 << 18;

/// The lines of chat that one shard's players are given in a tick. Each wakes a connection, which
/// takes about 15 µs. Every home shard has an equal share of them.
pub(crate) const CHAT_PER_TICK: usize = 256;

/// The lines of one reach that wait for a home shard. Further ones are dropped and counted.
pub(crate) const CHAT_LINES: usize = 1024;

/// So are those that find this many receivers waiting.
pub(crate) const CHAT_DELIVERIES: usize = 1 << 15;

/// And those for a connection that has this many segments unacknowledged, so that chat never takes
/// the room of a letter.
pub(crate) const CHAT_BACKLOG: usize = 32;

/// The characters that one shard of a world node sends after their instance, twice a second.
pub(crate) const MOVES_OUT: usize = 128;
/// How often a world node tells its realms which copies it has open.
pub(crate) const ROLL_CALL_S: u64 = 30;
/// The faults that wait to be logged. Further ones are only counted.
pub(crate) const INCIDENTS: usize = 16;

/// Terrain is loaded this far around any entity, and this far beyond a player's view.
pub(crate) const LOADING_MARGIN_M: f32 = 40.0;

/// A client can have terrain loaded this far from its player. Requests beyond it are refused.
pub(crate) const TERRAIN_REACH_M: f32 = 1200.0;

/// A sector is unloaded this long after anybody was near it.
pub(crate) const SECTOR_LINGER_S: u64 = 10;

/// The sectors that one shard has on order with the loader, and as many places for travellers.
/// Further ones wait.
pub(crate) const LOADER_ORDERS: usize = 128;

/// The creatures that one zone makes or sends away in one tick. The others wait.
pub(crate) const SPAWNS_PER_TICK: usize = 256;

/// The creatures that it checks for being still there in one tick.
pub(crate) const MUSTERS_PER_TICK: usize = 16 * SPAWNS_PER_TICK;

/// The time from one look for missing creatures to the next. It is short if one is due back.
pub(crate) const MUSTER_MS: RangeInclusive<u64> = 500..=5000;

/// Creatures are awake this far beyond a player's view.
pub(crate) const WAKING_MARGIN_M: f32 = 16.0;

/// After a reload, the rules look at all entities within this time, and at any that acts at once.
pub(crate) const RELOAD_SPREAD_MS: u64 = 500;

/// How often in one tick forwarded datagrams are posted.
pub(crate) const FORWARD_POSTS_PER_TICK: u64 = 8;

/// The entities that one shard hands off in one tick. The others stay until the next.
pub(crate) const HANDOFFS_PER_TICK: usize = 256;

/// The datagrams forwarded to one shard in one post. The others are dropped.
pub(crate) const FORWARDS_PER_BATCH: usize = 256;

/// A datagram that has been forwarded this often is dropped.
pub(crate) const MAX_HOPS: u8 = 4;

/// The inputs that wait for one player. The oldest are dropped.
pub(crate) const QUEUED_INPUTS: usize = 64;

/// A player's requests, with one more for each KiB in or out. The others are ignored and counted.
pub(crate) const REQUEST_RATE: Rate = Rate::new(500, 1000);

/// A request to the realm counts as this many. Beyond that rate it is refused as busy.
pub(crate) const REALM_REQUEST_COST: usize = 5;

/// The requests for players' names that one shard takes in a tick. The others are ignored and counted.
pub(crate) const NAME_REQUESTS: usize = 1024;

/// How long a character whose connection has dropped waits in the world.
pub const RESUME_S: RangeInclusive<u32> = 0..=3600;

/// How often a character is saved. That leaves a second for the commit.
pub(crate) const SAVE_INTERVAL_S: u64 = 4;

/// The candidates that one search for a view considers. Beyond that it searches a smaller circle.
pub(crate) const VIEW_CANDIDATES: usize = 2048;

// A keeper renews its need for a sector only when it counts the creatures.
const _: () = assert!(*MUSTER_MS.end() < 1000 * SECTOR_LINGER_S && OVERLOAD_LAG_US < MAX_LAG_US);
const _: () = assert!(CHAT_PER_TICK >= *SHARDS.end());

/// The comings and goings of one shard that wait to be logged. Further ones are only counted.
pub(crate) const TRAFFIC: usize = 256;

/// A shard that stops waits this long for a stalled one, which may still hand it a player or a save.
pub(crate) const STOP_PATIENCE_S: u64 = 3;
