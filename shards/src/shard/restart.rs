//! Leaves a checkpoint when the shard has stopped, and goes on from one.

use super::Shard;
use crate::Checkpoint;
use crate::checkpoint::Heritage;
use crate::zone::ZoneId;

impl Shard {
    /// Goes on from where an earlier run has stopped. Call it on every shard, before the first tick.
    pub fn inherit(&mut self, checkpoint: &Checkpoint) {
        self.heritage = Heritage::new(checkpoint, &self.game);
    }

    /// Its share of the checkpoint, once it [has stopped](Self::has_stopped).
    pub fn bequeath(&mut self) -> Checkpoint {
        let mut checkpoint = std::mem::take(&mut self.legacy);
        for zone in self.zones.iter().filter(|it| !it.is_ending) {
            checkpoint.add_world(&zone.world, zone.herds.marks());
        }
        checkpoint
    }

    pub(super) fn claim_remains(&mut self, id: ZoneId) {
        let zone = &mut self.zones[id];
        if let Some(remains) = self.heritage.take_remains(zone.world.instance, zone.world.now_ms())
        {
            zone.herds.inherit(remains, self.heritage.until_ms);
        }
    }
}
