//! The bounds of the wire format.

/// The largest datagram. It fits every IPv6 path and common tunnels without IP fragmentation.
pub const MAX_DATAGRAM_BYTES: usize = 1200;

/// The largest reliable message. A larger one is refused when it is sent.
pub const MAX_MESSAGE_BYTES: usize = 1 << 20;

/// Messages of at most this size are never compressed.
pub const COMPRESS_ABOVE_BYTES: usize = 512;

/// The most ticks of input in one message. A message with more is malformed.
pub const MAX_INPUTS_PER_MESSAGE: usize = 16;

/// The symbols that one direction of a connection remembers. Later strings are sent in full.
pub const MAX_SYMBOLS: usize = 1024;

/// The longest string that becomes a symbol. Longer ones are sent in full.
pub const MAX_SYMBOL_BYTES: usize = 64;

/// The slots by which snapshots name the entities in one client's view.
pub const VIEW_SLOTS: usize = 512;

/// The number before a connection's first input, and before its first snapshot. Both wrap within
/// seconds, so that a client which gets that wrong fails at once and not after an hour.
pub const NUMBERS_START: u16 = 65_400;

/// The first message tag of the modules that come with Throng.
pub const FIRST_MODULE_TAG: u32 = 512;

/// The first message tag that belongs to games. Lower tags belong to Throng.
pub const FIRST_GAME_TAG: u32 = 1024;

/// The requests to the realm that a character may have without an outcome. Further ones are
/// refused as busy.
pub const MAX_OPEN_REQUESTS: usize = 64;

/// One of those. A larger one is refused.
pub const MAX_REQUEST_BYTES: usize = 4096;

/// Cells along one side of a terrain chunk.
pub const CHUNK_SIDE_CELLS: usize = 32;

/// The prefixes and suffixes of one item.
pub const MAX_AFFIXES: usize = 10;
