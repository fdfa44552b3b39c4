//! The client's side of the handshake.

use super::SessionKeys;
use super::cookie::Cookie;
use super::greeting::{Greeting, Step, verify_proof};
use super::token::ConnectToken;
use crate::connection::Agreement;
use crate::limits::RETRY_US;
use crate::{Close, CloseReason, Connection, DropReason, Host, Path, SendBatch};

/// Opens one connection, repeating each step until the server answers.
pub struct Dialer {
    token: ConnectToken,
    server: Path,
    attempt: u64,
    build: u32,
    capabilities: u32,
    challenged: Option<(Cookie, SessionKeys)>,
    started_us: Option<u64>,
    /// When the current step was last sent.
    sent_us: Option<u64>,
    ended: Option<Close>,
    connected: bool,
}

impl Dialer {
    /// `attempt` must be fresh from the operating system's random source. The server's answers
    /// carry it as their sequence.
    pub fn new(
        token: ConnectToken,
        server: Path,
        attempt: u64,
        build: u32,
        capabilities: u32,
    ) -> Self {
        let (challenged, started_us, sent_us, ended) = (None, None, None, None);
        Self {
            token,
            server,
            attempt,
            build,
            capabilities,
            challenged,
            started_us,
            sent_us,
            ended,
            connected: false,
        }
    }

    /// The number that it was made with.
    pub fn attempt(&self) -> u64 {
        self.attempt
    }

    /// Why the handshake failed, once it has.
    pub fn failure(&self) -> Option<Close> {
        self.ended
    }

    /// Stops trying.
    pub fn abandon(&mut self) {
        self.ended.get_or_insert(CloseReason::LEFT.into());
    }

    /// Sends the current step if it is due, and gives up after the host's timeout.
    pub fn flush(&mut self, now_us: u64, host: &Host, out: &mut SendBatch) {
        if self.ended.is_some() || self.connected {
            return;
        }
        if now_us >= *self.started_us.get_or_insert(now_us) + host.settings.timeout_us {
            self.ended = Some(CloseReason::TIMED_OUT.into());
        } else if self.sent_us.is_none_or(|sent_us| now_us >= sent_us + RETRY_US) {
            self.sent_us = Some(now_us);
            let (step, proof) = match &self.challenged {
                None => (Step::Hello, None),
                Some((cookie, keys)) => {
                    (Step::Connect(*cookie, &self.token.sealed), Some(&keys.proof))
                }
            };
            let greeting =
                Greeting::new(self.token.route, self.attempt, self.build, self.capabilities, step);
            greeting.send(self.server, proof, out);
        }
    }

    /// Takes a datagram from the server. It returns a connection at most once, because a second
    /// one would repeat the first one's nonces.
    pub fn receive(
        &mut self,
        now_us: u64,
        datagram: &[u8],
    ) -> Result<Option<Connection>, DropReason> {
        let greeting = Greeting::parse(datagram)?;
        if greeting.attempt != self.attempt || self.ended.is_some() || self.connected {
            return Err(DropReason::UnknownConnection);
        }
        match (greeting.step, &self.challenged) {
            // The token may already be spent on the cookie that we hold, so no other replaces it
            // unless the server has turned that very one down.
            (Step::Challenge(_), Some(_)) => {}
            (Step::Retry { stale, .. }, held)
                if held.as_ref().is_none_or(|(cookie, _)| *cookie != stale) => {}
            (Step::Challenge(cookie) | Step::Retry { fresh: cookie, .. }, _) => {
                self.challenged =
                    Some((cookie, SessionKeys::derive(self.token.secret, &cookie, self.attempt)));
                self.sent_us = None;
            }
            (Step::Refuse(close), _) => self.ended = Some(close),
            (Step::Accept, Some((_, keys))) => {
                verify_proof(datagram, &keys.proof)?;
                self.connected = true;
                let agreement = Agreement {
                    id: greeting.connection,
                    route: greeting.route,
                    path: self.server,
                    capabilities: greeting.capabilities & self.capabilities,
                    send_key: keys.client_to_server,
                    receive_key: keys.server_to_client,
                    challenge_secret: None,
                    rtt_us: self.sent_us.map_or(0, |sent_us| now_us.saturating_sub(sent_us)),
                };
                return Ok(Some(Connection::new(now_us, agreement)));
            }
            _ => return Err(DropReason::Malformed),
        }
        Ok(None)
    }
}
