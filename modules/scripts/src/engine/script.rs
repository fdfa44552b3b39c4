//! What a shard knows of one script: its allowances, and its share of the log.

use throng_core::module::Scope;
use throng_core::module::codec::Key;

use crate::library::File;

/// Each shard logs one error of a script in this time, and so many of its printed lines.
const QUIET_MS: u64 = 10_000;
const PRINTED_LINES: u32 = 20;

#[derive(Default)]
pub(super) struct Script {
    pub path: String,
    pub key: Key,
    pub print: Key,
    pub is_loaded: bool,
    /// The second of the clock in which it has spent this time, and sent these messages.
    second: u64,
    pub spent_ns: u64,
    pub messages: u32,
    quiet_until_ms: u64,
    unlogged_errors: u64,
    printing_since_ms: u64,
    printed_lines: u32,
}

impl Script {
    pub fn new(File { path, print, .. }: &File) -> Self {
        Self {
            path: path.clone(),
            key: Key::of(path),
            print: *print,
            is_loaded: true,
            ..Self::default()
        }
    }

    pub fn renew(&mut self, now_ms: u64) {
        if std::mem::replace(&mut self.second, now_ms / 1000) != self.second {
            (self.spent_ns, self.messages) = (0, 0);
        }
    }

    pub fn report(&mut self, scope: &Scope<'_>, error: &str) {
        if scope.now_ms() < self.quiet_until_ms {
            self.unlogged_errors += 1;
            return;
        }
        self.quiet_until_ms = scope.now_ms() + QUIET_MS;
        match std::mem::take(&mut self.unlogged_errors) {
            0 => scope.warn(error),
            more => {
                scope.warn(&format!("{error} ({more} errors of {} were not logged)", self.path))
            }
        }
    }

    /// For a mistake whose line is not known.
    pub fn complain(&mut self, scope: &Scope<'_>, predicate: &str) {
        self.report(scope, &format!("{}: a handler {predicate}", self.path));
    }

    pub fn print(&mut self, scope: &Scope<'_>, line: &str) {
        if scope.now_ms() >= self.printing_since_ms + QUIET_MS {
            (self.printing_since_ms, self.printed_lines) = (scope.now_ms(), 0);
        }
        if self.printed_lines < PRINTED_LINES {
            self.printed_lines += 1;
            scope.log(line);
        }
    }
}
