//! What the connections of one thread share.

use throng_codec::Compressor;
use throng_codec::limits::MAX_MESSAGE_BYTES;

use crate::Rate;
use crate::reliable::{Pool, Scratch};

/// How connections behave.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// A connection that hears nothing for this long is closed.
    pub timeout_us: u64,
    /// A sending key is replaced after this long.
    pub key_lifetime_us: u64,
    /// The datagrams that one connection may receive. The rest are dropped unacknowledged.
    pub datagram_rate: Rate,
    /// The memory for all queued, unacknowledged and partly received messages. When it is used
    /// up, sends are refused and datagrams that need it are dropped unacknowledged.
    pub pool_bytes: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            timeout_us: 10_000_000,
            key_lifetime_us: 600_000_000,
            datagram_rate: Rate::new(1200, 2400),
            pool_bytes: 64 << 20,
        }
    }
}

/// The settings, memory pool and scratch space that the connections of one thread share.
pub struct Host {
    pub(crate) settings: Settings,
    pub(crate) stock: Stock,
    pub(crate) scratch: Scratch,
}

/// What queueing a message needs. It is apart from the receiving scratch space, so that a reply
/// can be queued while the request is still being read.
pub(crate) struct Stock {
    pub pool: Pool,
    pub compressor: Compressor,
    pub encoded: Box<[u8]>,
}

impl Host {
    /// Makes a host. Its memory is touched only as messages need it.
    pub fn new(settings: Settings) -> Self {
        let stock = Stock {
            pool: Pool::new(settings.pool_bytes),
            compressor: Compressor::default(),
            encoded: vec![0; MAX_MESSAGE_BYTES].into(),
        };
        Self { settings, stock, scratch: Scratch::default() }
    }

    /// How its connections behave.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The pooled memory that connections hold now.
    pub fn lent_bytes(&self) -> usize {
        self.stock.pool.lent_bytes()
    }
}
