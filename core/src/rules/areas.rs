//! What a player walks into: zones, warps, triggers and portals.

use throng_codec::Key;
use throng_codec::play::EnteredZone;

use super::Actor;
use crate::level::is_at_height;
use crate::module::Event;

impl Actor<'_, '_> {
    pub fn step_into(&mut self, from: [i32; 2], cell: [i32; 2]) {
        self.notice_zone();
        self.explore(Some(from));
        let [x, y, z] = self.position();
        let mut warps =
            self.world.land.sector_at([x, y]).into_iter().flat_map(|sector| &sector.warps);
        if let Some(warp) = warps.find(|warp| warp.takes(from, cell, z)) {
            let to = warp.destination(self.world.instance, self.player_id());
            let gone = self.go(to);
            self.deny_use(Key::NONE, gone);
        }
        for sensor in self.sheet().sensors_near(cell) {
            if sensor.cells.is_entered(from, cell) && is_at_height(sensor.height, z) {
                self.trip(sensor);
            }
        }
    }

    pub(super) fn notice_zone(&mut self) {
        let zone = self.sheet().zone_at(self.cell_of(self.position()));
        if zone != self.standing().zone {
            self.standing_mut().zone = zone;
            self.report_arrival();
            self.tell(&EnteredZone::new(zone));
            self.announce(Event::EnteredZone { zone });
        }
    }

    /// The id in the player's token.
    pub(super) fn player_id(&self) -> u64 {
        *self.world.entities.get(self.row, self.game.player)
    }
}
