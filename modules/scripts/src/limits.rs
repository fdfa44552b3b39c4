//! The bounds of scripts. A call that would pass one is an error in the script.

/// The scripts of a world, without its libraries. Luau tells 256 kinds of memory apart.
pub(crate) const MAX_SCRIPTS: usize = 250;

/// The handlers and calendar events of one script.
pub(crate) const MAX_HANDLERS: usize = 4096;

/// The name of a variable, a key, a timer, a message, a deal or a calendar event.
pub(crate) const MAX_NAME_BYTES: usize = 48;

/// Tables within tables, in a value that leaves Lua.
pub(crate) const MAX_DEPTH: usize = 8;

/// Such a value, as JSON.
pub(crate) const MAX_VALUE_BYTES: usize = 1024;

/// All that scripts have `set` on one entity, as JSON.
pub(crate) const STATE_BYTES: usize = 512;

/// All that they have `save`d of one character, as JSON.
pub(crate) const SAVED_BYTES: usize = 2048;

/// The timers of one entity.
pub(crate) const MAX_TIMERS: usize = 8;

/// A timer, and the life of a creature that a script has spawned.
pub(crate) const MAX_WAIT_S: f64 = 7.0 * 86_400.0;

/// The realm's variables.
pub(crate) const MAX_VARIABLES: usize = 4096;

/// The changes of variables, announcements and spawns of one run of a handler.
pub(crate) const MAX_EFFECTS: usize = 48;

/// An announcement, or a line to one player.
pub(crate) const MAX_LINE_BYTES: usize = 240;

/// The creatures that one shard's scripts have in the world. Further ones are denied as busy.
pub(crate) const MAX_SUMMONED: usize = 2000;

/// What `me:near` finds. The nearest are kept.
pub(crate) const MAX_NEAR: usize = 64;

/// How far it looks.
pub(crate) const MAX_NEAR_M: f32 = 100.0;

/// The top level of a script, unless `run_ms` is more. `check` holds it to the same.
pub(crate) const LOADING_MS: u32 = 100;

/// All runs of one script in one second of a shard, unless twice `run_ms` is more. It is then unloaded.
pub(crate) const MAX_MS_A_SECOND: u32 = 250;

/// Its signals, lines, deals and changes for the realm in such a second.
pub(crate) const MAX_MESSAGES_A_SECOND: u32 = 2000;
