//! The templates that a game waits for, and the pace at which they are asked for.

use std::collections::{BTreeMap, BTreeSet};

use super::Name;

/// Those that wait for their turn. A further one must be looked up again later.
const MAX_WANTED: usize = 4096;

/// Those that have been asked for, and have no answer.
const MAX_OPEN: usize = 64;

/// The server ignores messages beyond its rate, so this pace leaves room for the player's commands.
const BURST: usize = 8;
const BURST_GAP_US: u64 = 50_000;

/// An unanswered request is repeated after this long.
const REPEAT_US: u64 = 2_000_000;

#[derive(Default)]
struct Open {
    due_us: u64,
    unanswered: u32,
    /// So many of those were in another language. An answer does not name its own, but answers
    /// keep their order.
    spoilt: u32,
}

#[derive(Default)]
pub(super) struct Requests {
    wanted: BTreeSet<Name>,
    open: BTreeMap<Name, Open>,
    next_burst_us: u64,
}

impl Requests {
    pub fn want(&mut self, name: Name) {
        if self.wanted.len() < MAX_WANTED && !self.open.contains_key(&name) {
            self.wanted.insert(name);
        }
    }

    pub fn send(
        &mut self,
        now_us: u64,
        is_known: impl Fn(Name) -> bool,
        mut ask: impl FnMut(Name) -> bool,
    ) {
        if now_us < self.next_burst_us {
            return;
        }
        while self.open.len() < MAX_OPEN
            && let Some(name) = self.wanted.pop_first()
        {
            self.open.insert(name, Open::default());
        }
        self.open.retain(|&name, open| now_us < open.due_us || !is_known(name));
        for (&name, open) in self.open.iter_mut().filter(|it| it.1.due_us <= now_us).take(BURST) {
            if !ask(name) {
                break;
            }
            (open.due_us, open.unanswered) = (now_us + REPEAT_US, open.unanswered + 1);
            self.next_burst_us = now_us + BURST_GAP_US;
        }
    }

    /// Says whether the answer is one to keep.
    pub fn answer(&mut self, name: Name, is_current: bool) -> bool {
        let Some(open) = self.open.get_mut(&name) else { return false };
        open.unanswered = open.unanswered.saturating_sub(1);
        if open.spoilt > 0 || !is_current {
            (open.spoilt, open.due_us) = (open.spoilt.saturating_sub(1), 0);
            return false;
        } else if open.unanswered == 0 {
            self.open.remove(&name);
        }
        true
    }

    /// The answers that are on their way are in the wrong language.
    pub fn spoil(&mut self) {
        self.open.values_mut().for_each(|open| open.spoilt = open.unanswered);
    }

    pub fn interrupt(&mut self) {
        self.open.values_mut().for_each(|open| *open = Open::default());
    }
}
