//! The bounds of a game. Unless one says otherwise, going past it is an error at set-up.

use std::ops::RangeInclusive;

/// Ticks a second.
pub const TICK_HZ: RangeInclusive<u16> = 20..=120;

/// A game's components. About a third are Throng's own.
pub const MAX_COMPONENTS: usize = 96;

/// The size of all replicated components together, with two bytes for each. One entity's update
/// then fits the smallest snapshot. Throng's own take 175.
pub const MAX_FIELD_BYTES: usize = 240;

/// The maps of one game.
pub const MAX_MAPS: usize = 4096;

/// A map that is longer than this is *seamless*: its shared instance is cut into regions, one for
/// each shard. So is the first map, whatever its size.
pub const SEAMLESS_ABOVE_M: f32 = 512.0;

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

/// The characters who hear a line that is said to those nearby, with the speaker. The nearest do.
pub const MAX_LISTENERS: usize = 100;

/// The entities that one world looks at in a tick to find them. Further lines are refused.
pub(crate) const EARSHOT_LOOKS_PER_TICK: usize = 16_384;

/// A character's name.
pub const MAX_NAME_BYTES: usize = 96;

/// An aimed attack is judged as its caster saw the world, up to this long ago.
pub const MAX_REWIND_MS: u32 = 200;

/// The conditions of one entity. A further one pushes out the first to end of those that are as
/// harmful or helpful as it is, or else of all.
pub const MAX_CONDITIONS: usize = 32;

/// The spells that one entity has cooling down. A further one cannot be cast.
pub const MAX_COOLDOWNS: usize = 48;

/// The entries of a threat table. A further one pushes out the lowest.
pub const MAX_THREATS: usize = 64;

/// The creatures that one entity knows to be engaged with it. Further ones get no threat for its healing.
pub const MAX_FOES: usize = 32;

/// The creatures that answer one call for help.
pub const MAX_HELPERS: usize = 8;

/// The dungeons that a character is bound to. It cannot enter a further one.
pub const MAX_BINDINGS: usize = 16;

/// The projectiles in one world. A further one is refused as busy.
pub const MAX_MISSILES: usize = 4096;

/// The waypoints that a creature remembers. It plans again after the last.
pub(crate) const MAX_WAYPOINTS: usize = 16;

/// The equipped items of a character with all their affixes.
pub(crate) const MAX_PIECES: usize =
    throng_content::limits::MAX_SLOTS * (1 + throng_codec::limits::MAX_AFFIXES);

/// The fields of one deed.
pub(crate) const MAX_DEED_BYTES: usize = 1024;

/// The members of a party or a raid.
pub const MAX_PARTY: usize = throng_content::limits::MAX_RAID_SIZE;

/// The modules of one game.
pub const MAX_MODULES: usize = 16;

/// The counters and gauges of one module.
pub const MAX_METRICS: usize = 16;

/// A module's share of one tick, in microseconds.
pub const MODULE_BUDGET_US: RangeInclusive<u32> = 10..=1_000_000;

/// A module is throttled for up to so many ticks to make up for what it has overrun.
pub const MAX_OVERRUN_TICKS: u32 = 60;

/// One that takes more than so many budgets in each of that many ticks, throttled or not, has failed once.
pub const MAX_OVERRUN_FACTOR: u32 = 4;

/// A module that fails this often within one minute of the clock is switched off.
pub const MAX_FAILURES_A_MINUTE: u64 = 10;

/// The entities that one module spawns on a shard in a tick. Further ones are refused as busy.
pub const MODULE_SPAWNS_PER_TICK: u32 = 256;

/// The events that follow from one, as modules answer each with more. Further ones are dropped, which
/// is logged.
pub const MAX_CHAINED_EVENTS: u32 = 64;

/// The fields of a module's deed. Its actions are [smaller](MAX_ACTION_BYTES).
pub const MAX_MODULE_DEED_BYTES: usize = 768;

/// The fields of a module's call to the realm.
pub const MAX_CALL_BYTES: usize = 64 << 10;

/// The key by which a module's deed is carried out once.
pub const MAX_ONCE_BYTES: usize = 64;

/// What an entity says aloud, with its name.
pub const MAX_SPEECH_BYTES: usize = 216;

/// The name that a module gives an extra.
pub const MAX_ALIAS_BYTES: usize = 32;

/// A module's lines that wait to be logged. The oldest are dropped.
pub(crate) const WAITING_LOG_LINES: usize = 64;
