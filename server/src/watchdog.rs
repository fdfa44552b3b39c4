//! Notices a shard that has stopped ticking, or a loader that has stopped delivering.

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
    tick_hz: u16,
    reported: Option<String>,
}

impl Watchdog {
    pub fn new(monitors: &[Arc<Monitor>], tick_hz: u16) -> Self {
        Self {
            tick_hz,
            reported: None,
            shards: monitors.iter().map(|monitor| (Arc::clone(monitor), 0, 0)).collect(),
        }
    }

    /// Returns the name of what has been stuck longest, and for how many seconds.
    pub fn look(&mut self) -> Option<(String, u64)> {
        for (monitor, tick, looks) in &mut self.shards {
            let has_ticked = std::mem::replace(tick, monitor.get(Counter::Tick)) != *tick;
            *looks = if has_ticked { 0 } else { *looks + 1 };
        }
        let shards = (0..)
            .zip(&self.shards)
            .map(|(shard, &(.., looks))| (Some(shard), u64::from(looks / LOOKS_PER_S)));
        let silences = self.shards.iter().map(|(monitor, ..)| monitor.get(Counter::LoaderSilence));
        let loader = (None, silences.max()? / u64::from(self.tick_hz));
        let longest = shards.chain([loader]).max_by_key(|&(_, seconds)| seconds);
        let stuck =
            longest.filter(|&(_, seconds)| seconds >= STUCK_S.into()).map(|(shard, seconds)| {
                (shard.map_or("the loader".into(), |shard: u8| format!("shard {shard}")), seconds)
            });

        let name = stuck.as_ref().map(|(name, _)| name.clone());
        match (std::mem::replace(&mut self.reported, name), &self.reported) {
            (None, Some(name)) => {
                error!("{name} is stuck: it has finished nothing for {STUCK_S} s")
            }
            (Some(name), None) => info!("{name} runs again"),
            _ => {}
        }
        stuck
    }
}
