//! Rectangles of a map.

/// A rectangle, in units. It includes `min` and excludes `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The north-west corner.
    pub min: [i32; 2],
    /// The south-east corner.
    pub max: [i32; 2],
}

impl Region {
    /// Far beyond any map, and far from overflowing.
    pub(crate) const EVERYWHERE: Self = Self { min: [-1 << 29; 2], max: [1 << 29; 2] };

    /// The smallest that holds all the points with these coordinates.
    pub(crate) fn around(coordinates: [&[i32]; 2]) -> Self {
        let min = coordinates.map(|column| column.iter().copied().fold(i32::MAX, i32::min));
        let max = coordinates.map(|column| column.iter().copied().fold(i32::MIN, i32::max));
        Self { min, max: max.map(|at| at.saturating_add(1)) }
    }

    #[inline]
    pub(crate) fn contains(&self, x: i32, y: i32) -> bool {
        (self.min[0] <= x) & (x < self.max[0]) & (self.min[1] <= y) & (y < self.max[1])
    }

    pub(crate) fn grown(&self, units: i32) -> Self {
        Self { min: self.min.map(|at| at - units), max: self.max.map(|at| at + units) }
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.min[axis] < other.max[axis] && other.min[axis] < self.max[axis])
    }

    /// Its part of a map of that extent.
    pub(crate) fn clipped(&self, extent: [i32; 2]) -> Self {
        let clip = |corner: [i32; 2]| [0, 1].map(|axis| corner[axis].clamp(0, extent[axis]));
        Self { min: clip(self.min), max: clip(self.max) }
    }

    /// Stretches it to hold all within `reach` of `point`, in whole `step`s.
    pub(crate) fn stretch(&mut self, point: [i32; 2], reach: i32, step: i32) {
        for (axis, at) in point.into_iter().enumerate() {
            let at = at.clamp(Self::EVERYWHERE.min[axis], Self::EVERYWHERE.max[axis]);
            if at - reach < self.min[axis] {
                self.min[axis] = (at - reach).div_euclid(step) * step;
            }
            if at + reach >= self.max[axis] {
                self.max[axis] = ((at + reach).div_euclid(step) + 1) * step;
            }
        }
    }
}
