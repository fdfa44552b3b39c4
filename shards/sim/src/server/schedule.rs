//! When one shard's thread runs.

use crate::agenda::{Agenda, Happening};

#[derive(Default)]
pub(super) struct Schedule {
    pub busy_until_us: u64,
    pub stalled_until_us: u64,
    /// The one entry in the agenda that counts. Others have been overtaken by an earlier one.
    turn_us: Option<u64>,
}

impl Schedule {
    /// Sees to it that the shard has a turn at `wanted_us` or before, or else as soon as it can.
    pub fn wake(&mut self, shard: usize, wanted_us: u64, agenda: &mut Agenda) {
        let due_us = wanted_us.max(self.busy_until_us).max(self.stalled_until_us);
        if self.turn_us.is_none_or(|turn_us| due_us < turn_us) {
            self.turn_us = Some(due_us);
            agenda.add(due_us, Happening::Turn { shard });
        }
    }

    /// Whether the shard runs now that an entry of the agenda is due.
    pub fn begin_turn(&mut self, shard: usize, now_us: u64, agenda: &mut Agenda) -> bool {
        if self.turn_us.take_if(|turn_us| *turn_us == now_us).is_none() {
            return false;
        }
        let stalled = now_us < self.stalled_until_us;
        if stalled {
            self.wake(shard, now_us, agenda);
        }
        !stalled
    }
}
