//! Distances, directions and sight. Points are in units, and lengths in metres.

use throng_codec::play::Denial;
use throng_codec::quantise::{UNITS_PER_METRE, metres};

use super::{Play, Verdict, require};

const EYE_UNITS: i32 = 3 * UNITS_PER_METRE / 2;

/// From one point to another.
pub(super) fn offset_m(from: [i32; 3], to: [i32; 3]) -> [f32; 3] {
    std::array::from_fn(|axis| metres(to[axis].saturating_sub(from[axis])))
}

/// Between two positions.
pub fn distance_m(from: [i32; 3], to: [i32; 3]) -> f32 {
    offset_m(from, to).map(|part| part * part).into_iter().sum::<f32>().sqrt()
}

/// As seen from above.
pub(super) fn level_distance_m(from: [i32; 3], to: [i32; 3]) -> f32 {
    distance_m(from, [to[0], to[1], from[2]])
}

/// In radians from east towards south.
pub fn heading(from: [i32; 3], to: [i32; 3]) -> f32 {
    let [east, south, _] = offset_m(from, to);
    south.atan2(east)
}

pub(super) fn eyes([x, y, z]: [i32; 3]) -> [i32; 3] {
    [x, y, z.saturating_add(EYE_UNITS)]
}

impl Play<'_> {
    /// Whether two bodies see each other.
    pub(super) fn is_in_sight(&self, from: [i32; 3], to: [i32; 3]) -> bool {
        throng_navigation::sees(self.terrain(), eyes(from), eyes(to))
    }

    pub(super) fn check_reach(
        &self,
        from: [i32; 3],
        to: [i32; 3],
        range_m: f32,
        needs_sight: bool,
    ) -> Verdict {
        require(distance_m(from, to) <= range_m, Denial::OUT_OF_RANGE)?;
        require(!needs_sight || self.is_in_sight(from, to), Denial::OUT_OF_SIGHT)
    }

    pub(super) fn cell_of(&self, [x, y, _]: [i32; 3]) -> [i32; 2] {
        [x, y].map(|at| at >> self.terrain().cell_shift())
    }
}
