//! The times and the bounds of a cluster.

use std::ops::RangeInclusive;

/// How long a renewal of a world node's lease holds.
pub const LEASE_S: RangeInclusive<u32> = 5..=600;
/// How often a node asks for one, and a realm raises its pulse.
pub(crate) const BEAT_US: u64 = 500_000;
/// A node that has been silent for this long is sent no players.
pub(crate) const UNRESPONSIVE_US: u64 = 2_000_000;
/// A realm waits this much longer than a lease, for clocks that differ in speed and for a late tick.
pub(crate) const LEASE_MARGIN_US: u64 = 1_000_000;
/// A realm forgets a link without a lease after this, and the node begins another.
pub(crate) const STRANGER_US: u64 = 20_000_000;
/// A standby takes over when the realm's pulse has stood still for this long.
pub const TAKEOVER_US: u64 = 3_000_000;

/// A stream has so much under way.
pub(crate) const WINDOW_BYTES: usize = 1 << 20;
/// It sends that again after a pause that doubles from the first of these up to the second.
pub(crate) const RESEND_US: RangeInclusive<u64> = 200_000..=800_000;
/// An acknowledgement waits this long for bytes to go with.
pub(crate) const ACK_DELAY_US: u64 = 20_000;
/// A stream's messages that wait to be taken. With more it takes nothing, so none can be larger.
pub const UNREAD_BYTES: usize = 512 << 20;
/// What a node keeps until a realm has committed it. With more, it ends the stays of that realm's characters.
pub(crate) const UNSETTLED_BYTES: usize = 256 << 20;
/// What its modules say while it has no lease. The rest is dropped.
pub(crate) const UNLEASED_BYTES: usize = 64 << 10;
/// While so much waits for a node, chat for it is dropped.
pub(crate) const CHAT_BACKLOG_BYTES: usize = 4 << 20;
/// With so much, its link is dropped, and it begins a new one as it does after a takeover.
pub(crate) const ORDER_BACKLOG_BYTES: usize = 256 << 20;

/// A node asks again for a character that another still has, after a pause that doubles within this.
pub(crate) const WAIT_US: RangeInclusive<u64> = 10_000..=500_000;
/// One whose client has not left with its token after this is sent away, or it could flee at any time.
pub(crate) const PARTING_S: u64 = 2;
/// A character that has not arrived after this is taken to have left.
pub(crate) const TRANSIT_S: u64 = 30;
/// A copy of a map whose node has not spoken of it for this long can open anywhere.
pub(crate) const COPY_S: u64 = 120;
/// The characters of a dead node that are taken out of the world in one commit.
pub(crate) const CLEARANCES_PER_ROUND: usize = 256;
/// A connect token holds for this long.
pub const TOKEN_S: u64 = 60;

const _: () = assert!(TAKEOVER_US + 3 * BEAT_US < *LEASE_S.start() as u64 * 1_000_000);
