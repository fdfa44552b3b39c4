//! The bounds of the transport, and what happens at each.

use throng_codec::Header;
use throng_codec::limits::{MAX_DATAGRAM_BYTES, MAX_MESSAGE_BYTES};

use crate::Rate;

/// The version that handshakes carry. A peer with another is told to update.
pub const PROTOCOL_VERSION: u16 = 1;

/// The largest unreliable message. A larger one is refused when it is sent.
pub const MAX_UNRELIABLE_BYTES: usize = SEGMENT_BYTES - 2;

/// A token that expires later than this from now is refused.
pub const MAX_TOKEN_LIFETIME_S: u64 = 300;

/// The addresses that one token names. A token with more is not read.
pub const MAX_TOKEN_SERVERS: usize = 8;

/// Where a player address takes WebSockets, whose binary messages are datagrams.
pub const GATEWAY_PATH: &str = "/api/v1/gateway";

/// The Poly1305 tag.
pub(crate) const TAG_BYTES: usize = 16;

/// What fits between the header and the tag.
pub(crate) const MAX_PAYLOAD_BYTES: usize = MAX_DATAGRAM_BYTES - Header::BYTES - TAG_BYTES;

/// The data in one frame, and the size of a pooled block.
pub(crate) const SEGMENT_BYTES: usize = 1120;

/// Three varints.
pub(crate) const MAX_ACK_BYTES: usize = 10 + 5 + 10;

/// A fragment's kind, id, index, total and length.
pub(crate) const MAX_FRAME_HEADER_BYTES: usize = 1 + 10 + 2 + 3 + 2;

/// The segments of one channel that may be in flight. The sender waits; a segment beyond the
/// window is dropped as malformed.
pub(crate) const WINDOW_SEGMENTS: usize = 64;

/// The segments that one reliable channel queues. A message that does not fit is refused.
pub(crate) const MAX_QUEUED_SEGMENTS: usize = 2048;

/// The unreliable segments that wait for the next flush. A message that does not fit is refused.
pub(crate) const MAX_UNRELIABLE_SEGMENTS: usize = 8;

/// The datagrams that one flush of a connection sends. The rest waits for the next.
pub(crate) const MAX_DATAGRAMS_PER_FLUSH: usize = 16;

/// A connection that holds more blocks than this cannot borrow from the last quarter of the pool.
pub(crate) const MODEST_BLOCKS: usize = 16;

/// A connection is closed if a fragmented message stops arriving, a gap in a channel stays open, or
/// reliable messages stop being acknowledged, for this long. All three hold pooled memory.
pub(crate) const STALL_TIMEOUT_US: u64 = 30_000_000;

/// A connection that has sent nothing for this long sends an empty datagram.
pub(crate) const KEEP_ALIVE_US: u64 = 1_000_000;

/// The pause between repeats of a handshake datagram or an address challenge.
pub(crate) const RETRY_US: u64 = 250_000;

/// A cookie older than this is answered with a new one.
pub(crate) const COOKIE_LIFETIME_US: u64 = 20_000_000;

/// The spent tokens that one gate remembers. Beyond that, joins are refused until some expire.
pub(crate) const MAX_SPENT_TOKENS: usize = 1 << 18;

/// The datagrams from unproven addresses that one gate answers. The others are dropped, and their
/// senders try again.
pub(crate) const UNPROVEN_RATE: Rate = Rate::new(8000, 2048);

/// The same for those with a valid cookie, which cost more and which spoofing cannot crowd out.
pub(crate) const PROVEN_RATE: Rate = Rate::new(4000, 2048);

/// The same for sealed datagrams from another address than their connection's.
pub(crate) const STRANGER_RATE: Rate = Rate::new(10_000, 2048);

/// While half of one of those bursts is used up, a datagram counts this often against its source.
/// Sources that flood then run dry, and leave the rest to those that do not.
pub(crate) const PRESSURE_COST: usize = 40;

/// The rate limiters that source addresses hash into. Sources that collide share one.
pub(crate) const SOURCE_BUCKETS: usize = 1 << 14;

const _: () = {
    assert!(MAX_ACK_BYTES + MAX_FRAME_HEADER_BYTES + SEGMENT_BYTES <= MAX_PAYLOAD_BYTES);
    assert!(2 * MAX_MESSAGE_BYTES.div_ceil(SEGMENT_BYTES) <= MAX_QUEUED_SEGMENTS);
    assert!(WINDOW_SEGMENTS <= u64::BITS as usize);
    assert!(MAX_UNRELIABLE_SEGMENTS < MAX_DATAGRAMS_PER_FLUSH);
};
