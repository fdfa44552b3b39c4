//! Gets bots the tokens with which they resume, on threads that all of a swarm share.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use throng_netio::ConnectToken;

/// A bot tries for as long as the SDK does.
pub(super) const RESUME_S: u32 = 60;

/// The selections that are under way at once, so that they share commits.
const CALLERS: usize = 32;

/// After one has failed.
const PAUSE: Duration = Duration::from_millis(200);

type Select = dyn Fn(u64) -> Option<ConnectToken> + Send + Sync;

/// Selects the character with that id again. It may block, and gives nothing while the server is away.
#[derive(Clone)]
pub struct Selector(Arc<Select>);

impl Selector {
    /// Wraps the function that does that.
    pub fn new(select: impl Fn(u64) -> Option<ConnectToken> + Send + Sync + 'static) -> Self {
        Self(Arc::new(select))
    }
}

impl fmt::Debug for Selector {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Selector")
    }
}

type Answer = (u64, Option<ConnectToken>);

pub(super) struct Returns {
    selector: Selector,
    /// The threads start with the first wish, and end with this.
    callers: Option<(Sender<u64>, Receiver<Answer>)>,
    asked: BTreeSet<u64>,
    ready: BTreeMap<u64, ConnectToken>,
}

impl Returns {
    pub fn new(selector: Selector) -> Self {
        Self { selector, callers: None, asked: BTreeSet::new(), ready: BTreeMap::new() }
    }

    /// Ask again until there is one.
    pub fn token(&mut self, character: u64) -> Option<ConnectToken> {
        let (wishes, answers) = self.callers.get_or_insert_with(|| start(&self.selector));
        for (character, token) in answers.try_iter() {
            self.asked.remove(&character);
            self.ready.extend(token.map(|token| (character, token)));
        }
        let token = self.ready.remove(&character);
        if token.is_none() && self.asked.insert(character) {
            let _ = wishes.send(character);
        }
        token
    }
}

fn start(selector: &Selector) -> (Sender<u64>, Receiver<Answer>) {
    let ((wishes, wished), (answer, answers)) = (mpsc::channel(), mpsc::channel());
    let wished = Arc::new(Mutex::new(wished));
    for _ in 0..CALLERS {
        let (wished, answer, Selector(select)) =
            (Arc::clone(&wished), answer.clone(), selector.clone());
        thread::spawn(move || {
            while let Some(character) = wished.lock().ok().and_then(|it| it.recv().ok()) {
                let (start, token) = (Instant::now(), select(character));
                if token.is_none() {
                    thread::sleep(PAUSE.saturating_sub(start.elapsed()));
                }
                if answer.send((character, token)).is_err() {
                    return;
                }
            }
        });
    }
    (wishes, answers)
}
