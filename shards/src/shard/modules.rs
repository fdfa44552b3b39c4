//! Keeps the shard's modules in step with their switches and with the content.

use throng_codec::Envelope;
use throng_core::MapId;

use super::Shard;
use crate::limits::RELOAD_SPREAD_MS;
use crate::overload::Shed;

impl Shard {
    pub(super) fn follow_modules(&mut self) {
        let is_overloaded = self.governor.shed >= Shed::OptionalSystems;
        if self.modules.begin_tick(&self.game, self.tick, self.rulebook.version(), is_overloaded) {
            let main = self.zones.region_of(MapId::START);
            self.run_in(main, |world, context| world.brief_modules(context));
        }
        // Those in an instance that sleeps are looked at when it wakes, or when their alarms ring.
        if self.modules.take_wish_to_rouse() {
            for index in 0..self.zones.awake().len() {
                let id = self.zones.awake()[index];
                self.zones[id].world.rouse_all(RELOAD_SPREAD_MS);
            }
        }
        let worlds = self.zones.awake().iter().map(|&id| &self.zones[id].world);
        self.modules.publish(self.tick, worlds);
    }

    pub(super) fn take_bulletin(&mut self, bulletin: Option<Envelope<'_>>) {
        if let Some(bulletin) = bulletin {
            let main = self.zones.region_of(MapId::START);
            self.run_in(main, |world, context| world.take_bulletin(context, bulletin));
        }
    }
}
