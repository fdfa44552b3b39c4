//! What the protocol says that a receiver does with each datagram.

use std::collections::BTreeSet;

use throng_codec::limits::MAX_DATAGRAM_BYTES;
use throng_codec::{Flags, Header};

use super::Delivery;
use super::frame::{self, Frame};
use super::stream::Stream;
use crate::admission::ID;
use crate::keys::Key;

const REPLAY_WINDOW: u64 = 128;

pub struct Model {
    /// The previous, the current and the next key.
    pub keys: [Key; 3],
    pub phase: bool,
    phase_began_sequence: u64,
    seen: BTreeSet<u64>,
    /// By channel.
    pub streams: [Stream; 3],
    pub closed: bool,
}

/// What the frames of one datagram did.
#[derive(Default)]
pub struct Effects {
    pub delivered: Vec<Delivery>,
    pub challenges: Vec<u64>,
    pub responses: Vec<u64>,
    pub violation: bool,
}

impl Model {
    pub fn new(key: Key) -> Self {
        Self {
            keys: [key, key, key.next()],
            phase: false,
            phase_began_sequence: 0,
            seen: [0].into(),
            streams: Default::default(),
            closed: false,
        }
    }

    pub fn highest_sequence(&self) -> u64 {
        self.seen.last().copied().unwrap_or(0)
    }

    /// The contents of a datagram that must be accepted by a side that has sent `sent_sequence`.
    pub fn check(&self, datagram: &[u8], sent_sequence: u64) -> Option<(Header, Vec<Frame>)> {
        let header = Header::parse(datagram).ok()?;
        let fresh = !self.seen.contains(&header.sequence)
            && self.highest_sequence().saturating_sub(header.sequence) < REPLAY_WINDOW;
        let sealed = header.flags.0 & 0xc3 == Flags::SEALED.0;
        if !fresh || !sealed || header.connection != ID || datagram.len() > MAX_DATAGRAM_BYTES {
            return None;
        }
        let payload = self.keys[self.key_index(header)].open(datagram)?;
        let (acknowledged, frames) = frame::parse(header.flags, &payload)?;
        let has_room = frames.iter().all(|frame| match frame {
            Frame::Data(segment) => self.streams[segment.channel as usize].has_room_for(segment),
            _ => true,
        });
        (has_room && acknowledged <= sent_sequence).then_some((header, frames))
    }

    pub fn accept(&mut self, header: Header, frames: Vec<Frame>) -> Effects {
        self.seen.insert(header.sequence);
        if self.key_index(header) == 2 {
            let [_, current, next] = self.keys;
            self.keys = [current, next, next.next()];
            (self.phase, self.phase_began_sequence) = (!self.phase, header.sequence);
        }
        let mut effects = Effects::default();
        for frame in frames {
            match frame {
                Frame::Tail(message) => effects.delivered.push((Default::default(), message)),
                Frame::Data(segment) => {
                    let stream = &mut self.streams[segment.channel as usize];
                    effects.violation = stream.take(segment, &mut effects.delivered).is_none();
                    self.closed |= effects.violation;
                }
                Frame::Close => self.closed = true,
                Frame::Challenge(secret) => effects.challenges.push(secret),
                Frame::Response(secret) => effects.responses.push(secret),
            }
            if self.closed {
                break;
            }
        }
        effects
    }

    fn key_index(&self, header: Header) -> usize {
        match header.flags.contains(Flags::KEY_PHASE) == self.phase {
            true => 1,
            false if header.sequence < self.phase_began_sequence => 0,
            false => 2,
        }
    }
}
