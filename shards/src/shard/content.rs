//! The content and the controls in force, and the marks that placements leave.

use throng_core::Instance;
use throng_core::realm::{Mark, Recall, Remember};

use super::Shard;
use crate::limits::RELOAD_SPREAD_MS;
use crate::zone::{Herds, ZoneId};
use crate::{Counter, Steering};

impl Shard {
    /// All shards are given the same tick.
    pub(super) fn follow_reload(&mut self) {
        self.reload = self.monitor.reloads.pop().or(self.reload.take());
        self.steering = self.monitor.steerings.pop().or(self.steering.take());
        let versions = |it: &Self| {
            (it.rulebook.version(), it.controls.trial.as_ref().map(|it| it.rulebook.version()))
        };
        let before = versions(self);
        if let Some((_, steering)) = self.steering.take_if(|(tick, _)| *tick <= self.tick) {
            self.steer(steering);
        }
        if let Some((_, rulebook)) = self.reload.take_if(|(tick, _)| *tick <= self.tick) {
            (self.rulebook, self.counts[Counter::ReloadTick]) = (rulebook, self.tick);
        } else if versions(self) == before {
            return;
        }
        // The others follow when they wake.
        for index in 0..self.zones.awake().len() {
            let id = self.zones.awake()[index];
            let zone = &mut self.zones[id];
            zone.world.rouse_all(RELOAD_SPREAD_MS);
            zone.herds.muster_by(0);
            zone.sectors.next_survey_tick = 0;
        }
    }

    fn steer(&mut self, Steering { controls, max_players, instance_idle_s, resume_s }: Steering) {
        self.controls = controls;
        (self.settings.instance_idle_s, self.settings.resume_s) = (instance_idle_s, resume_s);
        if let Some(steward) = &mut self.steward {
            steward.set_max_players(max_players.min(self.settings.max_players));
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
        self.herds_of(map, copy).into_iter().for_each(|herds| herds.end_recall(marks));
    }

    pub(super) fn doubt_marks(&mut self, map: &str, copy: u64) {
        self.herds_of(map, copy).into_iter().for_each(Herds::doubt_marks);
    }

    fn herds_of(&mut self, map: &str, copy: u64) -> Option<&mut Herds> {
        let zone = self.zones.find(Instance::new(self.game.map_named(map)?, copy))?;
        Some(&mut self.zones[zone].herds)
    }
}
