//! The parts of a map that players are near. Creatures anywhere else sleep.

use throng_codec::EntityId;
use throng_codec::quantise::UNITS_PER_METRE;
use throng_core::Lookout;

use crate::directory::Directory;

/// The map is judged in squares of this size.
const SQUARE_SHIFT: u32 = (16 * UNITS_PER_METRE).ilog2();

/// One bit for each square, row by row, at this survey and at the one before.
pub(crate) struct Watch {
    squares: [i32; 2],
    surveys: [Vec<u64>; 2],
}

impl Watch {
    /// `extent` is the map's, in units.
    pub fn new(extent: [i32; 2]) -> Self {
        Self { squares: extent.map(|side| (side >> SQUARE_SHIFT) + 1), surveys: Default::default() }
    }

    /// Takes all that is within `reach` units of a player. Says whether any of it is new.
    pub fn survey(&mut self, players: impl Iterator<Item = [i32; 2]>, reach: i32) -> bool {
        self.surveys.swap(0, 1);
        let mut now = std::mem::take(&mut self.surveys[0]);
        now.fill(0);
        for player in players {
            // A shard has many maps on which it never sees a player.
            now.resize(self.bit([0, self.squares[1]]).div_ceil(64), 0);
            let [first, last] = [-reach, reach].map(|by| self.square(player.map(|at| at + by)));
            for row in first[1]..=last[1] {
                let (start, end) = (self.bit([first[0], row]), self.bit([last[0], row]));
                for (word, bits) in (start / 64..).zip(&mut now[start / 64..=end / 64]) {
                    let [below, above] =
                        [start.saturating_sub(word * 64), (word * 64 + 63).saturating_sub(end)];
                    *bits |= u64::MAX << below & u64::MAX >> above;
                }
            }
        }
        let before = self.surveys[1].iter().copied().chain(std::iter::repeat(0));
        let has_news = now.iter().zip(before).any(|(now, before)| now & !before != 0);
        self.surveys[0] = now;
        has_news
    }

    /// Whether a point is watched, and whether it was at the survey before.
    #[inline]
    pub fn covers(&self, point: [i32; 2]) -> [bool; 2] {
        let bit = self.bit(self.square(point));
        self.surveys
            .each_ref()
            .map(|bits| bits.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 != 0))
    }

    #[inline]
    fn square(&self, point: [i32; 2]) -> [i32; 2] {
        [0, 1].map(|axis| (point[axis] >> SQUARE_SHIFT).clamp(0, self.squares[axis] - 1))
    }

    #[inline]
    fn bit(&self, [column, row]: [i32; 2]) -> usize {
        (row * self.squares[0] + column) as usize
    }
}

/// What a zone's world is told beyond its scene.
pub(crate) struct Outlook<'a> {
    pub watch: &'a Watch,
    pub directory: &'a Directory,
}

impl Lookout for Outlook<'_> {
    fn is_watched(&self, point: [i32; 2]) -> bool {
        self.watch.covers(point)[0]
    }

    fn exists(&self, id: EntityId) -> bool {
        self.directory.find(id).is_some()
    }
}
