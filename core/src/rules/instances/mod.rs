//! Which copy of a map a player gets: dungeons and battlegrounds.

mod dungeons;
mod enlistment;
mod marshal;
mod parties;

use throng_codec::play::Denial;

pub(crate) use self::dungeons::Tie;
pub(super) use self::enlistment::Enlistment;
pub use self::marshal::Marshal;
pub(crate) use self::parties::Fellowship;
use super::{Actor, Verdict, ms};
use crate::Destination;
use crate::realm::Mark;

/// The copies that the rules make have one of these bits, and no higher one.
const DUNGEON_COPY: u64 = 1 << 61;
const MATCH_COPY: u64 = 1 << 62;

/// A player who is still inside a copy can be locked to it after its binding has run out.
pub(super) const LONGEST_VISIT_MS: u64 = 7 * 86_400_000;

impl Actor<'_, '_> {
    pub(super) fn go_to_place(&mut self, place: impl Into<u32>) -> Verdict {
        let mut to = self.book.destination(place).ok_or(Denial::UNKNOWN)?;
        if to.instance.map == self.world.instance.map {
            to.instance = self.world.instance;
        }
        self.go(to)
    }

    /// One who sets out for a dungeon gets its party's copy, or its own.
    pub(super) fn go(&mut self, mut to: Destination) -> Verdict {
        if to.instance.copy == 0 {
            to.instance.copy = self.copy_for(to)?;
        }
        self.play.world.travel(self.handle, to);
        Ok(())
    }

    /// By when nobody can come back to this copy, unless that is as soon as it closes.
    pub(super) fn end_of_copy_ms(&self) -> Option<u64> {
        match (
            self.world.instance.copy.checked_ilog2().map(|bit| 1 << bit),
            self.map_settings().and_then(|it| it.dungeon.as_ref()),
        ) {
            (Some(MATCH_COPY), _) => None,
            (Some(DUNGEON_COPY), Some(dungeon)) => {
                Some(self.now_ms + LONGEST_VISIT_MS + ms(dungeon.binding_s) + ms(dungeon.lockout_s))
            }
            _ => Some(Mark::NEVER),
        }
    }
}
