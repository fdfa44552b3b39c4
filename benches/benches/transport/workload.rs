//! What every transport has to carry.

use std::time::Duration;

use anyhow::Result;

pub const CLIENTS: usize = 1000;

/// Each client sends one input in every tick.
pub const TICK_HZ: usize = 60;
pub const INPUT_BYTES: usize = 24;

pub const SNAPSHOT_HZ: usize = 20;
pub const SNAPSHOT_BYTES: usize = 300;

/// More than can be waiting at a socket when a tick starts.
pub const DRAIN_DATAGRAMS: usize = 4 * CLIENTS;

/// Fills the messages of measured ticks. Only those are counted, whenever they arrive, so the
/// delivered shares are exact.
const MEASURED: u8 = 1;

/// The server, or all of the clients.
pub trait Side {
    /// Takes all that has arrived, and sends this tick's messages wherever it is connected.
    fn tick(&mut self, tick: &Tick, inbox: &mut Inbox) -> Result<()>;

    /// The connections that are open.
    fn connected(&mut self) -> usize;
}

#[derive(Clone, Copy, Default)]
pub struct Tick {
    pub number: usize,
    /// Real time since the first tick.
    pub now: Duration,
    /// Real time since the previous tick.
    pub elapsed: Duration,
    pub measured: bool,
}

impl Tick {
    pub fn now_us(&self) -> u64 {
        self.now.as_micros() as u64
    }

    /// What each client sends.
    pub fn input(&self) -> &'static [u8] {
        self.message(INPUT_BYTES)
    }

    /// What the server sends to `client`. The clients take turns, a third in each tick.
    pub fn snapshot_for(&self, client: usize) -> Option<&'static [u8]> {
        let due = (self.number + client).is_multiple_of(TICK_HZ / SNAPSHOT_HZ);
        due.then(|| self.message(SNAPSHOT_BYTES))
    }

    /// A message of up to twice a snapshot's size.
    pub fn message(&self, bytes: usize) -> &'static [u8] {
        const MAX_BYTES: usize = 2 * SNAPSHOT_BYTES;
        let filled: &[u8] = if self.measured { &[MEASURED; MAX_BYTES] } else { &[0; MAX_BYTES] };
        &filled[..bytes]
    }
}

/// Counts the messages of measured ticks that reach one side.
#[derive(Clone, Copy, Default)]
pub struct Inbox {
    pub delivered: usize,
}

impl Inbox {
    #[inline]
    pub fn take(&mut self, message: &[u8]) {
        self.delivered += usize::from(message.last() == Some(&MEASURED));
    }
}
