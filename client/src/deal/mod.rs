//! What a player asks of the realm, and what the realm tells it.
//!
//! Each call on [`Session`] that returns a [`RequestId`] ends in one [`Event::Outcome`](crate::Event::Outcome).
//! What it has changed or found comes before that, as [`Event::Holdings`](crate::Event::Holdings) and
//! [`Event::Letter`](crate::Event::Letter).

mod auctions;
mod guilds;
mod items;
mod loot;
mod mail;
mod mercenaries;
mod parties;
mod quests;
mod social;
mod trade;
mod vendors;

use std::fmt;

pub use throng_codec::List;
pub use throng_codec::deal::*;
use throng_codec::{DecodeError, EntityId, Envelope, Message};

pub use self::mail::Mail;
use crate::{RequestError, RequestId, Session};

/// What a call returns.
pub type Asked = Result<RequestId, RequestError>;

/// A letter of the realm.
#[derive(Clone, PartialEq, Eq)]
pub struct Letter {
    tag: u32,
    body: Vec<u8>,
}

impl Letter {
    /// What it says.
    pub fn news(&self) -> News<'_> {
        News::read(self.envelope()).and_then(Result::ok).expect("it was read on arrival")
    }

    /// The same, if it is of that kind.
    pub fn get<'a, M: Message<'a>>(&'a self) -> Option<M> {
        self.envelope().decode().ok()
    }

    pub(crate) fn read(envelope: Envelope<'_>) -> Option<Result<Self, DecodeError>> {
        Some(News::read(envelope)?.map(|_| Self { tag: envelope.tag, body: envelope.body.into() }))
    }

    fn envelope(&self) -> Envelope<'_> {
        Envelope { tag: self.tag, body: &self.body }
    }
}

impl fmt::Debug for Letter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.news().fmt(formatter)
    }
}

impl Session {
    /// The newest letter of a kind on this connection.
    pub fn latest<'a, M: Message<'a>>(&'a self) -> Option<M> {
        self.inbox.dealings.latest.get(&M::TAG)?.get()
    }

    /// Makes any request, `with` the vendor, corpse or player that it needs. Unless it is a [`Say`],
    /// it is repeated after a resume until it has an outcome. It takes place at most once.
    pub fn request<'m, M: Message<'m>>(&mut self, with: Option<EntityId>, request: &M) -> Asked {
        self.request_raw(with, Envelope { tag: M::TAG, body: &request.to_bytes() })
    }

    /// The same for one whose fields have been written already.
    pub fn request_raw(&mut self, with: Option<EntityId>, request: Envelope<'_>) -> Asked {
        if self.closed {
            Err(RequestError::NoCharacter)
        } else {
            self.inbox.dealings.ask_encoded(with, request)
        }
    }
}
