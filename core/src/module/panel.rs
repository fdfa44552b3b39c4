//! A module's switch, its published counts and its log.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use crossbeam::queue::ArrayQueue;

use super::Counter;
use crate::Ids;
use crate::hosting::{Installed, Metric};
use crate::limits::{MAX_FAILURES_A_MINUTE, MAX_METRICS, WAITING_LOG_LINES};

/// A longer line is cut.
const MAX_LINE_CHARS: usize = 1000;

/// Whether a module runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// It does.
    On,
    /// The config or an operator has switched it off.
    Off,
    /// It has been switched off for a panic, or for failing again and again.
    Failed,
}

/// How much a line of a module's log matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// All is well.
    Info,
    /// Something has gone wrong.
    Error,
    /// The module has been switched off for it.
    Fatal,
}

/// A line of a module's log.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// Where it comes from, if not from the realm.
    pub shard: Option<u8>,
    /// How much it matters.
    pub severity: Severity,
    /// It may hold a player's text.
    pub text: String,
}

/// How a module is doing, on all shards and in the realm together.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Whether it runs.
    pub state: State,
    /// The shards that have throttled it in the last second.
    pub throttling_shards: u64,
    /// Those that have given it up for overload.
    pub shedding_shards: u64,
    /// The time that it has lately taken in a tick, on the shard where that is most.
    pub tick_cost_ns: u64,
    /// All the time that it has taken.
    pub cost_ns: u64,
    /// How often it has run.
    pub calls: u64,
    /// How often something has gone wrong.
    pub errors: u64,
    /// The ticks in which it was throttled.
    pub throttled_ticks: u64,
    /// Its own counters and gauges.
    pub metrics: Vec<(Metric, u64)>,
}

/// What is counted for every module. Its own metrics follow.
#[derive(Clone, Copy)]
pub(super) enum Figure {
    IsThrottled,
    IsShed,
    TickCostNs,
    CostNs,
    Calls,
    ThrottledTicks,
    FirstMetric,
}

pub(super) const FIGURES: usize = Figure::FirstMetric as usize + MAX_METRICS;

/// Each has one writer, and cache lines of its own.
#[repr(align(64))]
struct Figures([AtomicU64; FIGURES]);

pub(crate) struct Panel {
    /// The state in the low byte, and above it how often that has changed.
    switch: AtomicU32,
    /// One for each shard, and the realm's last.
    figures: Box<[Figures]>,
    errors: AtomicU64,
    /// A minute of the clock above the low byte, and its failures in that.
    failures: AtomicU64,
    log: ArrayQueue<Entry>,
}

impl Panel {
    pub(super) fn new(is_on: bool) -> Self {
        let figures = (0..=Ids::MAX_SHARDS).map(|_| Figures([const { AtomicU64::new(0) }; _]));
        Self {
            switch: (if is_on { State::On } else { State::Off } as u32).into(),
            figures: figures.collect(),
            errors: 0.into(),
            failures: 0.into(),
            log: ArrayQueue::new(WAITING_LOG_LINES),
        }
    }

    /// A number that differs after each switch and is never zero, and the state.
    #[inline]
    pub(super) fn position(&self) -> (u16, State) {
        let switch = self.switch.load(Relaxed);
        let state = [State::On, State::Off, State::Failed][switch as u8 as usize];
        (((switch >> 8) % u32::from(u16::MAX)) as u16 + 1, state)
    }

    pub(super) fn publish(&self, shard: u8, figures: &[u64; FIGURES]) {
        let published = self.figures[usize::from(shard)].0.iter();
        published.zip(figures).for_each(|(published, &it)| published.store(it, Relaxed));
    }

    pub(super) fn charge_realm(&self, cost_ns: u64) {
        self.add_for_realm(Figure::CostNs as usize, cost_ns);
        self.add_for_realm(Figure::Calls as usize, 1);
    }

    fn add_for_realm(&self, figure: usize, amount: u64) {
        self.figures[Ids::MAX_SHARDS].0[figure].fetch_add(amount, Relaxed);
    }

    /// Says whether it has changed.
    fn turn(&self, to: State, may_leave: impl Fn(u8) -> bool) -> bool {
        let turned =
            |old: u32| may_leave(old as u8).then_some((old | 0xff).wrapping_add(1) | to as u32);
        self.switch.fetch_update(Relaxed, Relaxed, turned).is_ok()
    }
}

impl Installed {
    /// Whether it runs.
    pub fn state(&self) -> State {
        self.panel.position().1
    }

    /// Switches it. Each shard follows in its next tick. Its components and its rows stay as they are.
    pub fn switch(&self, is_on: bool) {
        let to = if is_on { State::On } else { State::Off };
        if self.panel.turn(to, |state| state != to as u8) {
            self.panel.failures.store(0, Relaxed);
        }
    }

    /// How it is doing.
    pub fn report(&self) -> Report {
        let each =
            |figure: usize| self.panel.figures.iter().map(move |it| it.0[figure].load(Relaxed));
        let sum = |figure: Figure| each(figure as usize).sum();
        let metrics = self.claims.metrics.iter().zip(Figure::FirstMetric as usize..);
        Report {
            state: self.state(),
            throttling_shards: sum(Figure::IsThrottled),
            shedding_shards: sum(Figure::IsShed),
            tick_cost_ns: each(Figure::TickCostNs as usize).max().unwrap_or(0),
            cost_ns: sum(Figure::CostNs),
            calls: sum(Figure::Calls),
            errors: self.panel.errors.load(Relaxed),
            throttled_ticks: sum(Figure::ThrottledTicks),
            metrics: metrics.map(|(&metric, figure)| (metric, each(figure).sum())).collect(),
        }
    }

    /// The oldest line of its log that has not been taken.
    pub fn take_entry(&self) -> Option<Entry> {
        self.panel.log.pop()
    }

    /// For the realm, once it has committed what is counted.
    pub fn count(&self, counter: Counter, amount: u64) {
        self.panel.add_for_realm(Figure::FirstMetric as usize + counter.0, amount);
    }

    /// Logs a [failure](super::Stop::Failed), and switches the module off if it has had too many.
    pub fn fail(&self, shard: Option<u8>, unix_s: u64, text: &str) {
        let minute = unix_s / 60;
        let added = |old: u64| {
            if old >> 8 == minute { old + u64::from(old as u8 != u8::MAX) } else { minute << 8 | 1 }
        };
        let (Ok(old) | Err(old)) =
            self.panel.failures.fetch_update(Relaxed, Relaxed, |old| Some(added(old)));
        if added(old) & 0xff < MAX_FAILURES_A_MINUTE {
            self.log(shard, Severity::Error, text);
        } else {
            let text =
                format!("it has failed {MAX_FAILURES_A_MINUTE} times in a minute, last: {text}");
            self.give_up(shard, text);
        }
    }

    pub(crate) fn give_up(&self, shard: Option<u8>, text: String) {
        let was_on = self.panel.turn(State::Failed, |state| state == State::On as u8);
        self.log(shard, if was_on { Severity::Fatal } else { Severity::Error }, &text);
    }

    pub(crate) fn log(&self, shard: Option<u8>, severity: Severity, text: &str) {
        self.panel.errors.fetch_add((severity != Severity::Info).into(), Relaxed);
        let text = text.chars().take(MAX_LINE_CHARS).collect();
        self.panel.log.force_push(Entry { shard, severity, text });
    }
}
