//! The queues between each shard and the realm.

use std::collections::VecDeque;
use std::sync::Arc;

use crossbeam::queue::ArrayQueue;
use throng_codec::{Envelopes, Message, Writer};
use throng_core::realm::{Order, OrderKind};
use throng_core::{Changes, Ids, Marshal};

use crate::chatter::{ChatCursor, ChatQueues};
use crate::limits::{
    REALM_BATCH_BYTES, REALM_BATCHES, REALM_DEED_BYTES, REALM_ORDERS, WAITING_ORDERS,
};
use crate::{Shard, home_shard};

struct Queues {
    posted: ArrayQueue<Vec<u8>>,
    emptied: ArrayQueue<Vec<u8>>,
    orders: ArrayQueue<Order>,
    chat: ChatQueues,
}

/// It has room for an ordinary tick's saves and requests.
fn new_batch() -> Vec<u8> {
    Vec::with_capacity(8192)
}

/// A shard's end of its link.
pub(crate) struct Courier {
    queues: Arc<Queues>,
    /// The messages that have not been posted yet.
    pub batch: Vec<u8>,
    chat: ChatCursor,
}

impl Courier {
    pub fn new() -> Self {
        let queues = Queues {
            posted: ArrayQueue::new(REALM_BATCHES),
            emptied: ArrayQueue::new(REALM_BATCHES),
            orders: ArrayQueue::new(REALM_ORDERS),
            chat: ChatQueues::new(),
        };
        Self { queues: queues.into(), batch: new_batch(), chat: ChatCursor::default() }
    }

    /// Whether the realm keeps up. If not, send it only what a connection sends once.
    pub fn keeps_up(&self) -> bool {
        self.batch.len() < REALM_BATCH_BYTES
    }

    pub fn send<'m>(&mut self, message: &impl Message<'m>) {
        Writer::append(&mut self.batch, |writer| message.encode(writer));
    }

    /// Takes what a world has for the realm. Returns the deeds that there was no room for.
    #[inline]
    pub fn collect(&mut self, changes: &mut Changes) -> u64 {
        if changes.asks.is_empty() && changes.deeds.is_empty() {
            return 0;
        } else if self.batch.len() < REALM_DEED_BYTES {
            self.batch.append(&mut changes.deeds);
        }
        self.batch.append(&mut changes.asks);
        let dropped = Envelopes::new(&changes.deeds).count() as u64;
        changes.deeds.clear();
        dropped
    }

    pub fn post(&mut self) {
        if !self.batch.is_empty() {
            self.batch = match self.queues.posted.push(std::mem::take(&mut self.batch)) {
                Ok(()) => self.queues.emptied.pop().unwrap_or_else(new_batch),
                Err(batch) => batch,
            };
        }
    }

    pub fn take(&self) -> Option<Order> {
        self.queues.orders.pop()
    }

    /// A character, and a line of chat for it.
    pub fn take_chat(&mut self) -> Option<(u64, Arc<[u8]>)> {
        self.chat.next(&self.queues.chat)
    }

    pub fn take_dropped_chat(&self) -> usize {
        self.queues.chat.take_dropped()
    }
}

/// The realm's end of the links of all shards. Without one that is served, only visitors can play.
pub struct RealmLink {
    /// Each with the orders that wait for room in its queue.
    shards: Vec<(Arc<Queues>, VecDeque<Order>)>,
}

impl RealmLink {
    /// Connects to all the shards of a server, in order.
    pub fn new(shards: &[Shard]) -> Self {
        let end = |shard: &Shard| (Arc::clone(&shard.courier().queues), VecDeque::new());
        Self { shards: shards.iter().map(end).collect() }
    }

    /// Passes each batch of [messages](throng_core::realm) that has been posted to `hear`.
    pub fn receive(&mut self, mut hear: impl FnMut(&[u8])) {
        if self.is_congested() {
            return;
        }
        for (queues, _) in &self.shards {
            for mut batch in std::iter::from_fn(|| queues.posted.pop()).take(REALM_BATCHES) {
                hear(&batch);
                batch.clear();
                let _ = queues.emptied.push(batch);
            }
        }
    }

    /// Sends orders, and those for which there was no room before.
    /// Without shards, as during an import, they go nowhere.
    pub fn send(&mut self, orders: Vec<Order>) {
        let count @ 1.. = self.shards.len() else { return };
        let home = |character| usize::from(home_shard(character, count));
        for order in orders {
            if let OrderKind::Chat { reach, message, receivers } = order.kind {
                let mut shares = vec![Vec::new(); count];
                receivers.into_iter().for_each(|receiver| shares[home(receiver)].push(receiver));
                for ((queues, _), share) in self.shards.iter().zip(shares) {
                    queues.chat.push(reach, &message, share);
                }
            } else if let Some(shard) = audience(&order.kind) {
                let shards = (0..).zip(&mut self.shards);
                for (_, (_, waiting)) in shards.filter(|it| shard.is_none_or(|shard| shard == it.0))
                {
                    waiting.push_back(order.clone());
                }
            } else {
                self.shards[home(order.character)].1.push_back(order);
            }
        }
        for (queues, waiting) in &mut self.shards {
            while let Some(order) = waiting.pop_front() {
                if let Err(order) = queues.orders.push(order) {
                    waiting.push_front(order);
                    break;
                }
            }
        }
    }

    /// Whether a shard has not taken its orders for so long that no more should be made.
    pub fn is_congested(&self) -> bool {
        self.shards.iter().any(|(_, waiting)| waiting.len() >= WAITING_ORDERS)
    }
}

/// For an order that is for no character: the shard, or none for all.
fn audience(kind: &OrderKind) -> Option<Option<u8>> {
    match *kind {
        OrderKind::Bulletin { shard, .. } => Some(shard),
        OrderKind::Marshal(_) => Some(Some(Ids::home(Marshal::ID))),
        OrderKind::Placed { .. } | OrderKind::Tenure { .. } | OrderKind::Vacate { .. } => {
            Some(None)
        }
        _ => None,
    }
}
