//! Puts creatures and objects to sleep that no player is near, and wakes them before one can see them.

use throng_codec::quantise::units;
use throng_core::Kind;

use super::Shard;
use crate::limits::WAKING_MARGIN_M;
use crate::zone::{Zone, ZoneId};

impl Shard {
    pub(super) fn keep_watch(&mut self, id: ZoneId) {
        let reach = units(self.settings.view_m + WAKING_MARGIN_M);
        let Zone { world, scene, watch, .. } = &mut self.zones[id];
        let (entities, [xs, ys]) = (&world.entities, world.entities.motion().positions());
        // Those who have only just arrived are not in the scene yet.
        let own =
            entities.awake().filter(|&row| entities.column(self.game.kind)[row] == Kind::PLAYER);
        let players = own.map(|row| [xs[row], ys[row]]).chain(scene.ghost_players());
        if watch.survey(players, reach) {
            self.wake_where(id, |zone, _, position| zone.watch.covers(position)[0]);
        }

        for row in self.zones[id].world.entities.awake() {
            let zone = &mut self.zones[id];
            let entity = zone.world.entities.ids()[row];
            let position = zone.world.entities.motion().positions().map(|column| column[row]);
            if zone.watch.covers(position) == [false; 2]
                && zone.is_home(entity, position)
                && zone.world.lull(row)
            {
                self.withdraw(id, entity);
            }
        }
    }

    /// Only what is awake is handed off.
    pub(super) fn wake_for_new_borders(&mut self, id: ZoneId) {
        if self.zones[id].frontier.as_ref().is_some_and(|frontier| frontier.is_sweeping()) {
            self.wake_where(id, |zone, entity, position| !zone.is_home(entity, position));
        }
    }

    fn wake_where(
        &mut self,
        id: ZoneId,
        must_wake: impl Fn(&Zone, throng_codec::EntityId, [i32; 2]) -> bool,
    ) {
        let zone = &mut self.zones[id];
        // Backwards, because one that wakes changes places with the last sleeper.
        for row in (0..zone.world.entities.awake().start).rev() {
            let entities = &zone.world.entities;
            if must_wake(
                zone,
                entities.ids()[row],
                entities.motion().positions().map(|column| column[row]),
            ) {
                zone.world.rouse(entities.handles()[row]);
            }
        }
    }
}
