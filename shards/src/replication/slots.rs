//! A set of a view's slots.

use throng_codec::limits::VIEW_SLOTS;

const WORDS: usize = VIEW_SLOTS / 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Slots([u64; WORDS]);

impl Slots {
    #[inline]
    pub fn insert(&mut self, slot: usize) {
        self.0[slot / 64 % WORDS] |= 1 << (slot % 64);
    }

    #[inline]
    pub fn remove(&mut self, slot: usize) {
        self.0[slot / 64 % WORDS] &= !(1 << (slot % 64));
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    /// The lowest slot that is in neither set.
    pub fn first_outside(self, other: Self) -> Option<usize> {
        let words = self.0.iter().zip(other.0).map(|(own, other)| own | other);
        let (index, word) = words.enumerate().find(|&(_, word)| word != u64::MAX)?;
        Some(index * 64 + word.trailing_ones() as usize)
    }

    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for (index, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                visit((index * 64 + word.trailing_zeros() as usize) % VIEW_SLOTS);
                word &= word - 1;
            }
        }
    }
}
