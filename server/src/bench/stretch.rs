//! What the server and the bots did in one stretch of a run.

use std::time::Instant;

use anyhow::Result;
use throng_client::bots::Tally;
use throng_shards::Counter;

use crate::admin::stats::{ShardStats, Stats};
use crate::bots::Fleet;
use crate::child::Server;
use crate::report::rounded;

pub(super) struct Stretch {
    pub before: Stats,
    pub after: Stats,
    pub tally: Tally,
    pub seconds: f64,
}

impl Stretch {
    /// Measures for as long as `wait` takes.
    pub fn during(
        server: &Server,
        fleet: &mut Fleet,
        wait: impl FnOnce() -> Result<()>,
    ) -> Result<Self> {
        let earlier = fleet.take_tally()?;
        let (before, start) = (server.admin.stats()?, Instant::now());
        wait()?;
        let (mut tally, seconds) = (fleet.take_tally()?, start.elapsed().as_secs_f64());
        tally.failed += earlier.failed;
        tally.first_failure = earlier.first_failure.or(tally.first_failure);
        Ok(Self { before, after: server.admin.stats()?, tally, seconds })
    }

    pub fn measure(
        server: &Server,
        fleet: &mut Fleet,
        duration: std::time::Duration,
    ) -> Result<Self> {
        Self::during(server, fleet, || {
            std::thread::sleep(duration);
            Ok(())
        })
    }

    pub fn grown(&self, counter: Counter) -> u64 {
        self.after.total(counter) - self.before.total(counter)
    }

    pub fn per_s(&self, counter: Counter) -> f64 {
        self.grown(counter) as f64 / self.seconds
    }

    /// The cores that the shards used.
    pub fn busy(&self) -> f64 {
        self.per_s(Counter::CostUs) / 1e6
    }

    /// The cores that the rest of the server used.
    pub fn busy_beside_shards(&self) -> f64 {
        (self.after.cpu_us - self.before.cpu_us) as f64 / self.seconds / 1e6 - self.busy()
    }

    pub fn snapshot_hz(&self) -> f64 {
        rounded(self.per_s(Counter::Snapshots) / self.after.total(Counter::Players) as f64, 1)
    }

    pub fn tick_p99_ms(&self) -> f64 {
        tick_p99_ms(&self.before, &self.after)
    }
}

/// That of the slowest shard.
pub(super) fn tick_p99_ms(before: &Stats, after: &Stats) -> f64 {
    crate::report::ms(before.shards.iter().zip(&after.shards).map(tick_p99_us).max().unwrap_or(0))
}

fn tick_p99_us((before, after): (&ShardStats, &ShardStats)) -> u64 {
    let buckets = || {
        after
            .ticks_by_us
            .iter()
            .map(|(&us, ticks)| (us, ticks - before.ticks_by_us.get(&us).unwrap_or(&0)))
    };
    let mut left = (buckets().map(|(_, ticks)| ticks).sum::<u64>() * 99).div_ceil(100);
    let reached = buckets().find(|&(_, ticks)| {
        left = left.saturating_sub(ticks);
        left == 0
    });
    reached.map_or(0, |(us, _)| us)
}
