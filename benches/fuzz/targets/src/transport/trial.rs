//! Holds a connection to the model after everything that is done to it.

use throng_codec::{Channel, Flags, Header};
use throng_netio::{CloseReason, Datagram, DropReason, Path, Rate, Settings};

use super::Delivery;
use super::frame::{SEGMENT_BYTES, TAIL};
use super::model::Model;
use super::peer::Peer;
use super::stream::Stream;
use super::subject::{Receipt, Subject};
use crate::admission::ID;
use crate::script::{Script, written};

/// More than a full queue needs at the smallest window.
const RECOVERY_ROUNDS: usize = 5000;

const STALL_TIMEOUT_US: u64 = 30_000_000;

pub struct Trial {
    pub now_us: u64,
    pub is_server: bool,
    pub subject: Subject,
    /// The same connection, spared every datagram that the subject drops. They must never differ.
    twin: Subject,
    pub model: Model,
    pub peer: Peer,
    /// Every message that the subject has delivered.
    pub delivered: Vec<Delivery>,
    pub drops: usize,
    /// When each channel last moved on, or held nothing.
    progress_us: [u64; 3],
}

impl Trial {
    /// One byte chooses the role and the settings.
    pub fn new(script: &mut Script<'_>) -> Self {
        let (choice, mut settings) = (script.u8(), Settings::default());
        let is_server = choice & 1 == 0;
        settings.pool_bytes = [4096, 64, 20, 4][usize::from(choice >> 1 & 3)] * SEGMENT_BYTES;
        if choice & 8 != 0 {
            settings.key_lifetime_us = 100_000;
        }
        if choice & 16 != 0 {
            settings.datagram_rate = Rate::new(20, 5);
        }
        let (subject, [receiving, sending]) = Subject::new(is_server, settings);
        Self {
            now_us: 0,
            is_server,
            subject,
            twin: Subject::new(is_server, settings).0,
            model: Model::new(receiving),
            peer: Peer::new(sending),
            delivered: Vec::new(),
            drops: 0,
            progress_us: [0; 3],
        }
    }

    pub fn is_open(&self) -> bool {
        self.subject.connection.closed().is_none()
    }

    /// The header of an honest peer's next datagram.
    pub fn header(&self, acks: bool) -> Header {
        Header {
            connection: ID,
            flags: Flags::SEALED.with(Flags::KEY_PHASE, self.model.phase).with(Flags::ACKS, acks),
            sequence: self.model.highest_sequence().saturating_add(1),
            ..Header::default()
        }
    }

    /// Sends `payload` as an honest peer would.
    pub fn send(&mut self, acks: bool, payload: &[u8]) {
        let datagram = self.model.keys[1].seal(self.header(acks), payload);
        self.receive(self.subject.connection.path(), &datagram);
    }

    /// Acknowledges up to `back` sequences before the subject's newest.
    pub fn acknowledgement(&self, back: u64, delay: u64, missing: u64) -> Vec<u8> {
        let largest = self.peer.model.highest_sequence().wrapping_sub(back);
        written(30, |writer| [largest, delay, missing].into_iter().for_each(|it| writer.varint(it)))
    }

    pub fn receive(&mut self, path: Path, datagram: &[u8]) {
        let sent_sequence = self.peer.model.highest_sequence();
        let sound = self.model.check(datagram, sent_sequence).filter(|_| self.is_open());
        let proven = self.subject.connection.path();
        let receipt = self.subject.receive(self.now_us, path, datagram);
        let limited =
            matches!(receipt.verdict, Err(DropReason::NoRoom | DropReason::ConnectionRate));
        let Some((header, frames)) = sound.filter(|_| !limited) else {
            assert!(receipt.verdict.is_err() && receipt.delivered.is_empty(), "{receipt:?}");
            self.drops += 1;
            return self.check();
        };

        assert_eq!(receipt, self.twin.receive(self.now_us, path, datagram));
        let Receipt { verdict, delivered, replies } = receipt;
        let before = self.model.streams.each_ref().map(|it| (it.next_id, it.held_segments()));
        let effects = self.model.accept(header, frames);
        for (channel, (next_id, held)) in before.into_iter().enumerate() {
            if held == 0 || self.model.streams[channel].next_id > next_id {
                self.progress_us[channel] = self.now_us;
            }
        }
        assert_eq!(verdict.is_err(), effects.violation, "{verdict:?}");
        assert_eq!((&delivered, self.is_open()), (&effects.delivered, !self.model.closed));
        if self.subject.connection.path() != proven {
            let answers = |&secret: &u64| self.peer.challenges.contains(&(path, secret));
            assert!(self.subject.connection.path() == path);
            assert!(effects.responses.iter().any(answers), "it moved without proof");
        }
        self.peer.strangers.push(path);
        self.peer.awaited.extend(replies);
        self.delivered.extend(delivered);
        self.check();
    }

    pub fn queue(&mut self, channel: Channel, message: Vec<u8>) {
        if self.with_both(|it| it.queue(channel, &message)) {
            self.peer.awaited.push((channel, message));
        }
    }

    pub fn flush(&mut self, tail: Option<&[u8]>) {
        let [out, twins] =
            [&mut self.subject, &mut self.twin].map(|it| it.flush(self.now_us, tail));
        let contents = |it: &Datagram| (it.path(), it.bytes().to_vec());
        assert!(out.datagrams().iter().map(contents).eq(twins.datagrams().iter().map(contents)));
        self.peer.awaited.extend(tail.map(|tail| (Channel::Unreliable, tail.into())));
        for datagram in out.datagrams() {
            self.peer.hear(datagram, self.subject.connection.path(), self.model.highest_sequence());
        }
        for (stream, progress_us) in self.model.streams.iter().zip(self.progress_us) {
            let stalled =
                stream.held_segments() > 0 && self.now_us >= progress_us + STALL_TIMEOUT_US;
            assert!(!stalled || !self.is_open(), "a stalled channel keeps its memory");
        }
        self.check();
    }

    pub fn with_both<T: PartialEq>(&mut self, act: impl Fn(&mut Subject) -> T) -> T {
        let result = act(&mut self.subject);
        assert!(result == act(&mut self.twin));
        self.check();
        result
    }

    /// Demands that an open connection works for an honest peer, and that closing frees everything.
    pub fn finish(mut self) {
        if self.model.highest_sequence() < u64::MAX - 2 * RECOVERY_ROUNDS as u64 {
            self.recover();
        }
        self.with_both(|it| it.connection.close(&mut it.host, CloseReason::LEFT.into()));
        self.flush(None);
    }

    fn recover(&mut self) {
        let (start_us, drops) = (self.now_us, self.drops);
        for _ in 0..RECOVERY_ROUNDS {
            self.flush(None);
            if !self.is_open() {
                // Only what the input left behind may end it: a deadline that had all but
                // passed, a message that stalls, or a debt to the rate limit.
                let stalled = self.model.streams.iter().any(|it| it.held_segments() > 0);
                return assert!(
                    self.now_us < start_us + 1_000_000 || stalled || self.drops > drops
                );
            }
            let (count, mut payload) = (self.delivered.len(), self.acknowledgement(0, 0, 0));
            payload.push(TAIL);
            self.send(true, &payload);
            if self.delivered.len() > count && !self.subject.connection.has_queued() {
                return assert_eq!(self.peer.awaited, [], "messages were lost");
            }
            self.now_us += 50_000;
        }
        panic!("the connection never recovered");
    }

    fn check(&self) {
        assert_eq!(self.subject.appearance(), self.twin.appearance());
        let Subject { connection, host } = &self.subject;
        assert!((0.0..=1.0).contains(&connection.loss()));
        assert!((0.25..=1.0).contains(&connection.unreliable_share()));
        assert!(host.lent_bytes() <= host.settings().pool_bytes);
        if !self.is_open() {
            assert_eq!(host.lent_bytes(), 0);
        } else if !connection.has_queued() {
            let held: usize = self.model.streams.iter().map(Stream::held_segments).sum();
            assert_eq!(host.lent_bytes(), held * SEGMENT_BYTES);
        }
    }
}
