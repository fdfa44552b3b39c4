//! The receiving side of a reliable channel: drops repeats, restores order, joins fragments.

use throng_codec::decompress;

use super::{Block, Segment, Shape, bundled};
use crate::DropReason;
use crate::host::Stock;
use crate::limits::{SEGMENT_BYTES, WINDOW_SEGMENTS};

/// Where large messages are put together, one at a time.
#[derive(Default)]
pub(crate) struct Scratch {
    joined: Vec<u8>,
    inflater: Inflater,
}

#[derive(Default)]
struct Inflater {
    buffer: Vec<u8>,
    produced_bytes: usize,
}

impl Inflater {
    fn plain<'a>(
        &'a mut self,
        message: &'a [u8],
        compressed: bool,
    ) -> Result<&'a [u8], DropReason> {
        if !compressed {
            return Ok(message);
        }
        let message = decompress(message, &mut self.buffer).or(Err(DropReason::BadCompression))?;
        self.produced_bytes += message.len();
        Ok(message)
    }
}

impl Scratch {
    /// Passes each message of a bundle to `deliver`.
    pub fn unbundle(
        &mut self,
        bytes: &[u8],
        mut deliver: impl FnMut(&[u8]),
    ) -> Result<(), DropReason> {
        bundled(bytes).try_for_each(|entry| {
            let (message, compressed) = entry?;
            self.inflater.plain(message, compressed).map(&mut deliver)
        })
    }

    /// The bytes that decompression produced since the last call.
    pub fn take_inflated_bytes(&mut self) -> usize {
        std::mem::take(&mut self.inflater.produced_bytes)
    }
}

/// A fragmented message that is still arriving.
struct Partial {
    total_bytes: u32,
    compressed: bool,
    #[allow(clippy::vec_box, reason = "blocks change hands by pointer")]
    blocks: Vec<Block>,
    progress_us: u64,
}

pub(crate) struct Receiver {
    ordered: bool,
    /// The first segment that has not arrived.
    next_id: u64,
    /// Bit `n` is set once segment `next_id + n` has arrived.
    arrived: u64,
    /// Segments that wait for an earlier one.
    held: Vec<(u64, Shape, Block)>,
    /// When `held` was last empty, or `next_id` last rose.
    held_since_us: u64,
    partial: Option<Partial>,
}

type Deliver<'a> = dyn FnMut(&[u8], &mut Stock) + 'a;

impl Receiver {
    pub fn new(ordered: bool, first_id: u64) -> Self {
        let held = Vec::with_capacity(4);
        Self { ordered, next_id: first_id, arrived: 0, held, held_since_us: 0, partial: None }
    }

    pub fn blocks(&self) -> usize {
        self.held.len() + self.partial.as_ref().map_or(0, |partial| partial.blocks.len())
    }

    /// Since when an unfinished message or a gap has held blocks without progress.
    pub fn waiting_since_us(&self) -> Option<u64> {
        let gap_us = (!self.held.is_empty()).then_some(self.held_since_us);
        self.partial.iter().map(|partial| partial.progress_us).chain(gap_us).min()
    }

    /// Checks a segment without changing anything, and says whether it may need a block.
    pub fn check(&self, segment: Segment<'_>) -> Result<bool, DropReason> {
        segment.shape.check(segment.bytes)?;
        match segment.id.checked_sub(self.next_id) {
            None => Ok(false),
            Some(ahead) if ahead >= WINDOW_SEGMENTS as u64 => Err(DropReason::Malformed),
            Some(ahead) => Ok(segment.shape != Shape::Bundle || self.ordered && ahead > 0),
        }
    }

    /// Takes a checked segment. After an error the channel cannot go on.
    pub fn accept(
        &mut self,
        now_us: u64,
        segment: Segment<'_>,
        stock: &mut Stock,
        scratch: &mut Scratch,
        deliver: &mut Deliver<'_>,
    ) -> Result<(), DropReason> {
        let Segment { id, shape, bytes } = segment;
        let Some(ahead) = id.checked_sub(self.next_id) else { return Ok(()) };
        if self.arrived >> ahead & 1 == 1 {
            return Ok(());
        }
        self.arrived |= 1 << ahead;
        if ahead == 0 || self.held.is_empty() {
            self.held_since_us = now_us;
        }
        if ahead == 0 || !self.ordered && shape == Shape::Bundle {
            self.consume(now_us, segment, stock, scratch, deliver)?;
        } else {
            self.held.push((id, shape, stock.pool.lend(bytes)));
        }

        while self.arrived & 1 == 1 {
            if let Some(index) = self.held.iter().position(|&(id, ..)| id == self.next_id) {
                let (id, shape, block) = self.held.swap_remove(index);
                let segment = Segment { id, shape, bytes: &block };
                let consumed = self.consume(now_us, segment, stock, scratch, deliver);
                stock.pool.take_back(block);
                consumed?;
            }
            self.arrived >>= 1;
            self.next_id += 1;
        }
        Ok(())
    }

    fn consume(
        &mut self,
        now_us: u64,
        segment: Segment<'_>,
        stock: &mut Stock,
        scratch: &mut Scratch,
        deliver: &mut Deliver<'_>,
    ) -> Result<(), DropReason> {
        let Shape::Fragment { index, total_bytes, compressed } = segment.shape else {
            if self.ordered && self.partial.is_some() {
                return Err(DropReason::BadFragment);
            }
            return scratch.unbundle(segment.bytes, |message| deliver(message, stock));
        };

        let fresh = || Partial { total_bytes, compressed, blocks: Vec::new(), progress_us: now_us };
        let partial = self.partial.get_or_insert_with(fresh);
        let expected = (partial.blocks.len(), partial.total_bytes, partial.compressed);
        if (index as usize, total_bytes, compressed) != expected {
            return Err(DropReason::BadFragment);
        }
        if (index as usize + 1) * SEGMENT_BYTES < total_bytes as usize {
            partial.blocks.push(stock.pool.lend(segment.bytes));
            partial.progress_us = now_us;
            return Ok(());
        }

        scratch.joined.clear();
        for block in partial.blocks.drain(..) {
            scratch.joined.extend_from_slice(&block);
            stock.pool.take_back(block);
        }
        scratch.joined.extend_from_slice(segment.bytes);
        self.partial = None;
        scratch.inflater.plain(&scratch.joined, compressed).map(|message| deliver(message, stock))
    }

    pub fn clear(&mut self, stock: &mut Stock) {
        let partial = self.partial.take().into_iter().flat_map(|partial| partial.blocks);
        let held = self.held.drain(..).map(|(.., block)| block);
        partial.chain(held).for_each(|block| stock.pool.take_back(block));
    }
}
