//! The places that a search has reached, and the queue of those that it has yet to leave.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const FIRST_SLOTS: usize = 1 << 10;
const VACANT: u32 = u32::MAX;

/// A cell and a storey.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key(u32);

impl Key {
    #[inline]
    pub fn new([x, y]: [i32; 2], storey: u8) -> Self {
        Self(x as u32 | (y as u32) << 14 | u32::from(storey) << 28)
    }

    #[inline]
    pub fn cell(self) -> [i32; 2] {
        [self.0, self.0 >> 14].map(|at| (at & 0x3fff) as i32)
    }

    #[inline]
    pub fn storey(self) -> u8 {
        (self.0 >> 28) as u8
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub key: Key,
    pub cost: u32,
    /// The way from it is diagonal first, then straight. The start is its own parent.
    pub parent: u32,
    /// The last move of that way.
    pub heading: [i8; 2],
    is_queued: bool,
    slot: u32,
}

/// It keeps its memory from search to search. Clearing costs as much as the last search used, where
/// a `HashMap`'s would cost as much as the largest.
#[derive(Debug, Default)]
pub(crate) struct Frontier {
    pub nodes: Vec<Node>,
    /// An open-addressed index of `nodes`, at most a quarter full.
    slots: Vec<u32>,
    /// The estimate, then the node inverted: among equals the newest is usually nearest the goal.
    queue: BinaryHeap<Reverse<u64>>,
}

impl Frontier {
    pub fn clear(&mut self) {
        self.nodes.drain(..).for_each(|node| self.slots[node.slot as usize] = VACANT);
        self.queue.clear();
    }

    /// Queues a place, unless it has been reached as cheaply.
    #[inline]
    pub fn offer(&mut self, key: Key, cost: u32, estimate: u32, parent: u32, heading: [i8; 2]) {
        if self.nodes.len() * 4 >= self.slots.len() {
            self.grow();
        }
        let slot = self.slot(key);
        let node = Node { key, cost, parent, heading, is_queued: true, slot: slot as u32 };
        match self.nodes.get_mut(self.slots[slot] as usize) {
            Some(known) if known.cost <= cost => return,
            Some(known) => *known = node,
            None => {
                self.slots[slot] = self.nodes.len() as u32;
                self.nodes.push(node);
            }
        }
        self.queue.push(Reverse(u64::from(estimate) << 32 | u64::from(!self.slots[slot])));
    }

    /// The queued node with the lowest estimate.
    #[inline]
    pub fn take(&mut self) -> Option<u32> {
        loop {
            let index = !(self.queue.pop()?.0 as u32);
            if std::mem::take(&mut self.nodes[index as usize].is_queued) {
                return Some(index);
            }
        }
    }

    #[inline]
    fn slot(&self, key: Key) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = (u64::from(key.0).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 36) as usize & mask;
        while self.nodes.get(self.slots[slot] as usize).is_some_and(|node| node.key != key) {
            slot = (slot + 1) & mask;
        }
        slot
    }

    #[cold]
    fn grow(&mut self) {
        self.slots = vec![VACANT; (self.slots.len() * 2).max(FIRST_SLOTS)];
        for index in 0..self.nodes.len() {
            let slot = self.slot(self.nodes[index].key);
            (self.slots[slot], self.nodes[index].slot) = (index as u32, slot as u32);
        }
    }
}
