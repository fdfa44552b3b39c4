//! Messages that wait to be sent.

use arrayvec::ArrayVec;
use throng_codec::limits::MAX_MESSAGE_BYTES;
use throng_codec::{Channel, Compressor, Message, Writer};

use crate::host::Stock;
use crate::limits::{MAX_UNRELIABLE_BYTES, MAX_UNRELIABLE_SEGMENTS};
use crate::reliable::{Block, Pool, SendQueue, bundle_entry_len, push_bundled};

/// Why a message was refused. Nothing of it was queued.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SendError {
    /// The message is larger than its channel carries.
    #[error("the message is larger than its channel's limit of {limit_bytes} bytes")]
    #[non_exhaustive]
    TooLarge {
        /// The channel's limit.
        limit_bytes: usize,
    },
    /// Too much is waiting to be sent or acknowledged.
    #[error("too much is waiting to be sent; try again once it has been acknowledged")]
    Backlog,
    /// The connection has closed, or is not open yet.
    #[error("the connection is not open")]
    NotOpen,
}

#[repr(C)]
pub(crate) struct Queues {
    pub closed: bool,
    /// Set while anything may be queued. Most flushes read only this and skip the rest.
    pub active: bool,
    /// Since when reliable data has been in flight without any being acknowledged.
    pub waiting_since_us: Option<u64>,
    pub unreliable: ArrayVec<Block, MAX_UNRELIABLE_SEGMENTS>,
    /// The ordered channel, then the unordered one.
    pub reliable: [SendQueue; 2],
}

impl Queues {
    pub fn new(first_id: u64) -> Self {
        let reliable = [SendQueue::new(first_id), SendQueue::new(first_id)];
        Self {
            closed: false,
            active: false,
            waiting_since_us: None,
            unreliable: ArrayVec::new(),
            reliable,
        }
    }

    pub fn blocks(&self) -> usize {
        self.unreliable.len() + self.reliable.iter().map(SendQueue::blocks).sum::<usize>()
    }

    pub fn refresh_active(&mut self) {
        self.active =
            !(self.unreliable.is_empty() && self.reliable.iter().all(SendQueue::is_empty));
    }

    pub fn clear(&mut self, pool: &mut Pool) {
        self.unreliable.drain(..).for_each(|block| pool.take_back(block));
        self.reliable.iter_mut().for_each(|queue| queue.clear(pool));
        self.active = false;
    }

    fn push(
        &mut self,
        channel: Channel,
        message: &[u8],
        pool: &mut Pool,
        compressor: &mut Compressor,
    ) -> Result<(), SendError> {
        let limit_bytes = limit_bytes(channel);
        if self.closed {
            return Err(SendError::NotOpen);
        } else if message.len() > limit_bytes {
            return Err(SendError::TooLarge { limit_bytes });
        }
        let packed = compressor.compress(message);
        let (message, compressed) = (packed.unwrap_or(message), packed.is_some());
        let held = self.unreliable.len() + self.reliable.iter().map(SendQueue::len).sum::<usize>();
        let queued = match channel {
            Channel::Unreliable => self.push_unreliable(message, compressed, pool, held),
            _ => self.reliable[channel as usize - 1].push(message, compressed, pool, held),
        };
        self.active |= queued;
        if queued { Ok(()) } else { Err(SendError::Backlog) }
    }

    fn push_unreliable(
        &mut self,
        message: &[u8],
        compressed: bool,
        pool: &mut Pool,
        held: usize,
    ) -> bool {
        let room = self.unreliable.last().map_or(0, |block| block.remaining_capacity());
        if room < bundle_entry_len(message.len()) {
            if self.unreliable.is_full() || !pool.can_lend(1, held) {
                return false;
            }
            self.unreliable.push(pool.lend(&[]));
        }
        let last = self.unreliable.len() - 1;
        push_bundled(&mut self.unreliable[last], message, compressed);
        true
    }
}

fn limit_bytes(channel: Channel) -> usize {
    if channel == Channel::Unreliable { MAX_UNRELIABLE_BYTES } else { MAX_MESSAGE_BYTES }
}

/// Queues messages on a connection. They leave with its next flush.
pub struct Sender<'a> {
    pub(super) queues: &'a mut Queues,
    pub(super) stock: &'a mut Stock,
}

impl Sender<'_> {
    /// The segments of reliable messages that wait to be sent or acknowledged.
    pub fn backlog(&self) -> usize {
        self.queues.reliable.iter().map(SendQueue::len).sum()
    }

    /// Queues `message` whole, or refuses it.
    pub fn bytes(&mut self, channel: Channel, message: &[u8]) -> Result<(), SendError> {
        self.queues.push(channel, message, &mut self.stock.pool, &mut self.stock.compressor)
    }

    /// Encodes `message` and queues it whole, or refuses it.
    pub fn message<'m>(
        &mut self,
        channel: Channel,
        message: &impl Message<'m>,
    ) -> Result<(), SendError> {
        let Stock { pool, compressor, encoded } = self.stock;
        let mut writer = Writer::new(encoded);
        message.encode(&mut writer);
        let bytes =
            writer.finish().or(Err(SendError::TooLarge { limit_bytes: limit_bytes(channel) }))?;
        self.queues.push(channel, bytes, pool, compressor)
    }
}
