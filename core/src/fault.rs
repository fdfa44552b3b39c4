//! Keeps a panic in a game's code from ending the shard that runs it.

use std::cell::Cell;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

/// A longer message is cut.
const MAX_MESSAGE_CHARS: usize = 1000;

thread_local! {
    static CONTAINING: Cell<bool> = const { Cell::new(false) };
    static LOCATION: Cell<String> = const { Cell::new(String::new()) };
}

/// A panic in one of a game's systems or handlers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fault {
    /// What the panic said. It may hold a player's text.
    pub message: String,
    /// The file and the line.
    pub location: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?} at {}", self.message, self.location)
    }
}

/// Runs `work`. Its panic is returned and not printed, because a shard must not wait for a log.
#[inline]
pub(crate) fn contain(work: impl FnOnce()) -> Result<(), Fault> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |panic| match panic.location() {
            Some(location) if CONTAINING.get() => LOCATION.set(location.to_string()),
            _ => previous(panic),
        }));
    });
    let outer = CONTAINING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CONTAINING.set(outer);
    result.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref().copied()).unwrap_or("no message");
        Fault { message: text.chars().take(MAX_MESSAGE_CHARS).collect(), location: LOCATION.take() }
    })
}
