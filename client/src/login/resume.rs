//! Fetches the tokens with which an interrupted session goes on, off the thread that draws.

use std::convert::Infallible;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::thread;
use std::time::Duration;

use throng_netio::{Close, CloseReason, ConnectToken};

use super::{Account, Error, Refusal, Result, entropy};
use crate::route::Routes;
use crate::{Session, Transport};

/// The pause before an attempt doubles from the first of these up to the second.
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(3);

pub(crate) struct Resumer {
    account: Account,
    character: u64,
    transport: Transport,
    errand: Option<Errand>,
    /// It goes on growing if a token leads nowhere.
    pause: Duration,
    refusal: Option<Error>,
}

/// All that a resume needs.
pub(crate) struct WayBack {
    pub token: ConnectToken,
    pub routes: Routes,
    pub entropy: u64,
}

/// A thread that selects until it gets a token or a refusal, or until this is dropped.
struct Errand {
    outcome: Receiver<Result<WayBack>>,
    _leash: Sender<Infallible>,
}

impl Resumer {
    pub fn new(account: Account, character: u64, transport: Transport) -> Self {
        Self { account, character, transport, errand: None, pause: FIRST_PAUSE, refusal: None }
    }

    /// It closes the session if the realm refuses it.
    pub fn update(&mut self, session: &mut Session) -> Option<WayBack> {
        if session.me().is_some() {
            self.pause = FIRST_PAUSE;
        }
        if !session.is_interrupted() || self.refusal.is_some() {
            self.errand = None;
            return None;
        }
        match self.errand.as_ref().map(|errand| errand.outcome.try_recv()) {
            Some(Ok(Ok(way))) => {
                self.errand = None;
                return Some(way);
            }
            Some(Ok(Err(refusal))) => {
                self.refusal = Some(refusal);
                session.close();
            }
            Some(Err(TryRecvError::Empty)) => {}
            None | Some(Err(TryRecvError::Disconnected)) => self.errand = Some(self.send()),
        }
        None
    }

    pub fn refusal(&self) -> Option<&Error> {
        self.refusal.as_ref()
    }

    /// What the server would have closed the connection with, had there been one.
    pub fn verdict(&self) -> Option<Close> {
        let reason = match self.refusal()?.refusal() {
            Some(Refusal::BANNED) => CloseReason::BANNED,
            Some(Refusal::REPLACED) => CloseReason::REPLACED,
            _ => CloseReason::INVALID_TOKEN,
        };
        Some(reason.into())
    }

    fn send(&mut self) -> Errand {
        let ((report, outcome), (leash, collar)) = (mpsc::channel(), mpsc::channel());
        let (account, character, mut pause) = (self.account.clone(), self.character, self.pause);
        let transport = self.transport;
        self.pause = longer(pause);
        let run = move || {
            let mut asked = Duration::ZERO;
            while collar.recv_timeout(asked + jittered(pause)) == Err(RecvTimeoutError::Timeout) {
                match find_way(&account, character, transport) {
                    Err(error) if !is_final(&error) => {
                        let asked_s = error.retry_after_s().unwrap_or(0);
                        (asked, pause) = (Duration::from_secs(asked_s.min(3600)), longer(pause));
                    }
                    outcome => return drop(report.send(outcome)),
                }
            }
        };
        // Without a thread the errand is found disconnected, and the next frame tries again.
        let _ = thread::Builder::new().name("throng-resume".into()).spawn(run);
        Errand { outcome, _leash: leash }
    }
}

fn find_way(account: &Account, character: u64, transport: Transport) -> Result<WayBack> {
    let token = account.select(character)?;
    let routes = Routes::new(&token, account.gateway(), transport)?;
    Ok(WayBack { token, routes, entropy: u64::from_le_bytes(entropy()?) })
}

/// Only the server's own no: a proxy or a hotel's network says anything while the server is away.
fn is_final(error: &Error) -> bool {
    matches!(error, Error::Refused { status: 400..500, .. })
        && !error.is_transient()
        && error.name() != Some(super::http::FOREIGN_ERROR)
}

fn longer(pause: Duration) -> Duration {
    (2 * pause).min(LONGEST_PAUSE)
}

/// From half to all of `pause`, so that those who were dropped together do not come back together.
fn jittered(pause: Duration) -> Duration {
    pause * (256 + entropy().map_or(0, |[byte]| u32::from(byte))) / 512
}
