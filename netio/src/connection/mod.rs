//! One encrypted connection, as a state machine without I/O.

pub(crate) mod acks;
mod congestion;
pub(crate) mod frame;
mod migration;
mod queues;
mod receive;
mod transmit;

use std::mem::offset_of;
use std::ops::Range;

use throng_codec::ConnectionId;

use self::acks::ReplayWindow;
use self::congestion::Congestion;
use self::migration::Migration;
use self::queues::Queues;
pub use self::queues::{SendError, Sender};
use crate::keys::{Key, ReceiveKeys, SendKey};
use crate::limits::{KEEP_ALIVE_US, STALL_TIMEOUT_US};
use crate::reliable::Receiver;
use crate::{Allowance, Close, CloseReason, Host, Path};

/// What a handshake agreed on.
pub(crate) struct Agreement {
    pub id: ConnectionId,
    pub route: u8,
    pub path: Path,
    pub capabilities: u32,
    pub send_key: Key,
    pub receive_key: Key,
    /// Only a server has one. It challenges new addresses, and a client follows its route.
    pub challenge_secret: Option<Key>,
    pub rtt_us: u64,
}

/// One side of an encrypted connection with three channels.
///
/// Feed it datagrams with [`receive`](Self::receive), queue messages with
/// [`sender`](Self::sender), and call [`flush`](Self::flush) by [`due_us`](Self::due_us). Times
/// are microseconds on any clock that does not run backwards.
// The fields are in order of use: what every received datagram touches comes first, then what
// every sent one does. With ten thousand connections, each cache line is a miss.
#[repr(C)]
pub struct Connection {
    receive_keys: ReceiveKeys,
    window: ReplayWindow,
    heard_us: u64,
    allowance: Allowance,
    path: Path,
    id: ConnectionId,
    route: u8,
    is_server: bool,
    /// Something has arrived that the last acknowledgement did not cover.
    unacknowledged: bool,
    /// The peer waits for an acknowledgement, a challenge, a response or a close.
    urgent: bool,
    /// A fragmented message is arriving, or segments wait for an earlier one.
    assembling: bool,
    closed: Option<Close>,

    next_sequence: u64,
    sent_us: u64,
    send_key: SendKey,
    queues: Queues,
    congestion: Congestion,

    receivers: [Receiver; 2],
    migration: Option<Migration>,
    response: Option<u64>,
    /// The peer has yet to be told of `closed`.
    farewell: bool,
    capabilities: u32,
}

impl Connection {
    /// The bytes of a connection that receiving an ordinary datagram reads, to load them ahead.
    #[doc(hidden)]
    pub const RECEIVING_BYTES: [Range<usize>; 2] = [
        ReceiveKeys::CIPHER_OFFSET..ReceiveKeys::CIPHER_OFFSET + 48,
        offset_of!(Self, window) - 24..offset_of!(Self, sent_us),
    ];

    /// Those that its acknowledgements read too.
    #[doc(hidden)]
    pub const ACKNOWLEDGING_BYTES: Range<usize> =
        offset_of!(Self, congestion)..offset_of!(Self, congestion) + 64;

    /// The same for sending one.
    #[doc(hidden)]
    pub const SENDING_BYTES: [Range<usize>; 3] = [
        offset_of!(Self, window)..offset_of!(Self, send_key) + 80,
        offset_of!(Self, queues) - 40..offset_of!(Self, queues) + 2,
        offset_of!(Self, congestion)..offset_of!(Self, congestion) + 64,
    ];

    /// Those that sending writes and a prompt acknowledgement reads, which move with each datagram.
    #[doc(hidden)]
    #[inline]
    pub fn timing_bytes(&self) -> Range<usize> {
        let start = offset_of!(Self, congestion) + Congestion::send_time_offset(self.next_sequence);
        start - 4..start + 4
    }

    pub(crate) fn new(now_us: u64, agreement: Agreement) -> Self {
        let mut congestion = Congestion::new();
        congestion.sample_rtt(agreement.rtt_us);
        Self {
            window: ReplayWindow::new(),
            heard_us: now_us,
            allowance: Allowance::default(),
            path: agreement.path,
            id: agreement.id,
            route: agreement.route,
            is_server: agreement.challenge_secret.is_some(),
            unacknowledged: false,
            urgent: false,
            assembling: false,
            closed: None,
            receive_keys: ReceiveKeys::new(agreement.receive_key),
            send_key: SendKey::new(agreement.send_key, now_us),
            next_sequence: 1,
            sent_us: now_us,
            queues: Queues::new(0),
            congestion,
            receivers: [Receiver::new(true, 0), Receiver::new(false, 0)],
            migration: agreement.challenge_secret.map(Migration::new),
            response: None,
            farewell: false,
            capabilities: agreement.capabilities,
        }
    }

    /// The id in its datagrams' headers.
    #[inline]
    pub fn id(&self) -> ConnectionId {
        self.id
    }

    /// The route in the headers that it sends.
    #[inline]
    pub fn route(&self) -> u8 {
        self.route
    }

    /// Where it sends to.
    #[inline]
    pub fn path(&self) -> Path {
        self.path
    }

    /// The capability bits that both sides have.
    pub fn capabilities(&self) -> u32 {
        self.capabilities
    }

    /// The smoothed round trip, without the time that the peer held its acknowledgements.
    pub fn rtt_us(&self) -> u32 {
        self.congestion.rtt_us
    }

    /// The share of recently sent datagrams that were lost, from 0 to 1.
    pub fn loss(&self) -> f32 {
        self.congestion.loss
    }

    /// How much of its usual size unreliable data should have now, from a quarter to 1. It
    /// follows the path's loss and queueing delay.
    #[inline]
    pub fn unreliable_share(&self) -> f32 {
        self.congestion.share
    }

    /// Why it ended, once it has.
    #[inline]
    pub fn closed(&self) -> Option<Close> {
        self.closed
    }

    /// Whether any message waits to be sent or acknowledged.
    pub fn has_queued(&self) -> bool {
        self.queues.active
    }

    /// Lets messages be queued.
    pub fn sender<'a>(&'a mut self, host: &'a mut Host) -> Sender<'a> {
        Sender { queues: &mut self.queues, stock: &mut host.stock }
    }

    /// Ends the connection and drops what it has queued. The next flush tells the peer.
    pub fn close(&mut self, host: &mut Host, close: Close) {
        if self.closed.is_none() {
            self.end(host, close);
            self.farewell = true;
        }
    }

    /// Skips the sequences before `sequence`, so that a simulation reaches large ones.
    #[doc(hidden)]
    pub fn skip_to_sequence(&mut self, sequence: u64) {
        self.next_sequence = self.next_sequence.max(sequence);
    }

    /// Takes a server's connection off its host, to move it to another.
    pub fn detach(&self, host: &mut Host) {
        host.stock.pool.write_off(self.blocks());
    }

    /// Puts a [detached](Self::detach) connection on a host. The client learns `route` from the
    /// next datagram.
    pub fn attach(&mut self, host: &mut Host, route: u8) {
        host.stock.pool.take_over(self.blocks());
        (self.route, self.urgent) = (route, true);
    }

    /// Whether it has closed or the peer waits for an answer. This is cheaper than
    /// [`due_us`](Self::due_us), which otherwise only acknowledgements and sends bring forward.
    #[inline]
    pub fn is_urgent(&self) -> bool {
        self.urgent
    }

    /// When it next needs a flush. Zero means now.
    #[inline]
    pub fn due_us(&self, host: &Host) -> u64 {
        if self.urgent || self.closed.is_some() || self.queues.active && self.ready_bytes() > 0 {
            return 0;
        }
        let timers_us = self.deadline_us(host).min(self.sent_us + KEEP_ALIVE_US);
        self.resend_us().map_or(timers_us, |resend_us| timers_us.min(resend_us))
    }

    /// When it gives up on a peer that is silent, or that stalls a message in either direction.
    #[inline]
    fn deadline_us(&self, host: &Host) -> u64 {
        let silence_us = self.heard_us + host.settings.timeout_us;
        if !self.assembling && !self.queues.active {
            return silence_us;
        }
        let stalls = self
            .receivers
            .iter()
            .filter_map(Receiver::waiting_since_us)
            .chain(self.queues.waiting_since_us);
        let patience_us = STALL_TIMEOUT_US.max(host.settings.timeout_us);
        stalls.map(|progress_us| progress_us + patience_us).fold(silence_us, u64::min)
    }

    #[inline]
    fn resend_us(&self) -> Option<u64> {
        if !self.queues.active {
            return None;
        }
        let oldest_us =
            self.queues.reliable.iter().filter_map(|queue| queue.oldest_sent_us()).min()?;
        Some(oldest_us + self.congestion.resend_after_us())
    }

    fn blocks(&self) -> usize {
        self.queues.blocks() + self.receivers.iter().map(Receiver::blocks).sum::<usize>()
    }

    fn end(&mut self, host: &mut Host, close: Close) {
        (self.closed, self.queues.closed, self.urgent) = (Some(close), true, true);
        self.queues.clear(&mut host.stock.pool);
        self.receivers.iter_mut().for_each(|receiver| receiver.clear(&mut host.stock));
    }

    fn fail(&mut self, host: &mut Host, reason: CloseReason) {
        self.close(host, reason.into());
    }
}

#[cfg(test)]
impl Connection {
    /// Starts the counters of a new connection somewhere else. Do the same to its peer.
    pub(crate) fn start_counters_at(&mut self, sequence: u64, segment_id: u64) {
        self.next_sequence = sequence;
        self.queues = Queues::new(segment_id);
        self.receivers = [Receiver::new(true, segment_id), Receiver::new(false, segment_id)];
    }

    /// Seals any payload as this side's next datagram.
    pub(crate) fn seal_raw(&mut self, payload: &[u8]) -> Vec<u8> {
        let mut out = crate::SendBatch::default();
        self.emit(self.sent_us, self.path, &mut out, |_, packet| packet.writer.bytes(payload));
        out.datagrams()[0].bytes().to_vec()
    }
}
