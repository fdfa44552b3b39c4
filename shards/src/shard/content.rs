//! The content in force, and the marks that its placements leave.

use throng_core::Instance;
use throng_core::realm::{Mark, Recall, Remember};

use super::Shard;
use crate::Counter;
use crate::limits::RELOAD_SPREAD_MS;
use crate::zone::ZoneId;

impl Shard {
    /// All shards are given the same tick.
    pub(super) fn follow_reload(&mut self) {
        self.reload = self.monitor.reloads.pop().or(self.reload.take());
        let Some((_, rulebook)) = self.reload.take_if(|(tick, _)| *tick <= self.tick) else {
            return;
        };
        (self.rulebook, self.counts[Counter::ReloadTick]) = (rulebook, self.tick);
        // The others follow when they wake.
        for index in 0..self.zones.awake().len() {
            let id = self.zones.awake()[index];
            let zone = &mut self.zones[id];
            zone.world.rouse_all(RELOAD_SPREAD_MS);
            zone.herds.muster_by(0);
            zone.sectors.next_survey_tick = 0;
        }
    }

    pub(super) fn keep_mark(&mut self, instance: Instance, mark: Mark, stored_ms: Option<u64>) {
        if let Some(zone) = self.zones.find(instance) {
            self.zones[zone].herds.mark(mark);
        }
        if let Some(until_ms) = stored_ms {
            let mark = Mark::new(mark.placement, until_ms);
            self.courier.send(&Remember::new(
                self.game.level(instance.map).name(),
                instance.copy,
                mark,
            ));
        }
    }

    pub(super) fn recall_marks(&mut self, id: ZoneId) {
        let Instance { map, copy, .. } = self.zones[id].world.instance;
        if self.rulebook.has_persistent_spawns(map) && self.zones[id].herds.begin_recall() {
            self.courier.send(&Recall::new(self.index, self.game.level(map).name(), copy));
        }
    }

    pub(super) fn take_marks(&mut self, map: &str, copy: u64, marks: &[Mark]) {
        if let Some(zone) =
            self.game.map_named(map).and_then(|map| self.zones.find(Instance::new(map, copy)))
        {
            self.zones[zone].herds.end_recall(marks);
        }
    }
}
