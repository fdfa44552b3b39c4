//! Notices a shard that has stopped ticking.

use std::sync::Arc;
use std::time::Duration;

use throng_shards::{Counter, Monitor};
use tracing::{error, info};

/// The time between two looks.
pub(crate) const INTERVAL: Duration = Duration::from_millis(250);

/// A shard that has not finished a tick for this long is stuck.
pub(crate) const STUCK_S: u16 = 2;

const LOOKS_PER_S: u32 = (1000 / INTERVAL.as_millis()) as u32;

/// It counts its looks and reads no clock, so a pause of the whole process or machine is not held
/// against any shard.
pub(crate) struct Watchdog {
    /// Each with its tick, and the looks for which that has not changed.
    shards: Vec<(Arc<Monitor>, u64, u32)>,
}

impl Watchdog {
    pub fn new(monitors: &[Arc<Monitor>]) -> Self {
        Self { shards: monitors.iter().map(|monitor| (Arc::clone(monitor), 0, 0)).collect() }
    }

    /// Returns the shard that has been stuck longest, and for how many seconds.
    pub fn look(&mut self) -> Option<(usize, u32)> {
        let stuck_looks = u32::from(STUCK_S) * LOOKS_PER_S;
        for (shard, (monitor, tick, looks)) in self.shards.iter_mut().enumerate() {
            if std::mem::replace(tick, monitor.get(Counter::Tick)) == *tick {
                *looks += 1;
                if *looks == stuck_looks {
                    error!(shard, tick, "a shard is stuck: it has not ticked for {STUCK_S} s");
                }
            } else if std::mem::take(looks) >= stuck_looks {
                info!(shard, "the stuck shard ticks again");
            }
        }
        let waits = self.shards.iter().map(|&(.., looks)| looks).enumerate();
        let (shard, looks) = waits.max_by_key(|&(_, looks)| looks)?;
        (looks >= stuck_looks).then_some((shard, looks / LOOKS_PER_S))
    }
}
