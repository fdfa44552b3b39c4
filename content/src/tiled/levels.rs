//! The floors and walls that layers with a height stack up in one cell.

use arrayvec::ArrayVec;

use crate::limits::MAX_FLOORS;
use crate::map::Map;

/// The 1.75 m that a body needs between a floor and its ceiling.
const HEADROOM: i16 = crate::limits::BODY_STEPS;

/// A slab, with heights in 1/32 m.
#[derive(Clone, Copy)]
pub(super) struct Level {
    pub top: i16,
    pub underside: i16,
    /// A wall is solid from its underside up to the next floor, so its top is no floor.
    pub is_wall: bool,
}

impl Level {
    /// Solid all the way down, so that whatever is drawn below it digs it away.
    const GROUND: Self = Self { top: 0, underside: i16::MIN, is_wall: false };

    fn leaves_headroom_over(self, lower: Self) -> bool {
        self.underside.saturating_sub(lower.top) >= HEADROOM
    }
}

/// Lowest first, with headroom between each two.
#[derive(Clone)]
pub(super) struct Levels(ArrayVec<Level, MAX_FLOORS>);

pub(super) struct TooManyLevels;

impl Levels {
    pub fn ground() -> Self {
        Self([Level::GROUND].into_iter().collect())
    }

    /// Replaces the levels that are too near, above or below, to leave a body room.
    pub fn lay(&mut self, new: Level) -> Result<(), TooManyLevels> {
        self.0.retain(|old| new.leaves_headroom_over(*old) || old.leaves_headroom_over(new));
        let index = self.0.partition_point(|old| old.top < new.top);
        self.0.try_insert(index, new).map_err(|_| TooManyLevels)
    }

    /// Each floor with its ceiling, or [`Map::BLOCKED`] under the open sky.
    pub fn floors(&self) -> impl Iterator<Item = (i16, i16)> {
        let ceiling =
            |index: usize| self.0.get(index + 1).map_or(Map::BLOCKED, |next| next.underside);
        let floors = self.0.iter().enumerate().filter(|(_, level)| !level.is_wall);
        floors.map(move |(index, level)| (level.top, ceiling(index)))
    }
}
