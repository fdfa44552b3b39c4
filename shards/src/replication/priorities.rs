//! Which of a view's entities are due, and which of those have waited longest, 32 at a time.

use throng_codec::limits::VIEW_SLOTS;
use wide::u8x32;

use super::slots::Slots;

/// An entity is due once its priority reaches this. Its weight is added in every snapshot.
pub(super) const DUE: u8 = 4;

/// Both are zero unless the slot is occupied. Each function takes one more than the highest such slot.
#[repr(C, align(64))]
pub(super) struct Priorities {
    pub levels: [u8; VIEW_SLOTS],
    pub weights: [u8; VIEW_SLOTS],
}

impl Priorities {
    pub const NONE: Self = Self { levels: [0; _], weights: [0; _] };

    /// Adds the bits of each weight that are in `mask`, and returns those that are due.
    #[inline]
    pub fn raise(&mut self, mask: u8, slots_used: usize) -> Slots {
        let vectors = self.levels.as_chunks_mut().0.iter_mut().zip(self.weights.as_chunks().0);
        for (levels, &weights) in vectors.take(slots_used.div_ceil(32)) {
            let weights = u8x32::from_array(weights) & u8x32::splat(mask);
            *levels = u8x32::from_array(*levels).saturating_add(weights).to_array();
        }
        self.at_least(DUE, slots_used)
    }

    /// The highest, and those that are less than a turn behind it.
    #[inline]
    pub fn most_urgent(&self, slots_used: usize) -> Slots {
        let highest = self.vectors(slots_used).fold(u8x32::splat(DUE), u8x32::max).reduce_max();
        self.at_least(highest / DUE * DUE, slots_used)
    }

    #[inline]
    fn at_least(&self, level: u8, slots_used: usize) -> Slots {
        let mut slots = Slots::default();
        for (bits, levels) in slots.bits::<u32>().iter_mut().zip(self.vectors(slots_used)) {
            *bits = levels.simd_ge(u8x32::splat(level)).to_bitmask();
        }
        slots
    }

    #[inline]
    fn vectors(&self, slots_used: usize) -> impl Iterator<Item = u8x32> {
        self.levels
            .as_chunks()
            .0
            .iter()
            .take(slots_used.div_ceil(32))
            .map(|it| u8x32::from_array(*it))
    }
}
