//! Where the rules meet modules.
//!
//! An event that can be vetoed is *raised* in the middle of a rule, which then checks again what a module
//! may have changed. Any other is *announced*, and waits until the rule is done.

mod me;
mod newcomers;
mod region;
mod scope;
mod timers;

use std::collections::VecDeque;

use throng_codec::deal::Say;
use throng_codec::messages::{Outcome as Answer, Request};
use throng_codec::play::Denial;
use throng_codec::{EntityId, Envelope};

pub use self::me::Me;
pub use self::newcomers::Newcomer;
pub use self::region::Region;
pub use self::scope::Scope;
pub(crate) use self::timers::Timer;
use super::{Actor, NOBODY, Play, Verdict, require};
use crate::Handle;
use crate::fault::contain;
use crate::hosting::{Runner, Severity};
use crate::limits::MAX_CHAINED_EVENTS;
use crate::module::{Event, Hook, Outcome, Stop};
use crate::realm::Sealed;

/// A world logs one endless chain of events in this time.
const QUIET_MS: u64 = 10_000;

/// What one world keeps for modules.
#[derive(Default)]
pub(crate) struct Docket {
    announced: VecDeque<(Handle, Event<'static>)>,
    is_delivering: bool,
    /// Since there was last none: the events that others have caused, less an allowance for each other.
    chained: i64,
    quiet_until_ms: u64,
    /// When each system of each module next runs.
    due_ticks: Vec<u64>,
    /// Modules, their gauges, and this world's share of those.
    levels: Vec<(usize, usize, u64)>,
}

impl Docket {
    pub fn levels_of(&self, module: usize) -> impl Iterator<Item = (usize, u64)> {
        self.levels.iter().filter(move |it| it.0 == module).map(|&(_, gauge, level)| (gauge, level))
    }
}

pub(super) fn somebody(id: EntityId) -> Option<EntityId> {
    Some(id).filter(|&id| id != NOBODY)
}

impl Play<'_> {
    /// Runs a module's code, unless that is running already. Only a denial gets out of it.
    fn run_module(
        &mut self,
        module: usize,
        work: impl FnOnce(&mut dyn Runner, Scope<'_>) -> Outcome,
    ) -> Verdict {
        let Some(mut runner) = self.host.lend(module) else { return Ok(()) };
        let (installed, shard) = (&self.game.modules()[module], Some(self.host.shard));
        let (start_ns, mut outcome) = ((installed.stopwatch)(), Ok(()));
        let ended =
            contain(|| outcome = work(&mut *runner, Scope { play: self.reborrow(), module }));
        self.host.take_back(module, runner, (installed.stopwatch)().saturating_sub(start_ns));
        if ended.is_err() || matches!(outcome, Err(Stop::Failed(_))) {
            self.tally().errors += 1;
        }
        if let Err(fault) = ended {
            self.host.seats[module].is_on = false;
            installed.give_up(shard, format!("it has panicked: {fault}"));
        }
        match outcome {
            Err(Stop::Denied(denial)) => return Err(denial),
            Err(Stop::Failed(text)) => installed.fail(shard, self.now_ms / 1000, &text),
            _ => {}
        }
        Ok(())
    }

    /// Delivers the events that wait for entities which no rule is running for.
    #[inline]
    pub(super) fn deliver_events(&mut self) {
        while let Some(&(handle, _)) = self.world.agenda.modules.announced.front() {
            if self.host.is_busy() {
                return;
            }
            match self.world.entities.row(handle) {
                Some(row) => self.visit_alone(row, |_| {}),
                None => _ = self.world.agenda.modules.announced.pop_front(),
            }
        }
        if !self.host.is_busy() {
            self.world.agenda.modules.chained = 0;
        }
    }
}

impl Actor<'_, '_> {
    /// Passes an event to each module that listens, until one vetoes it.
    #[inline]
    pub(super) fn raise(&mut self, event: &mut Event<'_>) -> Verdict {
        let Some(hook) = event.hook().filter(|&hook| self.host.may_hear(hook)) else {
            return Ok(());
        };
        (0..self.host.seats.len()).try_for_each(|module| {
            if self.host.seats[module].hears(hook) { self.raise_in(module, event) } else { Ok(()) }
        })
    }

    #[inline]
    pub(super) fn announce(&mut self, event: Event<'static>) {
        if event.hook().is_some_and(|hook| self.host.may_hear(hook)) {
            self.enter_on_docket(event);
        }
    }

    fn enter_on_docket(&mut self, event: Event<'static>) {
        let (docket, host) = (&mut self.play.world.agenda.modules, &*self.play.host);
        docket.chained += if docket.is_delivering { 1 } else { -i64::from(MAX_CHAINED_EVENTS) };
        if docket.chained <= 0 {
            docket.announced.push_back((self.handle, event));
        } else if self.play.now_ms >= docket.quiet_until_ms {
            docket.quiet_until_ms = self.play.now_ms + QUIET_MS;
            let text = format!(
                "more than {MAX_CHAINED_EVENTS} events have followed from one; dropped {event:?}"
            );
            host.seats[host.last_to_run].module.log(Some(host.shard), Severity::Error, &text);
        }
    }

    /// Delivers the oldest event that waits for it, and says whether there was any.
    #[inline]
    pub(super) fn deliver_event(&mut self) -> bool {
        let (docket, host) = (&mut self.play.world.agenda.modules, &*self.play.host);
        let place = docket.announced.iter().position(|it| it.0 == self.handle);
        let Some((_, mut event)) =
            place.filter(|_| !host.is_busy()).and_then(|it| docket.announced.remove(it))
        else {
            return false;
        };
        docket.is_delivering = true;
        self.spread(&mut event);
        self.play.world.agenda.modules.is_delivering = false;
        true
    }

    /// Like [`raise`](Self::raise), for an event that nobody can veto.
    pub(super) fn spread(&mut self, event: &mut Event<'_>) {
        for module in 0..self.host.seats.len() {
            if event.hook().is_some_and(|hook| self.host.seats[module].hears(hook)) {
                let _ = self.raise_in(module, event);
            }
        }
    }

    fn raise_in(&mut self, module: usize, event: &mut Event<'_>) -> Verdict {
        let Self { row, handle, id, kind, ref mut unsent, ref mut is_gone, .. } = *self;
        self.play.run_module(module, |runner, scope| {
            runner.on_event(&mut Me { scope, row, handle, id, kind, unsent, is_gone }, event)
        })
    }

    /// Passes one of its own messages to a module, unless that is off.
    pub(super) fn unseal<'e>(
        &mut self,
        sealed: Sealed<'e>,
        event: impl FnOnce(Envelope<'e>) -> Event<'e>,
    ) {
        if let Some(module) =
            self.host.find(sealed.module).filter(|&it| self.host.seats[it].is_ready())
        {
            let _ = self.raise_in(module, &mut event(sealed.envelope()));
        }
    }

    /// There is no verdict on a message that no module has claimed.
    pub(super) fn take_message(&mut self, envelope: Envelope<'_>) -> Option<Verdict> {
        let module = self.game.module_for_message(envelope.tag)?;
        let seat = &self.host.seats[module];
        let may = require(seat.is_on, Denial::SWITCHED_OFF)
            .and(require(seat.is_ready() && !seat.is_throttled(), Denial::BUSY));
        Some(may.and_then(|()| self.raise_in(module, &mut Event::Message(envelope))))
    }

    /// Says whether a request was a chat command, which a module has taken.
    pub(super) fn take_chat_command(
        &mut self,
        Request { number, tag, body, .. }: Request<'_>,
    ) -> bool {
        let said = Envelope { tag, body }.decode().ok().map(|say: Say<'_>| say.text);
        let is_sound = |it: &&str| {
            it.len() < self.rules.social.line_bytes as usize && !it.contains(char::is_control)
        };
        let Some(line) = said.and_then(|text| text.strip_prefix('/')).filter(is_sound) else {
            return false;
        };
        let (name, text) = line.split_once(' ').unwrap_or((line, ""));
        let mut event = Event::Command { name, text: text.trim(), is_taken: false };
        for module in 0..self.host.seats.len() {
            let seat = &self.host.seats[module];
            let refusal = if !seat.hears(Hook::Command) {
                continue;
            } else if seat.is_throttled() {
                Some(throng_codec::Refusal::BUSY)
            } else {
                self.raise_in(module, &mut event).err().map(|_| throng_codec::Refusal::VETOED)
            };
            if refusal.is_some() || matches!(event, Event::Command { is_taken: true, .. }) {
                self.tell(&Answer::new(number, 0, refusal));
                return true;
            }
        }
        false
    }

    /// Tells each module of a player that it does not know, and tells a player of each that is off.
    #[inline]
    pub(super) fn run_introductions(&mut self) {
        for module in 0..self.host.seats.len() {
            let (seat, known) = (&self.host.seats[module], self.standing().introduced[module]);
            let (serial, mut event) = match seat.hears(Hook::Joined) {
                _ if self.host.is_busy() || self.status().level == 0 => return,
                true if known != seat.serial => (seat.serial, Event::Joined {}),
                false if known != 0 && !seat.is_on => (0, Event::SwitchedOff),
                _ => continue,
            };
            self.standing_mut().introduced[module] = serial;
            let _ = self.raise_in(module, &mut event);
        }
    }
}
