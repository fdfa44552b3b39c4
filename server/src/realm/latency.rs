//! How long the realm's rounds take.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};

pub(crate) struct Latency {
    pub rounds: Histogram,
    longest_us: AtomicU64,
}

impl Default for Latency {
    fn default() -> Self {
        Self { rounds: Histogram::new(exponential_buckets(0.0005, 2.0, 15)), longest_us: 0.into() }
    }
}

impl Latency {
    pub(super) fn record(&self, round: Duration) {
        self.rounds.observe(round.as_secs_f64());
        self.longest_us.fetch_max(round.as_micros() as u64, Relaxed);
    }

    /// Since the last call.
    pub fn take_longest(&self) -> Duration {
        Duration::from_micros(self.longest_us.swap(0, Relaxed))
    }
}
