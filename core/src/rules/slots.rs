//! A short list that can be a component.

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

/// The entries come first, in order, and the rest is zero. No entry has zero in its first four bytes
/// and its next four.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Slots<T, const N: usize>([T; N]);

impl<T: Pod, const N: usize> Slots<T, N> {
    pub fn is_full(&self) -> bool {
        self.len() == N
    }

    /// Says whether there was room.
    pub fn push(&mut self, entry: T) -> bool {
        let len = self.len();
        self.0.get_mut(len).map(|slot| *slot = entry).is_some()
    }

    pub fn remove(&mut self, index: usize) -> T {
        let (len, entry) = (self.len(), self.0[index]);
        self.0.copy_within(index + 1..len, index);
        self.0[len - 1] = T::zeroed();
        entry
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        for index in (0..self.len()).rev() {
            if !keep(&self.0[index]) {
                self.remove(index);
            }
        }
    }

    fn count(&self) -> usize {
        let is_taken =
            |entry: &&T| bytemuck::bytes_of(*entry).iter().take(8).any(|&byte| byte != 0);
        self.0.iter().take_while(is_taken).count()
    }
}

impl<T: Pod, const N: usize> Deref for Slots<T, N> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0[..self.count()]
    }
}

impl<T: Pod, const N: usize> DerefMut for Slots<T, N> {
    fn deref_mut(&mut self) -> &mut [T] {
        let len = self.count();
        &mut self.0[..len]
    }
}
