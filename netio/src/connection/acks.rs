//! The sequences that have arrived: the replay window, and the acknowledgements made from it.

use throng_codec::wire_structs;

/// The unit of [`Ack::delay`].
pub(crate) const DELAY_UNIT_US: u64 = 128;

wire_structs! {
    pub(crate) struct Ack {
        largest: u64,
        /// How long ago `largest` arrived.
        delay: u32,
        /// Bit `n` is set if `largest - 1 - n` has not arrived. Without loss it takes one byte.
        missing: u64,
    }
}

impl Ack {
    pub fn covers(&self, sequence: u64) -> bool {
        match self.largest.checked_sub(sequence) {
            Some(0) => true,
            Some(back @ 1..=64) => self.missing >> (back - 1) & 1 == 0,
            _ => false,
        }
    }
}

pub(crate) struct ReplayWindow {
    largest: u64,
    largest_at_us: u64,
    /// Bit `n` is set if `largest - n` has arrived.
    seen: u128,
}

impl ReplayWindow {
    /// Sequences start at one.
    pub fn new() -> Self {
        Self { largest: 0, largest_at_us: 0, seen: u128::MAX }
    }

    #[inline]
    pub fn is_fresh(&self, sequence: u64) -> bool {
        self.largest
            .checked_sub(sequence)
            .is_none_or(|back| back < 128 && self.seen >> back & 1 == 0)
    }

    /// Notes a fresh sequence, and says whether it is the largest so far.
    #[inline]
    pub fn insert(&mut self, now_us: u64, sequence: u64) -> bool {
        if sequence <= self.largest {
            self.seen |= 1 << (self.largest - sequence);
            return false;
        }
        let ahead = (sequence - self.largest).min(128) as u32;
        *self = Self {
            largest: sequence,
            largest_at_us: now_us,
            seen: self.seen.unbounded_shl(ahead) | 1,
        };
        true
    }

    #[inline]
    pub fn ack(&self, now_us: u64) -> Ack {
        let delay = now_us.saturating_sub(self.largest_at_us) / DELAY_UNIT_US;
        Ack::new(self.largest, delay.min(u32::MAX.into()) as u32, !(self.seen >> 1) as u64)
    }
}
