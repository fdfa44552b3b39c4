//! A gate, and whom it may admit.

use throng_codec::{ConnectionId, Header};
use throng_netio::limits::MAX_TOKEN_LIFETIME_S;
use throng_netio::{Applicant, Claims, CloseReason, DropReason, Gate, Path, Rate, SendBatch};

use super::PLAYERS;
use super::greeting::{self, ACCEPT, CHALLENGE, CHECKSUM_BYTES, RETRY};
use crate::admission::{RUN, claims, gate, gate_settings, secret, unix_s};
use crate::keys::{COOKIE_BYTES, cookie};
use crate::script::Script;

const COOKIE_LIFETIME_US: u64 = 20_000_000;

struct Issued {
    cookie: Vec<u8>,
    path: Path,
    attempt: u64,
    at_us: u64,
}

pub struct Porter {
    pub gate: Gate,
    /// Those of each player's token. The input may spoil the last.
    pub claims: [Claims; PLAYERS],
    issued: Vec<Issued>,
    /// The cookie that each token was spent on.
    spent: [Option<Vec<u8>>; PLAYERS],
}

impl Porter {
    pub fn new(script: &mut Script<'_>) -> Self {
        let (mut settings, choice) = (gate_settings(), script.u8());
        (settings.min_build, settings.capabilities) = ((choice & 1).into(), 0b101);
        if choice & 2 != 0 {
            settings.source_rate = Rate::new(1, 2);
        }
        let mut claims = std::array::from_fn(|player| claims(0, player as u8));
        let [.., odd]: &mut [Claims; PLAYERS] = &mut claims;
        (odd.shard, odd.run[0]) = (choice >> 2 & 1, RUN[0] ^ (choice >> 3 & 1));
        odd.expires_unix_s = unix_s(0).wrapping_add(script.number());
        Self { gate: gate(settings), claims, issued: Vec::new(), spent: Default::default() }
    }

    /// With `full`, whoever applies is refused.
    pub fn receive(
        &mut self,
        now_us: u64,
        path: Path,
        request: &[u8],
        full: bool,
        out: &mut SendBatch,
    ) {
        self.gate.set_unix_time(unix_s(now_us));
        match self.gate.receive(now_us, path, request, out) {
            Ok(Some(applicant)) => {
                let player = self.check_applicant(now_us, path, request, &applicant);
                if full {
                    self.gate.refuse(applicant, CloseReason::SERVER_FULL.into(), out);
                } else {
                    self.spent[player] = cookie(request).map(Vec::from);
                    self.gate.accept(now_us, applicant, ConnectionId::new(player as u32), out);
                }
            }
            Ok(None) => assert_eq!(out.len(), 1),
            Err(DropReason::Outdated | DropReason::BadCookie | DropReason::BadToken) => {}
            Err(reason) => assert!(out.is_empty(), "{reason:?} was answered"),
        }
        assert!(out.len() <= 1);
        for answer in out.datagrams() {
            assert_eq!(answer.path(), path);
            self.check_answer(now_us, path, request, answer.bytes());
        }
    }

    fn check_applicant(&self, now_us: u64, path: Path, request: &[u8], it: &Applicant) -> usize {
        let (claims, player) = (it.claims(), it.claims().player as usize);
        assert_eq!((claims, claims.run, claims.shard), (&self.claims[player], RUN, 0));
        let lifetime = unix_s(now_us)..=unix_s(now_us) + MAX_TOKEN_LIFETIME_S;
        assert!(lifetime.contains(&claims.expires_unix_s));
        assert!(self.spent[player].is_none(), "a token opens one connection");
        let is_its_own = |issued: &Issued| {
            (Some(&issued.cookie[..]), issued.path, issued.attempt)
                == (cookie(request), path, attempt(request))
                && now_us <= issued.at_us + COOKIE_LIFETIME_US
        };
        assert!(self.issued.iter().any(is_its_own), "its address is unproven");
        player
    }

    fn check_answer(&mut self, now_us: u64, path: Path, request: &[u8], answer: &[u8]) {
        assert!(answer.len() <= request.len(), "the gate amplifies");
        assert!(greeting::has_checksum(request) && greeting::has_checksum(answer));
        assert_eq!(attempt(answer), attempt(request));
        match greeting::kind(answer) {
            Some(CHALLENGE | RETRY) => {
                let cookie =
                    answer[answer.len() - CHECKSUM_BYTES - COOKIE_BYTES..][..COOKIE_BYTES].to_vec();
                assert!(self.issued.iter().all(|issued| issued.cookie != cookie));
                self.issued.push(Issued { cookie, path, attempt: attempt(request), at_us: now_us });
            }
            Some(ACCEPT) => {
                let player = answer[0];
                let cookie = cookie(request).expect("only a Connect is accepted");
                assert_eq!(self.spent[usize::from(player)].as_deref(), Some(cookie));
                let key = greeting::proof_key(secret(player), cookie, attempt(request));
                assert!(greeting::is_proven(request, key) && greeting::is_proven(answer, key));
            }
            _ => {}
        }
    }
}

fn attempt(greeting: &[u8]) -> u64 {
    Header::parse(greeting).expect("it has a header").sequence
}
