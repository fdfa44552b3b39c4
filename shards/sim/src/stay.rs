//! One player's stay on the server: one token and one connection. A character's next stay may have
//! the same session and the same entity.

use std::fmt;
use std::net::SocketAddr;

use throng_client::{EntityId, Session};

use crate::activities::{Gait, Postage};
use crate::link::Packet;

/// Stays are numbered from zero, in the order in which they begin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct StayId(pub usize);

impl fmt::Display for StayId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "client {}", self.0)
    }
}

pub(crate) struct Stay {
    pub id: StayId,
    pub player: usize,
    /// `None` once it has closed or been killed.
    pub session: Option<Box<Session>>,
    /// Known once it has joined.
    pub entity: Option<EntityId>,
    /// The last place in the queue that it was told.
    pub place: Option<u32>,
    pub address: SocketAddr,
    pub dialed_us: u64,
    /// Its address has changed at least once.
    pub moved: bool,
    /// Its character has been selected again since.
    pub is_superseded: bool,
    /// It has been told to leave.
    pub leaving: bool,
    /// It sends, and never receives again.
    pub deaf: bool,
    /// What has arrived since the last frame.
    pub inbox: Vec<Packet>,
    pub gait: Gait,
    pub postage: Postage,
}

impl Stay {
    /// Its session, while it is in the world and means to remain.
    pub fn playing(&self) -> Option<&Session> {
        self.session.as_deref().filter(|_| self.entity.is_some() && !self.leaving && !self.deaf)
    }

    pub fn leave(&mut self) {
        if let Some(session) = &mut self.session {
            session.close();
            self.leaving = true;
        }
    }
}
