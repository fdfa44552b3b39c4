//! The server's side of the handshake. It keeps nothing for a client until that client has proven
//! both its address and that it holds the token's secret.

use std::collections::{BTreeMap, VecDeque};

use throng_codec::ConnectionId;

use super::SessionKeys;
use super::cookie::{Cookie, Cookies};
use super::greeting::{Greeting, Step, verify_proof};
use super::token::{Claims, TokenId, TokenKey};
use crate::connection::Agreement;
use crate::keys::Key;
use crate::limits::{MAX_SPENT_TOKENS, MAX_TOKEN_LIFETIME_S, PROTOCOL_VERSION};
use crate::rate::{Purpose, Sources};
use crate::{Close, CloseReason, Connection, DropReason, Path, Rate, SendBatch};

/// Whom a gate admits.
#[derive(Clone)]
#[non_exhaustive]
pub struct GateSettings {
    /// Opens tokens. Keep a clone to [rotate](TokenKey::rotate) it under running gates.
    pub key: TokenKey,
    /// This run of the server. It must be random, and new at each start.
    pub run: [u8; 16],
    /// Clients of an older build of the game are told to update.
    pub min_build: u32,
    /// The capability bits that the server has.
    pub capabilities: u32,
    /// The handshake datagrams that one IPv4 address or IPv6 /64 may send.
    pub source_rate: Rate,
}

impl GateSettings {
    /// Admits every build.
    pub fn new(key: TokenKey, run: [u8; 16]) -> Self {
        Self { key, run, min_build: 0, capabilities: 0, source_rate: Rate::new(200, 400) }
    }
}

/// A client that has passed every check. [`Gate::accept`] or [`Gate::refuse`] it.
pub struct Applicant {
    claims: Claims,
    token: TokenId,
    cookie: Cookie,
    keys: SessionKeys,
    caller: Caller,
    rtt_us: u64,
}

impl Applicant {
    /// What its token says.
    pub fn claims(&self) -> &Claims {
        &self.claims
    }
}

/// What an answer needs to know of the datagram that it answers.
#[derive(Clone, Copy)]
struct Caller {
    path: Path,
    attempt: u64,
    capabilities: u32,
}

/// Admits clients to one shard.
pub struct Gate {
    settings: GateSettings,
    shard: u8,
    seed: Key,
    cookies: Cookies,
    sources: Sources,

    unix_s: u64,
    admitted: u64,
    /// The cookie and the connection that each token was spent on, to repeat a lost Accept.
    spent: BTreeMap<TokenId, (Cookie, ConnectionId)>,
    /// When each spent token can be forgotten, oldest first.
    forget: VecDeque<(u64, TokenId)>,
}

impl Gate {
    /// `seed` must be fresh from the operating system's random source: every connection's keys
    /// depend on it.
    pub fn new(settings: GateSettings, shard: u8, seed: [u8; 32]) -> Self {
        let seed = Key(seed);
        let sources =
            Sources::new(settings.source_rate, u128::from_le_bytes(seed.draw(0, "sources")));
        let (cookies, spent, forget) = (Cookies::new(&seed), BTreeMap::new(), VecDeque::new());
        Self { settings, shard, seed, cookies, sources, unix_s: 0, admitted: 0, spent, forget }
    }

    /// Sets the wall clock that tokens expire by. Call it before the first datagram, and at least
    /// once a second.
    pub fn set_unix_time(&mut self, unix_s: u64) {
        self.unix_s = unix_s;
    }

    /// Says whether to spend a decryption on a datagram that does not come from its connection's
    /// address.
    pub fn tolerate_stranger(&mut self, now_us: u64, path: Path) -> Result<(), DropReason> {
        self.sources.take(now_us, path.remote.ip(), Purpose::Stranger)
    }

    /// Takes a datagram with the handshake flag. A refusal is both sent and returned as an error.
    pub fn receive(
        &mut self,
        now_us: u64,
        path: Path,
        datagram: &[u8],
        out: &mut SendBatch,
    ) -> Result<Option<Applicant>, DropReason> {
        let greeting = Greeting::parse(datagram)?;
        let capabilities = greeting.capabilities & self.settings.capabilities;
        let caller = Caller { path, attempt: greeting.attempt, capabilities };
        let proven = match greeting.step {
            Step::Hello => None,
            // No answer may be larger than its request, and a Retry holds two cookies.
            Step::Connect(_, token) if token.len() < size_of::<Cookie>() => {
                return Err(DropReason::Malformed);
            }
            Step::Connect(cookie, token) => {
                let age_us = self.cookies.age_us(now_us, &cookie, path, caller.attempt);
                age_us.map(|age_us| (cookie, token, age_us))
            }
            _ => return Err(DropReason::Malformed),
        };
        let purpose = if proven.is_some() { Purpose::Proven } else { Purpose::Unproven };
        self.sources.take(now_us, path.remote.ip(), purpose)?;
        if greeting.version != PROTOCOL_VERSION || greeting.build < self.settings.min_build {
            self.send_refusal(caller, CloseReason::UPDATE_REQUIRED.into(), out);
            return Err(DropReason::Outdated);
        }

        let Some((cookie, sealed, rtt_us)) = proven else {
            let cookie = self.cookies.issue(now_us, path, caller.attempt);
            let (step, result) = match greeting.step {
                Step::Connect(stale, _) => {
                    (Step::Retry { stale, fresh: cookie }, Err(DropReason::BadCookie))
                }
                _ => (Step::Challenge(cookie), Ok(None)),
            };
            self.answer(caller, step).send(path, None, out);
            return result;
        };
        let (token, secret, claims) = self.open_token(sealed).map_err(|reason| {
            self.send_refusal(caller, reason.into(), out);
            DropReason::BadToken
        })?;
        let keys = SessionKeys::derive(secret, &cookie, caller.attempt);
        verify_proof(datagram, &keys.proof)?;
        self.check_unspent(now_us, Applicant { claims, token, cookie, keys, caller, rtt_us }, out)
    }

    /// Spends the applicant's token and opens its connection under `id`.
    pub fn accept(
        &mut self,
        now_us: u64,
        applicant: Applicant,
        id: ConnectionId,
        out: &mut SendBatch,
    ) -> Connection {
        self.spent.insert(applicant.token, (applicant.cookie, id));
        self.forget.push_back((now_us + (MAX_TOKEN_LIFETIME_S + 2) * 1_000_000, applicant.token));
        self.send_accept(&applicant, id, out);
        self.admitted += 1;
        let agreement = Agreement {
            id,
            route: self.shard,
            path: applicant.caller.path,
            capabilities: applicant.caller.capabilities,
            send_key: applicant.keys.server_to_client,
            receive_key: applicant.keys.client_to_server,
            challenge_secret: Some(Key(self.seed.draw(self.admitted, "challenges"))),
            rtt_us: applicant.rtt_us,
        };
        Connection::new(now_us, agreement)
    }

    /// Turns an applicant away. Its token stays good.
    pub fn refuse(&self, applicant: Applicant, close: Close, out: &mut SendBatch) {
        self.send_refusal(applicant.caller, close, out);
    }

    fn open_token(&self, sealed: &[u8]) -> Result<(TokenId, [u8; 32], Claims), CloseReason> {
        let opened @ (.., claims) =
            self.settings.key.open(sealed).ok_or(CloseReason::INVALID_TOKEN)?;
        let short_lived = claims.expires_unix_s <= self.unix_s + MAX_TOKEN_LIFETIME_S;
        if (claims.run, claims.shard) != (self.settings.run, self.shard) || !short_lived {
            Err(CloseReason::INVALID_TOKEN)
        } else if claims.expires_unix_s < self.unix_s {
            Err(CloseReason::EXPIRED_TOKEN)
        } else {
            Ok(opened)
        }
    }

    fn check_unspent(
        &mut self,
        now_us: u64,
        applicant: Applicant,
        out: &mut SendBatch,
    ) -> Result<Option<Applicant>, DropReason> {
        while let Some(&(_, token)) = self.forget.front().filter(|(at_us, _)| *at_us < now_us) {
            self.spent.remove(&token);
            self.forget.pop_front();
        }
        match self.spent.get(&applicant.token) {
            Some(&(cookie, id)) if cookie == applicant.cookie => {
                self.send_accept(&applicant, id, out);
                Ok(None)
            }
            Some(_) => {
                self.refuse(applicant, CloseReason::SPENT_TOKEN.into(), out);
                Err(DropReason::BadToken)
            }
            None if self.spent.len() >= MAX_SPENT_TOKENS => {
                self.refuse(applicant, Close::new(CloseReason::SERVER_FULL, 10), out);
                Err(DropReason::NoRoom)
            }
            None => Ok(Some(applicant)),
        }
    }

    fn answer(&self, caller: Caller, step: Step<'static>) -> Greeting<'static> {
        Greeting::new(
            self.shard,
            caller.attempt,
            self.settings.min_build,
            caller.capabilities,
            step,
        )
    }

    fn send_refusal(&self, caller: Caller, close: Close, out: &mut SendBatch) {
        self.answer(caller, Step::Refuse(close)).send(caller.path, None, out);
    }

    fn send_accept(&self, applicant: &Applicant, connection: ConnectionId, out: &mut SendBatch) {
        let accept = Greeting { connection, ..self.answer(applicant.caller, Step::Accept) };
        accept.send(applicant.caller.path, Some(&applicant.keys.proof), out);
    }
}
