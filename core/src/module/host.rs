//! What one shard keeps of its modules.

use std::sync::Arc;

use throng_codec::{EntityId, Key};

use super::meter::Meter;
use super::panel::{FIGURES, Figure};
use super::{Counter, Hook};
use crate::fault::contain;
use crate::hosting::{Installed, Runner, State};
use crate::limits::MAX_OVERRUN_FACTOR;
use crate::{Game, Ids, World};

/// The counts are published every so many ticks.
const PUBLISHING_TICKS: u64 = 8;

pub(crate) struct Seat {
    pub module: Arc<Installed>,
    /// It is taken out while it runs, so that nothing it does comes back to it.
    runner: Option<Box<dyn Runner>>,
    /// Of the switch, when the runner was made.
    pub serial: u16,
    pub is_on: bool,
    is_shed: bool,
    /// Of the content that it has last been told of, once it has started.
    pub version: Option<u64>,
    hooks: u64,
    meter: Meter,
    /// It is shown as throttled for so many more ticks.
    throttled_for: u16,
    pub spawns: u32,
    figures: [u64; FIGURES],
}

impl Seat {
    /// Whether its entities may be in the world.
    #[inline]
    pub fn is_active(&self) -> bool {
        self.is_on && !self.is_shed
    }

    #[inline]
    pub fn is_ready(&self) -> bool {
        self.is_active() && self.version.is_some()
    }

    #[inline]
    pub fn hears(&self, hook: Hook) -> bool {
        self.is_ready() && self.hooks & hook.bit() != 0
    }

    #[inline]
    pub fn is_throttled(&self) -> bool {
        self.meter.is_in_debt()
    }

    pub fn count(&mut self, counter: Counter, amount: u64) {
        self.figures[Figure::FirstMetric as usize + counter.0] += amount;
    }

    /// Says whether it has been switched.
    fn follow_switch(&mut self, shard: u8) -> bool {
        let (serial, state) = self.module.panel.position();
        if std::mem::replace(&mut self.serial, serial) == serial {
            return false;
        }
        (self.is_on, self.version, self.hooks) =
            (state == State::On, None, self.module.claims.hooks);
        self.meter = Meter::new(self.module.manifest.budget_us);
        // What the module keeps is dropped and made by code of its own.
        let renew = || {
            self.runner = None;
            self.runner = Some(self.module.start());
        };
        if let Err(fault) = contain(renew) {
            self.is_on = false;
            self.module.give_up(Some(shard), format!("it has panicked: {fault}"));
        }
        true
    }
}

/// Runs a game's modules on one shard. The default has none.
#[derive(Default)]
pub struct Host {
    pub(crate) shard: u8,
    pub(crate) shards: u8,
    pub(crate) seats: Vec<Seat>,
    /// The hooks that any module may listen to.
    hooks: u64,
    /// How many modules are running, one within another.
    depth: u32,
    pub(crate) last_to_run: usize,
    must_rouse: bool,
}

impl Host {
    /// For one of so many shards.
    pub fn new(game: &Game, shard: u8, shards: u8) -> Self {
        let seat = |module: &Arc<Installed>| Seat {
            module: Arc::clone(module),
            runner: None,
            serial: 0,
            is_on: false,
            is_shed: false,
            version: None,
            hooks: 0,
            meter: Meter::new(module.manifest.budget_us),
            throttled_for: 0,
            spawns: 0,
            figures: [0; _],
        };
        Self { shard, shards, seats: game.modules().iter().map(seat).collect(), ..Self::default() }
    }

    /// No entity has this id, and actions for it go to the modules of that shard.
    pub const fn address(shard: u8) -> EntityId {
        EntityId(1 << 63 | Ids::MAX_SHARDS as u64 | shard as u64)
    }

    /// Follows the switches, and renews the budgets. Says whether any module has
    /// [news](World::brief_modules), as one has that does not know this version of the content.
    pub fn begin_tick(
        &mut self,
        game: &Game,
        tick: u64,
        version: u64,
        is_overloaded: bool,
    ) -> bool {
        (self.hooks, self.depth) = (0, 0);
        for seat in &mut self.seats {
            seat.throttled_for = seat.throttled_for.saturating_sub(1);
            if seat.is_throttled() {
                seat.throttled_for = game.tuning().tick_hz;
                seat.figures[Figure::ThrottledTicks as usize] += 1;
            }
            if seat.meter.begin_tick() {
                let text =
                    format!("it keeps taking more than {MAX_OVERRUN_FACTOR} times its budget_us");
                seat.module.fail(Some(self.shard), game.tuning().time_ms(tick) / 1000, &text);
            }
            let is_shed = is_overloaded && seat.module.manifest.is_optional;
            self.must_rouse |= seat.follow_switch(self.shard);
            self.must_rouse |=
                std::mem::replace(&mut seat.is_shed, is_shed) != is_shed && seat.is_on;
            self.hooks |= if seat.is_active() { seat.hooks } else { 0 };
            seat.spawns = 0;
        }
        self.seats.iter().any(|seat| seat.is_on && seat.version != Some(version))
    }

    /// Says whether all entities are to be [roused](World::rouse_all), so that those of a module that is
    /// off go, and that players meet one that is on.
    pub fn take_wish_to_rouse(&mut self) -> bool {
        std::mem::take(&mut self.must_rouse)
    }

    /// Publishes the counts, if that is due, with the gauges of the worlds that are awake.
    pub fn publish<'a>(&mut self, tick: u64, worlds: impl Iterator<Item = &'a World> + Clone) {
        if !tick.is_multiple_of(PUBLISHING_TICKS) {
            return;
        }
        for (index, seat) in self.seats.iter().enumerate() {
            let mut figures = seat.figures;
            figures[Figure::IsThrottled as usize] = (seat.throttled_for > 0).into();
            figures[Figure::IsShed as usize] = (seat.is_on && seat.is_shed).into();
            figures[Figure::TickCostNs as usize] = seat.meter.recent_ns;
            for world in worlds.clone().filter(|_| seat.is_active()) {
                for (gauge, level) in world.agenda.modules.levels_of(index) {
                    figures[Figure::FirstMetric as usize + gauge] += level;
                }
            }
            seat.module.panel.publish(self.shard, &figures);
        }
    }

    #[inline]
    pub(crate) fn may_hear(&self, hook: Hook) -> bool {
        self.hooks & hook.bit() != 0
    }

    #[inline]
    pub(crate) fn is_busy(&self) -> bool {
        self.depth > 0
    }

    pub(crate) fn find(&self, module: Key) -> Option<usize> {
        self.seats.iter().position(|seat| seat.module.key == module)
    }

    pub(crate) fn listen(&mut self, module: usize, hooks: u64) {
        let before = std::mem::replace(&mut self.seats[module].hooks, hooks);
        self.hooks |= hooks;
        self.must_rouse |= hooks & !before & Hook::Joined.bit() != 0;
    }

    /// There is none while the module is running already.
    pub(crate) fn lend(&mut self, module: usize) -> Option<Box<dyn Runner>> {
        self.seats[module]
            .runner
            .take()
            .inspect(|_| (self.depth, self.last_to_run) = (self.depth + 1, module))
    }

    pub(crate) fn take_back(&mut self, module: usize, runner: Box<dyn Runner>, cost_ns: u64) {
        self.depth -= 1;
        let seat = &mut self.seats[module];
        seat.runner = Some(runner);
        seat.meter.charge(cost_ns);
        seat.figures[Figure::CostNs as usize] += cost_ns;
        seat.figures[Figure::Calls as usize] += 1;
    }
}
