//! The bounds of one gateway connection that no setting changes.

use std::time::Duration;

use throng_netio::Rate;

/// What waits for a peer that reads slowly. Beyond it datagrams are dropped, which the shard
/// takes as loss, and answers by sending less.
pub(super) const QUEUED_BYTES: usize = 64 << 10;

/// It is cleared for each read, so a larger one costs time.
pub(super) const READ_BUFFER_BYTES: usize = 2048;

/// The datagrams that go to a peer in one write.
pub(super) const BATCH_DATAGRAMS: usize = 16;

/// A peer that sends more messages, of any kind, is closed. The burst holds the inputs that
/// gather while TCP stalls.
pub(super) const MESSAGE_RATE: Rate = Rate::new(400, 2400);

/// A handshake costs a shard more than a sealed datagram, and counts as this many messages.
pub(super) const HANDSHAKE_COST: usize = 20;

/// How often a relay looks whether a side has fallen silent.
pub(super) const WATCH_INTERVAL: Duration = Duration::from_secs(1);

/// A peer has this long to take the reason for its end.
pub(super) const FAREWELL: Duration = Duration::from_secs(5);
