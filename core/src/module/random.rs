//! Chance, for modules.

use std::ops::RangeBounds;

use fastrand::Rng;

/// The only source of chance that a module may use, so that a simulation repeats. It is not fit for
/// secrets. A method panics on an empty range.
pub struct Random<'a>(pub(crate) &'a mut Rng);

macro_rules! integers {
    ($($type:ident)*) => {$(
        /// One within `range`.
        pub fn $type(&mut self, range: impl RangeBounds<$type>) -> $type {
            self.0.$type(range)
        }
    )*};
}

impl Random<'_> {
    integers!(u8 u32 u64 i32 usize);

    /// From 0 up to but not including 1.
    pub fn f32(&mut self) -> f32 {
        self.0.f32()
    }

    /// One of `options`, unless there is none.
    pub fn choice<'o, T>(&mut self, options: &'o [T]) -> Option<&'o T> {
        self.0.choice(options)
    }
}
