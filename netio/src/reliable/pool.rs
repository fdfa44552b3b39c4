//! The capped pool that queued messages borrow their memory from.

use arrayvec::ArrayVec;

use crate::limits::{MODEST_BLOCKS, SEGMENT_BYTES};

pub(crate) type Block = Box<ArrayVec<u8, SEGMENT_BYTES>>;

pub(crate) struct Pool {
    #[allow(clippy::vec_box, reason = "blocks change hands by pointer")]
    free: Vec<Block>,
    lent: usize,
    capacity: usize,
}

impl Pool {
    pub fn new(capacity_bytes: usize) -> Self {
        Self { free: Vec::new(), lent: 0, capacity: capacity_bytes / SEGMENT_BYTES }
    }

    pub fn lent_bytes(&self) -> usize {
        self.lent * SEGMENT_BYTES
    }

    /// Whether a connection that has `held` blocks may take `wanted` more. A few greedy
    /// connections cannot starve the rest.
    pub fn can_lend(&self, wanted: usize, held: usize) -> bool {
        let modest = held + wanted <= MODEST_BLOCKS;
        self.lent + wanted <= if modest { self.capacity } else { self.capacity / 4 * 3 }
    }

    /// Lends a block that holds `bytes`. Ask [`can_lend`](Self::can_lend) first.
    pub fn lend(&mut self, bytes: &[u8]) -> Block {
        self.lent += 1;
        let mut block = self.free.pop().unwrap_or_default();
        block.try_extend_from_slice(bytes).expect("a segment fits a block");
        block
    }

    pub fn take_back(&mut self, mut block: Block) {
        self.lent -= 1;
        if self.lent + self.free.len() < self.capacity {
            block.clear();
            self.free.push(block);
        }
    }

    /// Stops counting blocks that leave with their connection.
    pub fn write_off(&mut self, blocks: usize) {
        self.lent -= blocks;
    }

    /// Counts blocks that arrive with their connection, even beyond the cap.
    pub fn take_over(&mut self, blocks: usize) {
        self.lent += blocks;
    }
}
