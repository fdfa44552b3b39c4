//! A datagram's way in: verify, check every frame, and only then change anything.

use throng_codec::limits::MAX_DATAGRAM_BYTES;
use throng_codec::{Channel, Flags, Header, Reader, Wire};

use super::acks::Ack;
use super::frame::Frame;
use super::{Connection, Sender};
use crate::host::Stock;
use crate::limits::TAG_BYTES;
use crate::reliable::Shape;
use crate::{CloseReason, DropReason, Host, Path};

const UNSEALED_OR_UNKNOWN: u8 = Flags::SEALED.0 | Flags::HANDSHAKE.0 | 0x80;

impl Connection {
    /// Opens `datagram` in place and passes its messages to `deliver`, which may reply.
    ///
    /// An error leaves the connection as it was, with two exceptions. A validly sealed datagram
    /// uses up rate allowance even if it is then refused. And a fragment that does not continue
    /// its message, or corrupt compressed data, shows only late, and closes the connection.
    #[inline]
    pub fn receive(
        &mut self,
        now_us: u64,
        host: &mut Host,
        path: Path,
        datagram: &mut [u8],
        mut deliver: impl FnMut(Channel, &[u8], &mut Sender<'_>),
    ) -> Result<(), DropReason> {
        let header = self.check_header(datagram)?;
        let payload = self.receive_keys.open(header, datagram).ok_or(DropReason::Forged)?;
        if !self.allowance.take(now_us, host.settings.datagram_rate, 1) {
            return Err(DropReason::ConnectionRate);
        }

        let mut frames = Reader::new(payload);
        let ack =
            if header.flags.contains(Flags::ACKS) { Some(Ack::read(&mut frames)?) } else { None };
        if ack.is_some_and(|ack| ack.largest >= self.next_sequence) {
            return Err(DropReason::Malformed);
        }
        // Nearly every datagram is one unreliable message, which needs no checking.
        let tail = match frames.clone().next_item(Frame::read) {
            Some(Ok(Frame::Tail(message))) => Some(message),
            _ => self.check_frames(host, frames).map(|()| None)?,
        };

        self.accept_header(now_us, path, header);
        if let Some(ack) = ack {
            self.accept_ack(now_us, host, &ack);
        }
        if let Some(message) = tail {
            deliver(Channel::Unreliable, message, &mut self.sender(host));
            return Ok(());
        }
        let accepted = self.accept_frames(now_us, host, path, frames, &mut deliver);
        // Compression must not be a way around the rate limit.
        let inflated = host.scratch.take_inflated_bytes() / MAX_DATAGRAM_BYTES;
        self.allowance.charge(now_us, host.settings.datagram_rate, inflated);
        accepted.inspect_err(|_| self.fail(host, CloseReason::PROTOCOL_VIOLATION))
    }

    #[inline]
    fn check_header(&self, datagram: &[u8]) -> Result<Header, DropReason> {
        let header = Header::parse(datagram)?;
        if datagram.len() > MAX_DATAGRAM_BYTES {
            Err(DropReason::Oversized)
        } else if datagram.len() < Header::BYTES + TAG_BYTES
            || header.flags.0 & UNSEALED_OR_UNKNOWN != Flags::SEALED.0
        {
            Err(DropReason::Malformed)
        } else if header.connection != self.id || self.closed.is_some() {
            Err(DropReason::UnknownConnection)
        } else if !self.window.is_fresh(header.sequence) {
            Err(DropReason::Replayed)
        } else {
            Ok(header)
        }
    }

    fn check_frames(&self, host: &Host, mut frames: Reader<'_>) -> Result<(), DropReason> {
        let mut wanted = 0;
        while let Some(frame) = frames.next_item(Frame::read) {
            match frame? {
                Frame::Unreliable(bundle) => Shape::Bundle.check(bundle)?,
                Frame::Reliable(channel, segment) => {
                    wanted += usize::from(self.receivers[channel as usize - 1].check(segment)?);
                }
                _ => {}
            }
        }
        let held = self.receivers.iter().map(|receiver| receiver.blocks()).sum();
        if wanted == 0 || host.stock.pool.can_lend(wanted, held) {
            Ok(())
        } else {
            Err(DropReason::NoRoom)
        }
    }

    #[inline]
    fn accept_header(&mut self, now_us: u64, path: Path, header: Header) {
        self.receive_keys.accept(header);
        (self.heard_us, self.unacknowledged) = (now_us, true);
        if !self.window.insert(now_us, header.sequence) {
            return;
        }
        if !self.is_server {
            self.route = header.route;
        } else if path != self.path
            && let Some(migration) = &mut self.migration
        {
            self.urgent |= migration.heard_from(now_us, path);
        }
    }

    #[inline]
    fn accept_ack(&mut self, now_us: u64, host: &mut Host, ack: &Ack) {
        self.congestion.acknowledged(now_us, ack, self.next_sequence);
        if self.queues.active {
            let mut progressed = false;
            for queue in &mut self.queues.reliable {
                queue.settle(&mut host.stock.pool, |sequence, sent_us, bytes| {
                    let arrived = self.congestion.judge(now_us, ack, sequence, sent_us, bytes);
                    progressed |= arrived == Some(true);
                    arrived
                });
            }
            if progressed {
                let done = self.queues.reliable.iter().all(|queue| queue.is_empty());
                self.queues.waiting_since_us = (!done).then_some(now_us);
            }
            self.queues.refresh_active();
        }
    }

    fn accept_frames(
        &mut self,
        now_us: u64,
        host: &mut Host,
        path: Path,
        mut frames: Reader<'_>,
        deliver: &mut dyn FnMut(Channel, &[u8], &mut Sender<'_>),
    ) -> Result<(), DropReason> {
        while let Some(frame) = frames.next_item(Frame::read) {
            let queues = &mut self.queues;
            let mut deliver = |channel, message: &[u8], stock: &mut Stock| {
                deliver(channel, message, &mut Sender { queues, stock });
            };
            let Host { stock, scratch, .. } = host;
            match frame? {
                Frame::Tail(message) => deliver(Channel::Unreliable, message, stock),
                Frame::Unreliable(bundle) => {
                    scratch
                        .unbundle(bundle, |message| deliver(Channel::Unreliable, message, stock))?;
                }
                Frame::Reliable(channel, segment) => {
                    let mut deliver =
                        |message: &[u8], stock: &mut Stock| deliver(channel, message, stock);
                    self.receivers[channel as usize - 1].accept(
                        now_us,
                        segment,
                        stock,
                        scratch,
                        &mut deliver,
                    )?;
                    self.assembling =
                        self.receivers.iter().any(|it| it.waiting_since_us().is_some());
                    self.urgent = true;
                }
                Frame::Close(close) => {
                    self.end(host, close);
                    break;
                }
                Frame::Challenge(secret) => (self.response, self.urgent) = (Some(secret), true),
                Frame::Response(secret) => {
                    if self.migration.as_mut().is_some_and(|it| it.answered(path, secret)) {
                        self.path = path;
                        self.congestion.path_changed();
                    }
                }
            }
        }
        Ok(())
    }
}
