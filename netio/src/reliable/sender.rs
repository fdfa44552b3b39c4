//! The sending side of a reliable channel: segments wait here until they are acknowledged.

use std::collections::VecDeque;

use super::{Block, Pool, Segment, Shape, bundle_entry_len, push_bundled};
use crate::limits::{MAX_QUEUED_SEGMENTS, SEGMENT_BYTES, WINDOW_SEGMENTS};

/// Enough for ordinary traffic, so that only large messages make the queue grow.
const RESTING_CAPACITY: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    /// Never sent, so a bundle may still grow.
    Fresh,
    InFlight {
        sequence: u64,
        sent_us: u64,
    },
    Lost,
}

struct Queued {
    block: Block,
    shape: Shape,
    progress: Progress,
}

pub(crate) struct SendQueue {
    /// `None` stands for an acknowledged segment behind one that is not.
    segments: VecDeque<Option<Queued>>,
    first_id: u64,
}

impl SendQueue {
    pub fn new(first_id: u64) -> Self {
        Self { segments: VecDeque::with_capacity(RESTING_CAPACITY), first_id }
    }

    pub fn is_empty(&self) -> bool {
        self.segments.is_empty()
    }

    /// The most blocks that it can be holding.
    pub fn len(&self) -> usize {
        self.segments.len()
    }

    pub fn blocks(&self) -> usize {
        self.segments.iter().flatten().count()
    }

    /// Queues all of a message or none of it. `held` is what the whole connection holds.
    pub fn push(&mut self, message: &[u8], compressed: bool, pool: &mut Pool, held: usize) -> bool {
        let entry_len = bundle_entry_len(message.len());
        if let Some(Some(Queued { block, shape: Shape::Bundle, progress: Progress::Fresh })) =
            self.segments.back_mut()
            && entry_len <= block.remaining_capacity()
        {
            push_bundled(block, message, compressed);
            return true;
        }

        let wanted = message.len().div_ceil(SEGMENT_BYTES).max(1);
        if self.segments.len() + wanted > MAX_QUEUED_SEGMENTS || !pool.can_lend(wanted, held) {
            return false;
        }
        let mut queue = |block, shape| {
            self.segments.push_back(Some(Queued { block, shape, progress: Progress::Fresh }));
        };
        if entry_len <= SEGMENT_BYTES {
            let mut block = pool.lend(&[]);
            push_bundled(&mut block, message, compressed);
            queue(block, Shape::Bundle);
        } else {
            let total_bytes = message.len() as u32;
            for (index, part) in (0..).zip(message.chunks(SEGMENT_BYTES)) {
                queue(pool.lend(part), Shape::Fragment { index, total_bytes, compressed });
            }
        }
        true
    }

    /// The segments that wait to be sent or sent again, oldest first.
    pub fn waiting(&self) -> impl Iterator<Item = Segment<'_>> {
        (self.first_id..).zip(&self.segments).take(WINDOW_SEGMENTS).filter_map(|(id, slot)| {
            let queued = slot.as_ref()?;
            let waits = !matches!(queued.progress, Progress::InFlight { .. });
            waits.then_some(Segment { id, shape: queued.shape, bytes: &queued.block })
        })
    }

    pub fn mark_sent(&mut self, id: u64, sequence: u64, sent_us: u64) {
        if let Some(queued) = &mut self.segments[(id - self.first_id) as usize] {
            queued.progress = Progress::InFlight { sequence, sent_us };
        }
    }

    /// When the segment that has been in flight longest was sent.
    pub fn oldest_sent_us(&self) -> Option<u64> {
        let window = self.segments.iter().take(WINDOW_SEGMENTS).flatten();
        let times = window.filter_map(|queued| match queued.progress {
            Progress::InFlight { sent_us, .. } => Some(sent_us),
            _ => None,
        });
        times.min()
    }

    /// Asks `arrived` about each segment in flight, by its sequence, send time and size. It
    /// answers `None` while that is unknown.
    pub fn settle(
        &mut self,
        pool: &mut Pool,
        mut arrived: impl FnMut(u64, u64, usize) -> Option<bool>,
    ) {
        for slot in self.segments.iter_mut().take(WINDOW_SEGMENTS) {
            let Some(queued) = slot else { continue };
            let Progress::InFlight { sequence, sent_us } = queued.progress else { continue };
            match arrived(sequence, sent_us, queued.block.len()) {
                Some(true) => slot.take().into_iter().for_each(|done| pool.take_back(done.block)),
                Some(false) => queued.progress = Progress::Lost,
                None => {}
            }
        }
        while let Some(None) = self.segments.front() {
            self.segments.pop_front();
            self.first_id += 1;
        }
        if self.segments.is_empty() && self.segments.capacity() > WINDOW_SEGMENTS {
            self.segments.shrink_to(RESTING_CAPACITY);
        }
    }

    pub fn clear(&mut self, pool: &mut Pool) {
        self.segments.drain(..).flatten().for_each(|queued| pool.take_back(queued.block));
    }
}
