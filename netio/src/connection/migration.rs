//! A client's change of address. The server keeps sending to the old one until the new one has
//! answered a challenge, so neither a replay nor a spoofed source redirects anything.

use crate::Path;
use crate::keys::Key;
use crate::limits::RETRY_US;

struct Candidate {
    path: Path,
    challenge: u64,
}

pub(crate) struct Migration {
    /// Unknown to the client, which therefore cannot answer for an address that it does not have.
    secret: Key,
    candidates_seen: u64,
    candidate: Option<Candidate>,
    challenged_us: Option<u64>,
    due: bool,
}

impl Migration {
    pub fn new(secret: Key) -> Self {
        Self { secret, candidates_seen: 0, candidate: None, challenged_us: None, due: false }
    }

    /// Notes that the newest datagram came by another path, and says whether to challenge it.
    /// One challenge per datagram at most keeps the server from amplifying.
    pub fn heard_from(&mut self, now_us: u64, path: Path) -> bool {
        if self.challenged_us.is_some_and(|then_us| now_us < then_us + RETRY_US) {
            return false;
        }
        if self.candidate.as_ref().is_none_or(|candidate| candidate.path != path) {
            self.candidates_seen += 1;
            let challenge = u64::from_le_bytes(self.secret.draw(self.candidates_seen, "challenge"));
            self.candidate = Some(Candidate { path, challenge });
        }
        (self.challenged_us, self.due) = (Some(now_us), true);
        true
    }

    pub fn take_challenge(&mut self) -> Option<(Path, u64)> {
        let due = std::mem::take(&mut self.due);
        self.candidate
            .as_ref()
            .filter(|_| due)
            .map(|candidate| (candidate.path, candidate.challenge))
    }

    /// Whether `response` proves `path`.
    pub fn answered(&mut self, path: Path, response: u64) -> bool {
        let proves =
            |candidate: &mut Candidate| (candidate.path, candidate.challenge) == (path, response);
        self.candidate.take_if(proves).is_some()
    }
}
