//! Stops the shard and leaves a checkpoint, and goes on from one.

use super::Shard;
use crate::Checkpoint;
use crate::checkpoint::Heritage;
use crate::lanes::Notice;
use crate::limits::STOP_PATIENCE_S;
use crate::zone::ZoneId;

/// These let players who were between two shards arrive, and be told too.
const LAST_TICKS: u64 = 4;

impl Shard {
    /// Goes on from where an earlier run has stopped. Call it on every shard, before the first tick.
    pub fn inherit(&mut self, checkpoint: &Checkpoint) {
        self.heritage = Heritage::new(checkpoint, &self.game, [self.index, self.peers.count()]);
    }

    pub(super) fn begin_stop(&mut self) {
        self.stop_tick = self.clock_tick.map(|tick| tick + LAST_TICKS);
        (0..self.peers.count()).for_each(|shard| self.peers.tell(shard, Notice::Stopping));
    }

    pub(super) fn hear_of_stop(&mut self) {
        self.stopping_shards += 1;
        self.stop_tick = self.stop_tick.map(|tick| tick.max(self.tick + LAST_TICKS));
    }

    /// Whether it was told to stop, has closed every connection, and has sent the last saves.
    pub fn has_stopped(&self) -> bool {
        let is_last = self.stopping_shards == self.peers.count();
        let wait_ticks = if is_last { 0 } else { STOP_PATIENCE_S * self.tick_hz() };
        self.stop_tick.is_some_and(|tick| self.tick >= tick + wait_ticks)
            && self.players.len() == 0
            && self.courier.batch.is_empty()
    }

    /// Its share of the checkpoint, once it [has stopped](Self::has_stopped).
    pub fn bequeath(&mut self) -> Checkpoint {
        let mut checkpoint = std::mem::take(&mut self.legacy);
        for zone in self.zones.iter().filter(|it| !it.is_ending) {
            checkpoint.add_world(&zone.world, zone.herds.marks(), [self.index, self.peers.count()]);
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
