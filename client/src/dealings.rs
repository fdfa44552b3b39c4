//! A client's side of the ledger. It numbers each request, and repeats it until it has an outcome.

use std::collections::BTreeMap;

use throng_codec::limits::{MAX_OPEN_REQUESTS, MAX_REQUEST_BYTES};
use throng_codec::messages::{self, Outcome, Request};
use throng_codec::{Channel, DecodeError, EntityId, Envelope, Message, Refusal};
use throng_netio::Sender;

use crate::deal::{Asked, Friends, Letter, News, Say};
use crate::{Character, Event};

/// The pause before a repeat that the server was too busy for goes again.
const RETRY_US: u64 = 1_000_000;

/// Names a request. Its transaction has the id `player/CHARACTER/REQUEST` in the journal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RequestId(pub u64);

/// Why a request was not made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RequestError {
    /// The session has closed, is not in the world yet, or is a visitor's.
    #[error("the session plays no character; select one, and wait until it has joined")]
    NoCharacter,
    /// Too many have no outcome yet.
    #[error("{MAX_OPEN_REQUESTS} requests are open; wait for their outcomes")]
    TooMany,
    /// It would not be read.
    #[error("a request has {MAX_REQUEST_BYTES} bytes at most; send less at once")]
    TooLarge,
}

struct Open {
    message: Vec<u8>,
    /// When to send it, unless this connection has it already.
    due_us: Option<u64>,
    /// An earlier connection may have delivered it.
    is_repeat: bool,
    /// It is a line of chat. The server keeps no record of those, and would say a repeat again.
    is_line: bool,
}

#[derive(Default)]
pub(crate) struct Dealings {
    pub character: Option<Character>,
    /// By tag.
    pub latest: BTreeMap<u32, Letter>,
    open: BTreeMap<u64, Open>,
    next_request: u64,
    /// The server has named the character on this connection.
    is_connected: bool,
}

impl Dealings {
    pub fn handles(envelope: Envelope<'_>) -> bool {
        [messages::Character::TAG, messages::Holdings::TAG, Outcome::TAG].contains(&envelope.tag)
            || News::read(envelope).is_some()
    }

    #[cfg(feature = "bots")]
    pub fn ask<'m, M: Message<'m>>(&mut self, with: Option<EntityId>, asked: &M) -> Asked {
        self.ask_encoded(with, Envelope { tag: M::TAG, body: &asked.to_bytes() })
    }

    pub fn ask_encoded(&mut self, with: Option<EntityId>, asked: Envelope<'_>) -> Asked {
        let (request, Envelope { tag, body }) = (self.next_request, asked);
        let message = Request::new(request, with, tag, body).encoded();
        if self.character.is_none() {
            return Err(RequestError::NoCharacter);
        } else if self.open.len() == MAX_OPEN_REQUESTS {
            return Err(RequestError::TooMany);
        } else if body.len() > MAX_REQUEST_BYTES {
            return Err(RequestError::TooLarge);
        }
        self.next_request = request.wrapping_add(1);
        self.open.insert(
            request,
            Open { message, due_us: Some(0), is_repeat: false, is_line: tag == Say::TAG },
        );
        Ok(RequestId(request))
    }

    pub fn open(&self) -> impl ExactSizeIterator<Item = RequestId> {
        self.open.keys().copied().map(RequestId)
    }

    /// The connection has ended. What is open waits for the next.
    pub fn interrupt(&mut self) {
        self.is_connected = false;
        self.latest.clear();
    }

    /// Ends the lines that a connection which has ended was given, and has not answered.
    pub fn give_up_lines(&mut self, events: &mut impl Extend<Event>) {
        self.open.retain(|&request, open| {
            let is_lost = open.is_line && open.due_us.is_none();
            events.extend(
                is_lost.then_some(Event::Outcome(RequestId(request), Err(Refusal::UNCONFIRMED))),
            );
            !is_lost
        });
    }

    /// Queues the requests that are due, in order.
    #[inline]
    pub fn send(&mut self, now_us: u64, sender: &mut Sender<'_>) {
        let is_due = |open: &&mut Open| open.due_us.is_some_and(|due_us| due_us <= now_us);
        for open in self.open.values_mut().filter(|_| self.is_connected).filter(is_due) {
            if sender.bytes(Channel::Ordered, &open.message).is_err() {
                break;
            }
            open.due_us = None;
        }
    }

    pub fn take(
        &mut self,
        now_us: u64,
        envelope: Envelope<'_>,
    ) -> Result<Option<Event>, DecodeError> {
        match (envelope.tag, &mut self.character) {
            (messages::Character::TAG, _) => self.begin(envelope.decode()?),
            (messages::Holdings::TAG, Some(character)) => {
                let change = character.apply(&envelope.decode()?);
                return Ok((!change.reason.is_empty()).then(|| Event::Holdings(change.into())));
            }
            (Outcome::TAG, _) => return Ok(self.settle(now_us, envelope.decode()?)),
            _ => {
                let letter = Letter::read(envelope).ok_or(DecodeError::OutOfRange)??;
                if let Some((seen, list)) = letter.get().zip(self.latest.get_mut(&Friends::TAG)) {
                    list.follow(seen);
                }
                self.latest.insert(envelope.tag, letter.clone());
                return Ok(Some(Event::Letter(letter)));
            }
        }
        Ok(None)
    }

    fn begin(
        &mut self,
        messages::Character { id, name, first_request, .. }: messages::Character<'_>,
    ) {
        // Another character must not pay for them.
        if self.character.as_ref().is_some_and(|before| before.id != id) {
            self.open.clear();
            self.next_request = 0;
        }
        for open in self.open.values_mut() {
            open.is_repeat |= open.due_us.replace(0).is_none();
        }
        self.character = Some(Character { id, name: name.into(), ..Character::default() });
        (self.next_request, self.is_connected) = (self.next_request.max(first_request), true);
    }

    fn settle(
        &mut self,
        now_us: u64,
        Outcome { request, transaction, refusal, .. }: Outcome,
    ) -> Option<Event> {
        let open = self.open.get_mut(&request)?;
        match refusal {
            // The realm has not looked, so an earlier try may have been committed.
            Some(Refusal::BUSY) if open.is_repeat => open.due_us = Some(now_us + RETRY_US),
            // The connection is about to end, and the next one may find the same.
            Some(Refusal::REPLACED) if !open.is_line => {}
            _ => {
                self.open.remove(&request);
                return Some(Event::Outcome(
                    RequestId(request),
                    refusal.map_or(Ok(transaction), Err),
                ));
            }
        }
        None
    }
}
