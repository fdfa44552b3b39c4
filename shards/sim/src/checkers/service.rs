//! A shard starts to shed only when it is late, and returns to full service by itself.

use std::collections::BTreeMap;

use throng_shards::Counter;

use super::{Checker, Verdict, require};
use crate::Report;
use crate::observation::Observation;
use crate::stage::Stage;

/// A shard that sheds more has been at least this late.
const LATE_US: u64 = 100_000;

#[derive(Default)]
pub(super) struct Service {
    shedding: BTreeMap<usize, u64>,
    logins_shed: u64,
}

impl Checker for Service {
    fn name(&self) -> &'static str {
        "service"
    }

    fn observe(&mut self, stage: &Stage, observation: Observation<'_>) -> Verdict {
        if let Observation::Transmitted { shard } = observation {
            let worker = &stage.server.workers[shard];
            let step = worker.monitor.get(Counter::Shedding);
            if step > self.shedding.insert(shard, step).unwrap_or(0) {
                let lag_us = worker.lag_us;
                require!(
                    lag_us >= LATE_US,
                    "shard {shard} sheds more, {lag_us} µs behind the clock"
                );
                self.logins_shed += u64::from(step == 7);
            }
        }
        Ok(())
    }

    fn settled(&self, _: &Stage) -> Verdict {
        for (shard, &step) in &self.shedding {
            require!(step == 0, "shard {shard} still sheds, at step {step}");
        }
        Ok(())
    }

    fn report(&self, report: &mut Report) {
        report.coverage.add("logins_shed", self.logins_shed);
    }
}
