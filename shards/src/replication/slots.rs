//! A set of a view's slots.

use bytemuck::Pod;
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
    pub fn contains(&self, slot: usize) -> bool {
        self.0[slot / 64 % WORDS] >> (slot % 64) & 1 == 1
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.into_iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// All slots up to `end`, without that.
    #[inline]
    pub fn below(end: usize) -> Self {
        Self(std::array::from_fn(|word| {
            !u64::MAX.unbounded_shl(end.saturating_sub(64 * word) as u32)
        }))
    }

    /// One bit for each slot, in words of any size.
    #[inline]
    pub fn bits<T: Pod>(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }

    #[inline]
    pub fn with(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    #[inline]
    pub fn among(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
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
