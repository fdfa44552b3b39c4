//! What the rules count, by where it has happened.

use std::ops::AddAssign;

use throng_codec::Key;
use throng_codec::play::Denial;

use super::{Actor, Play};
use crate::{Kind, World};

/// One visit in so many is timed, and during a trial each.
pub(super) const TIMED_VISITS: u64 = 16;

/// One failed cast of a player counts in this time, so that a macro does not outweigh a zone.
const FAILURE_MS: u64 = 1000;

/// Where in a world something is counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Locale {
    /// One of the content's zones, or none for the rest of the map.
    pub zone: Key,
    /// A [`Trial`](crate::Trial) holds there.
    pub is_on_trial: bool,
}

/// What the rules have done in one place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Players' spells that have taken effect.
    pub casts: u64,
    /// Those that were refused or broken off, unless the player moved or cancelled or the spell is
    /// switched off. Of each player one a second counts.
    pub failed_casts: u64,
    /// Why the latest of those has failed.
    pub failure: Option<Denial>,
    /// Those that the global cooldown has blocked. They are not among the failed.
    pub blocked_casts: u64,
    /// The health that anything has lost.
    pub damage: u64,
    /// Errors of modules and scripts, and panics.
    pub errors: u64,
    /// The time that the rules have taken, estimated from a sample.
    pub cost_ns: u64,
}

impl Actor<'_, '_> {
    pub(super) fn count_denied_cast(&mut self, reason: Denial) {
        match reason {
            Denial::GLOBAL_COOLDOWN => self.tally().blocked_casts += 1,
            Denial::MOVED | Denial::CANCELLED | Denial::SWITCHED_OFF => {}
            _ if self.now_ms < self.standing().uncounted_ms => {}
            _ => {
                self.standing_mut().uncounted_ms = self.now_ms + FAILURE_MS;
                let tally = self.tally();
                (tally.failed_casts, tally.failure) = (tally.failed_casts + 1, Some(reason));
            }
        }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, later: Self) {
        self.casts += later.casts;
        self.failed_casts += later.failed_casts;
        self.failure = later.failure.or(self.failure);
        self.blocked_casts += later.blocked_casts;
        self.damage += later.damage;
        self.errors += later.errors;
        self.cost_ns += later.cost_ns;
    }
}

impl Play<'_> {
    /// That of the place of the entity that a rule runs for.
    pub(super) fn tally(&mut self) -> &mut Tally {
        let row = self.visited.and_then(|handle| self.world.entities.row(handle));
        let zone = row.map_or(Key::NONE, |row| self.zone_of(row));
        let (locale, tallies) =
            (Locale { zone, is_on_trial: self.is_on_trial() }, &mut self.world.changes.tallies);
        let place = tallies.iter().position(|it| it.0 == locale).unwrap_or_else(|| {
            tallies.push((locale, Tally::default()));
            tallies.len() - 1
        });
        &mut tallies[place].1
    }

    /// By the usual content, so that a trial cannot move its own border.
    pub(super) fn zone_of(&self, row: usize) -> Key {
        let (positions, shift) =
            (self.world.entities.motion().positions(), self.terrain().cell_shift());
        let sheet = self.usual.sheet(self.world.instance.map);
        sheet.zone_at(positions.map(|column| column[row] >> shift))
    }
}

impl World {
    /// Where each player is counted.
    pub fn player_locales(&self, controls: &crate::Controls) -> impl Iterator<Item = Locale> {
        let kinds = self.entities.column(self.game.kind);
        self.entities.awake().filter(|&row| kinds[row] == Kind::PLAYER).map(move |row| {
            self.locale(self.entities.get(row, self.game.parts.standing).zone, controls)
        })
    }

    /// Where what happens in one of its zones is counted.
    pub fn locale(&self, zone: Key, controls: &crate::Controls) -> Locale {
        let is_on_trial = controls.trial.as_ref().is_some_and(|it| it.covers(self.instance, zone));
        Locale { zone, is_on_trial }
    }
}
