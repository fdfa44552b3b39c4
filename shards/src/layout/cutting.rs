//! Places the cuts, from the root of the tree down.

use std::ops::Range;

use super::{Cut, Layout};

/// A cut that is off by less than this part of one shard's load stays where it is.
const TOLERANCE: f32 = 0.05;

/// Turning a cut moves half of all that lies on it, so the load must be spread this much further
/// along the other axis.
const TURN_RATIO: f32 = 2.0;

/// Some cost, and where it arises.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Load {
    pub point: [i32; 2],
    pub weight: f32,
}

impl Layout {
    pub(super) fn cut(&mut self, loads: &mut [Load], shares: &[f32]) {
        self.cut_range(self.shards(), loads, shares);
    }

    fn cut_range(&mut self, shards: Range<usize>, loads: &mut [Load], shares: &[f32]) {
        let Some((old, middle)) = self.split(&shards) else { return };
        let total = weight(loads);
        let share = |shards: Range<usize>| shares[shards].iter().sum::<f32>();
        let wanted =
            total * share(shards.start..middle) / share(shards.clone()).max(f32::MIN_POSITIVE);

        let (kept, spreads) = (usize::from(old.axis), [0, 1].map(|axis| spread(loads, axis)));
        let ratio = if self.version == 0 { 1.0 } else { TURN_RATIO };
        let axis = if spreads[1 - kept] > ratio * spreads[kept] { 1 - kept } else { kept };
        loads.sort_unstable_by_key(|load| load.point[axis]);
        let before = |at: i32| loads.partition_point(|load| load.point[axis] < at);
        let error = (weight(&loads[..before(old.at)]) - wanted).abs();
        let stays = axis == kept && error <= TOLERANCE * total / shards.len() as f32;
        let at = if stays { old.at } else { place(loads, axis, wanted) };
        self.cuts[middle - 1] = Cut { axis: axis as u8, at };

        let (first, second) = loads.split_at_mut(before(at));
        self.cut_range(shards.start..middle, first, shares);
        self.cut_range(middle..shards.end, second, shares);
    }
}

fn weight(loads: &[Load]) -> f32 {
    loads.iter().map(|load| load.weight).sum()
}

/// The mean distance from the middle along an axis.
fn spread(loads: &[Load], axis: usize) -> f32 {
    let total = weight(loads).max(f32::MIN_POSITIVE);
    let mean = |of: &dyn Fn(f32) -> f32| {
        loads.iter().map(|load| load.weight * of(load.point[axis] as f32)).sum::<f32>() / total
    };
    let middle = mean(&|at| at);
    mean(&|at| (at - middle).abs())
}

/// The place, halfway between two of the sorted `loads`, that has about `wanted` before it.
fn place(loads: &[Load], axis: usize, wanted: f32) -> i32 {
    let (mut passed, mut last) = (0.0, None);
    for line in loads.chunk_by(|a, b| a.point[axis] == b.point[axis]) {
        let at = line[0].point[axis];
        if passed + weight(line) / 2.0 > wanted {
            return last.map_or(at, |last: i32| (last + 1).midpoint(at));
        }
        (passed, last) = (passed + weight(line), Some(at));
    }
    last.map_or(0, |last| last.saturating_add(1))
}
