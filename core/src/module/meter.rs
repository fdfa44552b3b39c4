//! Holds a module to its time budget on one shard.

use crate::limits::{MAX_OVERRUN_FACTOR, MAX_OVERRUN_TICKS};

/// The recent cost follows each tick's by this fraction.
const SMOOTHING: u64 = 32;

/// Each tick earns a module its budget, and none is saved up. One that is in debt is throttled until
/// it has paid that off, so on average it keeps to its budget.
pub(super) struct Meter {
    budget_ns: i64,
    balance_ns: i64,
    spent_ns: u64,
    pub recent_ns: u64,
    /// The ticks in a row in which that was far too much.
    excessive_ticks: u32,
}

impl Meter {
    pub fn new(budget_us: u32) -> Self {
        let budget_ns = i64::from(budget_us) * 1000;
        Self { budget_ns, balance_ns: budget_ns, spent_ns: 0, recent_ns: 0, excessive_ticks: 0 }
    }

    pub fn charge(&mut self, cost_ns: u64) {
        self.spent_ns += cost_ns;
        self.balance_ns = self.balance_ns.saturating_sub_unsigned(cost_ns);
    }

    #[inline]
    pub fn is_in_debt(&self) -> bool {
        self.balance_ns <= 0
    }

    /// Says whether throttling has not been enough for a long time. Too large a debt is written off.
    pub fn begin_tick(&mut self) -> bool {
        let spent_ns = std::mem::take(&mut self.spent_ns);
        self.recent_ns = (self.recent_ns * (SMOOTHING - 1) + spent_ns) / SMOOTHING;
        let least_ns = -self.budget_ns * i64::from(MAX_OVERRUN_TICKS);
        self.balance_ns = (self.balance_ns.max(least_ns) + self.budget_ns).min(self.budget_ns);
        let is_excessive =
            self.recent_ns > self.budget_ns.unsigned_abs() * u64::from(MAX_OVERRUN_FACTOR);
        self.excessive_ticks =
            if is_excessive { self.excessive_ticks % MAX_OVERRUN_TICKS + 1 } else { 0 };
        self.excessive_ticks == MAX_OVERRUN_TICKS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The time spent and the failures in 600 ticks of 1 ms, by work that does or does not wait when throttled.
    fn run(cost_us: impl Fn(u32) -> u64, waits: bool) -> (u64, usize) {
        let (mut meter, mut spent_us) = (Meter::new(1000), 0);
        let failures = (0..600).filter(|&tick| {
            if !(waits && meter.is_in_debt()) {
                meter.charge(cost_us(tick) * 1000);
                spent_us += cost_us(tick);
            }
            meter.begin_tick()
        });
        let failures = failures.count();
        (spent_us, failures)
    }

    #[test]
    fn throttling_holds_a_module_to_its_budget_and_only_lasting_excess_fails() {
        assert_eq!(run(|_| 900, true), (540_000, 0));
        assert_eq!(run(|_| 10_000, true), (600_000, 0));
        assert_eq!(run(|_| 3000, false).1, 0);
        assert_eq!(run(|tick| if tick == 5 { 500_000 } else { 0 }, false).1, 0);
        assert_eq!(run(|_| 10_000, false).1, 9);
    }
}
