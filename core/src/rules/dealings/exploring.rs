//! The zones that a character's quests send it to. The realm hears of no others.

use bytemuck::Zeroable;
use throng_codec::Key;

use crate::level::Cells;
use crate::realm::deeds::{Explored, Reloaded};
use crate::realm::words::Watch;
use crate::rules::Actor;
use crate::rules::slots::Slots;

/// The realm changes over to new content just after the shards.
const REVIEW_DELAY_MS: u64 = 1000;

impl Actor<'_, '_> {
    pub(super) fn watch(&mut self, Watch { zones, .. }: Watch<'_>) {
        self.forget(|parts| parts.watched);
        let mut watched = Slots::zeroed();
        zones.iter().for_each(|zone| _ = watched.push(zone));
        if !watched.is_empty() {
            *self.watched_mut() = watched;
        }
        self.explore(None);
    }

    /// Reports those that it is in, and was not in at the cell `from`. A smaller zone within one does
    /// not hide it.
    pub(in crate::rules) fn explore(&mut self, from: Option<[i32; 2]>) {
        for index in 0..self.watched().len() {
            let zone = self.watched()[index];
            if self.is_within(zone, self.cell_of(self.position()))
                && !from.is_some_and(|from| self.is_within(zone, from))
            {
                self.report_deed(&Explored::new(zone), None, &[]);
            }
        }
    }

    /// After a reload, its quests may have other objectives.
    pub(in crate::rules) fn plan_review(&mut self) {
        if self.is_player() {
            self.standing_mut().review_ms = self.after(REVIEW_DELAY_MS);
        }
    }

    pub(in crate::rules) fn run_review(&mut self) {
        let due_ms = self.standing().review_ms;
        if due_ms != 0 && self.is_due(due_ms) {
            self.standing_mut().review_ms = 0;
            self.report_deed(&Reloaded::new(), None, &[]);
        }
    }

    fn is_within(&self, zone: Key, cell: [i32; 2]) -> bool {
        self.rules.zones.get(zone).is_some_and(|zone| {
            zone.map.key() == self.sheet().key.0 && Cells::sized(zone.at, zone.size).contains(cell)
        })
    }
}
