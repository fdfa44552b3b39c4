//! A bot that does the least that a real connection must.

use throng_codec::limits::NUMBERS_START;
use throng_codec::messages::{Queued, Transfer, Welcome};
use throng_codec::snapshot::Snapshot;
use throng_codec::{DecodeError, Envelope, Envelopes, Input, Inputs, Message, SnapshotAck};
use throng_netio::{Close, CloseReason, ConnectToken, Connection, Host, SendBatch};

use super::returns::RESUME_S;
use super::shared::Shared;
use super::trader::Trader;
use super::walker::Walker;
use crate::Event;
use crate::dealings::Dealings;
use crate::prediction::REPEATS;

/// Payloads are padded to this, because the datagrams of one burst must be of one size.
const PAYLOAD_BYTES: usize = 28;

/// As in the SDK.
const INPUTS_PER_DATAGRAM: usize = 1 + REPEATS;

#[derive(Default)]
pub(super) struct Mind {
    walker: Walker,
    recent: [Input; INPUTS_PER_DATAGRAM],
    inputs_made: u64,
    ack: SnapshotAck,
    queued: bool,
    welcomed: bool,
    joined: bool,
    /// While it resumes: since when, and why.
    away: Option<(u64, Close)>,
    /// The token for the node that it is to go on at.
    pub transfer: Option<Box<ConnectToken>>,
    /// Only a character has these.
    business: Option<Box<(Dealings, Trader)>>,
}

#[repr(C)]
pub(super) struct Bot {
    mind: Mind,
    pub connection: Connection,
}

impl Bot {
    pub fn new(connection: Connection, mind: Mind) -> Self {
        Self { mind, connection }
    }

    /// What it keeps for the next connection.
    pub fn into_mind(self, now_us: u64, close: Close, shared: &mut Shared) -> (Mind, Close) {
        let Mind { walker, mut business, away, transfer, .. } = self.mind;
        if let Some((dealings, _)) = business.as_deref_mut() {
            dealings.give_up_lines(&mut Vec::new());
            dealings.interrupt();
        }
        shared.tally.interrupted += u64::from(away.is_none());
        let close = if transfer.is_some() { CloseReason::TRANSFERRED.into() } else { close };
        (
            Mind {
                walker,
                business,
                away: away.or(Some((now_us, close))),
                transfer,
                ..Mind::default()
            },
            close,
        )
    }

    #[inline]
    pub fn receive(
        &mut self,
        now_us: u64,
        datagram: &mut [u8],
        host: &mut Host,
        shared: &mut Shared,
    ) {
        let (path, route) = (self.connection.path(), self.connection.route());
        // A datagram that does not verify is as good as lost.
        let _ = self.connection.receive(now_us, host, path, datagram, |_, bytes, _| {
            for envelope in Envelopes::new(bytes) {
                let taken = envelope.and_then(|envelope| self.mind.take(now_us, envelope, shared));
                shared.tally.bad_messages += u64::from(taken.is_err());
            }
        });
        shared.tally.handoffs += u64::from(self.connection.route() != route);
    }

    #[inline]
    pub fn tick(&mut self, now_us: u64, host: &mut Host, shared: &mut Shared, out: &mut SendBatch) {
        if self.mind.transfer.is_some() {
            return self.leave(now_us, host, out);
        }
        let mind = &mut self.mind;
        if !mind.joined || shared.muted {
            return self.connection.flush(now_us, host, out);
        }
        if let Some((dealings, trader)) = mind.business.as_deref_mut() {
            while let Some(gift) = trader.next_gift(now_us, dealings.character.as_ref(), shared) {
                trader.asked(now_us, dealings.ask(None, &gift.request()).ok(), shared);
            }
            if let Some(line) = trader.next_line(now_us, shared) {
                shared.tally.lines += u64::from(dealings.ask(None, &line).is_ok());
            }
            dealings.send(now_us, &mut self.connection.sender(host));
        }
        mind.recent = [
            mind.recent[1],
            mind.recent[2],
            mind.recent[3],
            mind.walker.input(now_us, shared.still, &mut shared.random),
        ];
        mind.inputs_made += 1;
        let count = mind.inputs_made.min(INPUTS_PER_DATAGRAM as u64);
        let recent = mind.recent[INPUTS_PER_DATAGRAM - count as usize..].iter().copied();
        let first = NUMBERS_START.wrapping_add((mind.inputs_made + 1 - count) as u16);
        self.connection.flush_with(now_us, host, out, PAYLOAD_BYTES, |writer| {
            Inputs::encode_from(mind.ack, first, recent, writer);
            writer.bytes(&[0; PAYLOAD_BYTES][writer.written().min(PAYLOAD_BYTES)..]);
            shared.tally.inputs += 1;
        });
    }

    pub fn leave(&mut self, now_us: u64, host: &mut Host, out: &mut SendBatch) {
        self.connection.close(host, CloseReason::LEFT.into());
        self.connection.flush(now_us, host, out);
    }
}

impl Mind {
    /// The character that it goes on with, unless it has been away for too long.
    pub fn resumable(&self, now_us: u64) -> Option<u64> {
        let is_patient = self.away?.0 + u64::from(RESUME_S) * 1_000_000 > now_us;
        Some(self.business.as_ref()?.0.character.as_ref()?.id).filter(|_| is_patient)
    }

    #[inline]
    fn take(
        &mut self,
        now_us: u64,
        envelope: Envelope<'_>,
        shared: &mut Shared,
    ) -> Result<(), DecodeError> {
        if envelope.tag == Welcome::TAG {
            shared.tick_hz = envelope.decode::<Welcome>()?.tick_hz.max(1);
            self.welcomed = true;
        } else if envelope.tag == Queued::TAG {
            shared.tally.queued += u64::from(!std::mem::replace(&mut self.queued, true));
        } else if envelope.tag == Snapshot::TAG && self.welcomed {
            let own = envelope.decode::<Snapshot>()?.own;
            shared.tally.snapshots += u64::from(self.ack.advance(own.number));
            if !std::mem::replace(&mut self.joined, true) {
                shared.tally.arrive(now_us, self.away.take());
            }
            self.walker.keep_to(shared.pen, own.body.position, now_us, &mut shared.random);
        } else if let Ok(Transfer { token, .. }) = envelope.decode() {
            self.transfer = Some(ConnectToken::from_bytes(token)?.into());
        } else if Dealings::handles(envelope) {
            let (dealings, trader) = &mut **self.business.get_or_insert_default();
            match dealings.take(now_us, envelope)? {
                Some(Event::Outcome(request, outcome)) => {
                    trader.settle(now_us, request, outcome.is_ok(), shared)
                }
                Some(Event::Letter(letter)) => shared.tally.hear(&letter),
                _ => {}
            }
        }
        Ok(())
    }
}
