//! The times and the bounds of the bus.

use std::time::Duration;

/// How often each node says how it is doing.
pub(super) const BEACON: Duration = Duration::from_millis(500);
/// One that has not for this long is silent. If it does not hear itself, NATS is away.
pub(super) const SILENCE: Duration = Duration::from_millis(2500);
/// A silent one is listed for this long, unless another takes its name.
pub(super) const MEMORY: Duration = Duration::from_secs(600);
/// The nodes that are listed. Further ones are ignored.
pub(super) const MEMBERS: usize = 4096;
/// The maps that a node names when it does. It has more all the same.
pub(super) const SHOWN_MAPS: usize = 32;
/// Its last words leave in this time.
pub(super) const FAREWELL: Duration = Duration::from_millis(100);

/// NATS must take messages of this size.
pub(super) const LEAST_PAYLOAD_BYTES: usize = 32 << 10;
/// None is larger than this, whatever it takes.
pub(super) const MOST_PAYLOAD_BYTES: usize = 128 << 10;
/// What waits to be sent, and the frames that wait to be taken. Further ones are lost, and repeated.
pub(super) const WAITING_WISHES: usize = 8192;
pub(super) const WAITING_FRAMES: usize = 8192;

/// The calls that a node has open, as the caller and as the called. Further ones fail, or wait.
pub(super) const OPEN_CALLS: usize = 8192;
/// No call takes longer, and it is remembered for as long again, so that no repeat runs twice.
pub(super) const CALL: Duration = Duration::from_secs(120);
/// The body of a request or an answer, such as a world that is deployed.
pub(crate) const BODY_BYTES: usize = throng_realm::cluster::limits::UNREAD_BYTES - (1 << 20);
