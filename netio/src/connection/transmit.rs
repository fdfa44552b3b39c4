//! A datagram's way out: acknowledgements, queued messages and the caller's tail share one seal.

use throng_codec::{Channel, Flags, Header, Wire, Writer};

use super::Connection;
use super::frame::{Frame, TAIL};
use crate::limits::{
    MAX_ACK_BYTES, MAX_DATAGRAMS_PER_FLUSH, MAX_FRAME_HEADER_BYTES, MAX_PAYLOAD_BYTES,
};
use crate::{CloseReason, Host, Path, SendBatch};

/// A close is never acknowledged, so it is sent this often.
const FAREWELLS: usize = 3;

/// Leaves sequences for one more flush and the close. They never wrap, so no nonce repeats.
const LAST_SEQUENCE: u64 = u64::MAX - 2 * MAX_DATAGRAMS_PER_FLUSH as u64;

/// A payload that is being filled.
pub(super) struct Packet<'a> {
    pub writer: Writer<'a>,
    first: Option<(Channel, Flags)>,
    /// Room that frames must leave for the tail.
    reserved_bytes: usize,
}

impl Packet<'_> {
    /// Adds `frame` if it fits.
    fn push(&mut self, frame: Frame<'_>) -> bool {
        let fits = self
            .writer
            .attempt(|writer| writer.limited(self.reserved_bytes, |writer| frame.write(writer)));
        if fits && self.first.is_none() {
            self.first = Some(frame.summary());
        }
        fits
    }
}

impl Connection {
    /// Runs the timers and sends whatever is due.
    pub fn flush(&mut self, now_us: u64, host: &mut Host, out: &mut SendBatch) {
        if self.flush_all_but_last(now_us, host, out, 0) && self.due_us(host) <= now_us {
            self.emit(now_us, self.path, out, |this, packet| this.fill(now_us, host, packet));
        }
    }

    /// Like [`flush`](Self::flush), and ends the last datagram with one unreliable message that
    /// `tail` writes in place. Queued messages share that datagram if they leave `tail_bytes`.
    /// A closed connection does not call `tail`.
    ///
    /// # Panics
    /// If `tail` writes more than the writer has room for.
    #[inline]
    pub fn flush_with(
        &mut self,
        now_us: u64,
        host: &mut Host,
        out: &mut SendBatch,
        tail_bytes: usize,
        tail: impl FnOnce(&mut Writer<'_>),
    ) {
        if !self.flush_all_but_last(now_us, host, out, tail_bytes) {
            return;
        }
        self.emit(now_us, self.path, out, |this, packet| {
            if this.urgent || this.queues.active {
                packet.reserved_bytes = 1 + tail_bytes;
                this.fill(now_us, host, packet);
            }
            packet.writer.u8(TAIL);
            tail(&mut packet.writer);
        });
    }

    /// Sends until the rest fits one datagram beside `tail_bytes`. Says whether it is still open.
    #[inline]
    fn flush_all_but_last(
        &mut self,
        now_us: u64,
        host: &mut Host,
        out: &mut SendBatch,
        tail_bytes: usize,
    ) -> bool {
        if now_us >= self.deadline_us(host) {
            self.fail(host, CloseReason::TIMED_OUT);
        } else if self.next_sequence >= LAST_SEQUENCE {
            self.fail(host, CloseReason::EXHAUSTED);
        }
        let acked = self.congestion.largest_acked;
        self.send_key.rotate_if_due(
            now_us,
            host.settings.key_lifetime_us,
            acked,
            self.next_sequence,
        );
        if self.urgent {
            self.send_control(now_us, out);
        }
        if self.queues.active {
            self.expire_segments(now_us, host);
            for _ in 1..MAX_DATAGRAMS_PER_FLUSH {
                if self.fits_beside(tail_bytes) {
                    break;
                }
                self.emit(now_us, self.path, out, |this, packet| this.fill(now_us, host, packet));
            }
        }
        self.closed.is_none()
    }

    /// Control frames are rare, and each has a datagram of its own.
    fn send_control(&mut self, now_us: u64, out: &mut SendBatch) {
        let mut send = |this: &mut Self, path, frame: Frame<'_>| {
            this.emit(now_us, path, out, |_, packet| frame.write(&mut packet.writer));
        };
        if let Some(close) = self.closed {
            if std::mem::take(&mut self.farewell) {
                (0..FAREWELLS).for_each(|_| send(self, self.path, Frame::Close(close)));
            }
            return;
        }
        if let Some(secret) = self.response.take() {
            send(self, self.path, Frame::Response(secret));
        }
        if let Some((path, secret)) = self.migration.as_mut().and_then(|it| it.take_challenge()) {
            send(self, path, Frame::Challenge(secret));
        }
    }

    /// Marks the segments that have been in flight too long for sending again.
    fn expire_segments(&mut self, now_us: u64, host: &mut Host) {
        if self.resend_us().is_none_or(|resend_us| now_us < resend_us) {
            return;
        }
        let patience_us = self.congestion.resend_after_us();
        for queue in &mut self.queues.reliable {
            queue.settle(&mut host.stock.pool, |_, sent_us, bytes| {
                (now_us >= sent_us + patience_us).then(|| {
                    self.congestion.segment_lost(now_us, sent_us, bytes);
                    false
                })
            });
        }
        self.congestion.back_off();
    }

    /// About the bytes of the frames that could be sent now. It stops counting past a datagram.
    pub(super) fn ready_bytes(&self) -> usize {
        let mut total: usize = self.queues.unreliable.iter().map(|block| 3 + block.len()).sum();
        let mut room = self.congestion.room_bytes();
        for segment in self.queues.reliable.iter().flat_map(|queue| queue.waiting()) {
            if room == 0 || total > MAX_PAYLOAD_BYTES {
                break;
            }
            room = room.saturating_sub(segment.bytes.len());
            total += MAX_FRAME_HEADER_BYTES + segment.bytes.len();
        }
        total
    }

    fn fits_beside(&self, tail_bytes: usize) -> bool {
        let ready_bytes = self.ready_bytes();
        ready_bytes == 0 || MAX_ACK_BYTES + ready_bytes + tail_bytes < MAX_PAYLOAD_BYTES
    }

    /// Adds as many queued frames as fit.
    fn fill(&mut self, now_us: u64, host: &mut Host, packet: &mut Packet<'_>) {
        self.urgent = false;
        while self
            .queues
            .unreliable
            .first()
            .is_some_and(|block| packet.push(Frame::Unreliable(block)))
        {
            host.stock.pool.take_back(self.queues.unreliable.remove(0));
        }
        // The channels take turns at going first, so that neither starves the other.
        let mut channels = [Channel::Ordered, Channel::Unordered];
        channels.rotate_left(self.next_sequence.count_ones() as usize % 2);
        for channel in channels {
            let queue = &mut self.queues.reliable[channel as usize - 1];
            while self.congestion.room_bytes() > 0 {
                let next = queue.waiting().next();
                let Some(segment) = next.filter(|&it| packet.push(Frame::Reliable(channel, it)))
                else {
                    break;
                };
                self.congestion.segment_sent(segment.bytes.len());
                queue.mark_sent(segment.id, self.next_sequence, now_us);
                self.queues.waiting_since_us.get_or_insert(now_us);
            }
        }
        self.queues.refresh_active();
    }

    /// Seals one datagram: the acknowledgement, then what `body` adds.
    #[inline]
    pub(super) fn emit(
        &mut self,
        now_us: u64,
        path: Path,
        out: &mut SendBatch,
        body: impl FnOnce(&mut Self, &mut Packet<'_>),
    ) {
        out.push_with(path, |datagram| {
            let writer = Writer::new(&mut datagram[Header::BYTES..][..MAX_PAYLOAD_BYTES]);
            let mut packet = Packet { writer, first: None, reserved_bytes: 0 };
            // An unproven address gets no more than it must, and may not be the peer at all.
            let acks = self.unacknowledged && path == self.path;
            if acks {
                self.window.ack(now_us).write(&mut packet.writer);
                self.unacknowledged = false;
            }
            body(self, &mut packet);

            let (channel, flags) = packet.first.unwrap_or_default();
            let flags = flags.with(Flags::SEALED, true).with(Flags::ACKS, acks);
            let flags = flags.with(Flags::KEY_PHASE, self.send_key.phase);
            let sequence = self.next_sequence;
            let header =
                Header { connection: self.id, route: self.route, channel, flags, sequence };
            let payload_len = packet.writer.finish().expect("the tail fits its room").len();
            self.next_sequence += 1;
            self.sent_us = now_us;
            self.congestion.datagram_sent(now_us, sequence);
            self.send_key.cipher.seal(header, datagram, payload_len)
        });
    }
}
