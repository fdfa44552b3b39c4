//! Each module has one timer for each entity. Timers travel with it, and are not saved.

use bytemuck::{Pod, Zeroable};

use crate::module::Event;
use crate::rules::Actor;

/// A timer of a module that is throttled waits for up to this long, so that all get their turn.
const THROTTLED_MS: u64 = 100;

/// That of the timer at which an entity goes.
pub(super) const LIFETIME: usize = usize::MAX;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Timer {
    due_ms: u64,
    module: u64,
}

impl Actor<'_, '_> {
    pub(super) fn set_timer(&mut self, module: usize, wait_ms: u64) {
        let due_ms = self.after(wait_ms.clamp(1, u64::MAX / 2));
        let (timers, module) = (self.timers_mut(), module as u64);
        match timers.iter_mut().find(|it| it.module == module) {
            Some(timer) => timer.due_ms = due_ms,
            None => _ = timers.push(Timer { due_ms, module }),
        }
    }

    #[inline]
    pub(in crate::rules) fn run_timers(&mut self) {
        // A module that runs can add timers, but only behind these.
        for index in (0..self.timers().len()).rev() {
            let Timer { due_ms, module } = self.timers()[index];
            if !self.is_due(due_ms) || self.is_gone {
                continue;
            }
            let Some(seat) = self.host.seats.get(module as usize) else {
                self.is_gone = true;
                return;
            };
            let is_on = seat.is_on;
            if is_on && (!seat.is_ready() || seat.is_throttled() || self.host.is_busy()) {
                let wait_ms = self.world.random.u64(..THROTTLED_MS);
                self.timers_mut()[index].due_ms = self.after(1 + wait_ms);
            } else if is_on {
                self.timers_mut().remove(index);
                let _ = self.raise_in(module as usize, &mut Event::Timer);
            }
        }
    }
}
