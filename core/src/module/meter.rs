//! Holds a module to its time budget on one shard.

use crate::limits::MAX_OVERRUN_TICKS;

/// The recent cost follows each tick's by this fraction.
const SMOOTHING: u64 = 32;

/// Each tick earns a module its budget, and none is saved up. One that is in debt is throttled until
/// it has paid that off, so on average it keeps to its budget.
pub(super) struct Meter {
    budget_ns: i64,
    balance_ns: i64,
    spent_ns: u64,
    pub recent_ns: u64,
}

impl Meter {
    pub fn new(budget_us: u32) -> Self {
        let budget_ns = i64::from(budget_us) * 1000;
        Self { budget_ns, balance_ns: budget_ns, spent_ns: 0, recent_ns: 0 }
    }

    pub fn charge(&mut self, cost_ns: u64) {
        self.spent_ns += cost_ns;
        self.balance_ns = self.balance_ns.saturating_sub_unsigned(cost_ns);
    }

    #[inline]
    pub fn is_in_debt(&self) -> bool {
        self.balance_ns <= 0
    }

    /// Says whether the debt was more than throttling may make up for. That part is written off.
    pub fn begin_tick(&mut self) -> bool {
        let spent_ns = std::mem::take(&mut self.spent_ns);
        self.recent_ns = (self.recent_ns * (SMOOTHING - 1) + spent_ns) / SMOOTHING;
        let least_ns = -self.budget_ns * i64::from(MAX_OVERRUN_TICKS);
        let has_overrun = self.balance_ns < least_ns;
        self.balance_ns = (self.balance_ns.max(least_ns) + self.budget_ns).min(self.budget_ns);
        has_overrun
    }
}
