//! Chat on its way from the realm to a home shard. It has queues of its own, so that no letter
//! waits behind it, and it is dropped when they are full.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crossbeam::queue::ArrayQueue;
use throng_core::realm::Reach;

use crate::limits::{CHAT_DELIVERIES, CHAT_LINES};

const LANES: usize = Reach::ALL.len();

struct Line {
    message: Arc<[u8]>,
    receivers: std::vec::IntoIter<u64>,
}

struct Lane {
    lines: ArrayQueue<Line>,
    /// The receivers of those.
    deliveries: AtomicUsize,
}

/// One lane for each [`Reach`].
pub(crate) struct ChatQueues {
    lanes: [Lane; LANES],
    dropped: AtomicUsize,
}

impl ChatQueues {
    pub fn new() -> Self {
        let lane = |_| Lane { lines: ArrayQueue::new(CHAT_LINES), deliveries: 0.into() };
        Self { lanes: Reach::ALL.map(lane), dropped: 0.into() }
    }

    /// Only the realm calls it, so room that it finds is still there.
    pub fn push(&self, reach: Reach, message: &Arc<[u8]>, receivers: Vec<u64>) {
        let Lane { lines, deliveries } = &self.lanes[reach as usize];
        if lines.is_full() || deliveries.load(Relaxed) >= CHAT_DELIVERIES {
            self.dropped.fetch_add(receivers.len(), Relaxed);
        } else if !receivers.is_empty() {
            deliveries.fetch_add(receivers.len(), Relaxed);
            let _ = lines.push(Line { message: message.clone(), receivers: receivers.into_iter() });
        }
    }

    /// The deliveries that have been dropped since the last call.
    pub fn take_dropped(&self) -> usize {
        self.dropped.swap(0, Relaxed)
    }
}

/// A shard's place in each lane.
#[derive(Default)]
pub(crate) struct ChatCursor {
    lines: [Option<Line>; LANES],
    turn: usize,
}

impl ChatCursor {
    /// The next receiver and its message. The lanes take turns, so a whisper passes a long broadcast.
    pub fn next(&mut self, queues: &ChatQueues) -> Option<(u64, Arc<[u8]>)> {
        (0..LANES).find_map(|_| {
            self.turn = (self.turn + 1) % LANES;
            let (lane, current) = (&queues.lanes[self.turn], &mut self.lines[self.turn]);
            if current.as_ref().is_none_or(|line| line.receivers.len() == 0) {
                *current = lane.lines.pop();
                lane.deliveries.fetch_sub(current.as_ref()?.receivers.len(), Relaxed);
            }
            let line = current.as_mut()?;
            Some((line.receivers.next()?, Arc::clone(&line.message)))
        })
    }
}
