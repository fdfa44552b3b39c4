//! What the session of a character has, and a visitor's lacks.

use arrayvec::ArrayString;
use throng_core::limits::MAX_NAME_BYTES;

use crate::lanes::Fate;

pub(crate) type Name = ArrayString<MAX_NAME_BYTES>;

/// A body's time in the world. It can outlast several connections.
#[derive(Clone, Copy)]
pub(crate) struct Stay {
    /// The lease that it began under.
    pub lease: u64,
    pub saves: u64,
    pub next_save_tick: u64,
}

#[derive(Default)]
pub(crate) struct Persona {
    pub character: u64,
    pub lease: u64,
    /// It is there once the realm has admitted the connection.
    pub name: Option<Name>,
    pub stay: Option<Stay>,
    /// The realm's letters that this connection has been given.
    pub letters: u64,
    /// The connection has ended, and the body waits for another until then.
    pub absent_until_us: Option<u64>,
    /// It stays until then in any case, because it was in a fight.
    pub exposed_until_us: u64,
    pub fate: Fate,
}
