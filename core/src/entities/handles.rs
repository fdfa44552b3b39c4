//! Generational handles, which stay valid while rows move.

/// Names an entity in the world that holds it. It stops working when the entity leaves, even if
/// its place is reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle {
    index: u32,
    generation: u32,
}

impl Handle {
    /// A small number that no other live entity in the world has, for tables kept beside it.
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    generation: u32,
    row: u32,
}

/// Maps handles to dense rows and back.
#[derive(Debug, Default)]
pub(super) struct Handles {
    slots: Vec<Slot>,
    free: Vec<u32>,
    pub by_row: Vec<Handle>,
}

impl Handles {
    pub fn reserve(&mut self, rows: usize) {
        self.slots.reserve(rows);
        self.free.reserve(rows);
        self.by_row.reserve(rows);
    }

    #[inline]
    pub fn row(&self, handle: Handle) -> Option<usize> {
        let slot = self.slots.get(handle.index())?;
        (slot.generation == handle.generation).then_some(slot.row as usize)
    }

    /// Makes the handle of a new last row.
    pub fn push(&mut self) -> Handle {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot { generation: 0, row: 0 });
            // Removing then never allocates.
            self.free.reserve(self.slots.capacity());
            self.slots.len() as u32 - 1
        });
        let slot = &mut self.slots[index as usize];
        slot.row = self.by_row.len() as u32;
        let handle = Handle { index, generation: slot.generation };
        self.by_row.push(handle);
        handle
    }

    pub fn swap(&mut self, rows: [usize; 2]) {
        self.by_row.swap(rows[0], rows[1]);
        rows.into_iter().for_each(|row| self.slots[self.by_row[row].index()].row = row as u32);
    }

    pub fn swap_remove(&mut self, row: usize) {
        let removed = self.by_row.swap_remove(row);
        self.slots[removed.index()].generation = removed.generation.wrapping_add(1);
        self.free.push(removed.index);
        if let Some(moved) = self.by_row.get(row) {
            self.slots[moved.index()].row = row as u32;
        }
    }
}
