//! Moves an entity, with its connection if it has one, from one world to another.

use throng_core::{Ids, Instance};

use super::Shard;
use crate::Counter;
use crate::lanes::{Passage, Sure};
use crate::players::Route;
use crate::zone::{GHOST_TICKS, Seat, Zone, ZoneId};

/// Where a journey ends.
pub(super) struct Landing {
    pub instance: Instance,
    pub position: [i32; 3],
}

impl Shard {
    /// Hands the entities that are beyond a border to their new owners.
    pub(super) fn hand_off(&mut self, now_us: u64) {
        if self.peers.count() > 1 {
            for index in 0..self.zones.regions().len() {
                self.hand_off_from(now_us, self.zones.regions()[index]);
            }
        }
    }

    fn hand_off_from(&mut self, now_us: u64, id: ZoneId) {
        let frontier = self.zones[id].frontier();
        let (home, mut sight) = (frontier.home(), frontier.least_sight());
        let (heartland, mut any_left_behind) = (home.grown(-frontier.layout().blur_units()), false);
        // Backwards, because removing a row moves the last one into it.
        let std::ops::Range { start, mut end } = self.zones[id].world.entities.awake();
        loop {
            let (zone, entities) = (&self.zones[id], &self.zones[id].world.entities);
            let [xs, ys] = entities.motion().positions().map(|column| &column[..end]);
            let outside = xs[start..]
                .iter()
                .zip(&ys[start..])
                .rposition(|(&x, &y)| !heartland.contains(x, y));
            let Some(row) = outside.map(|offset| start + offset) else { break };
            end = row;
            let (entity, handle, position) =
                (entities.ids()[row], entities.handles()[row], [xs[row], ys[row]]);
            let anchor = zone.frontier().layout().anchor(entity, position);
            let owner = zone.frontier().layout().owner(anchor);
            if home.contains(anchor[0], anchor[1]) || owner == self.index {
                continue;
            }
            let may_go = zone.frontier().is_ready(owner, self.tick) && !self.journeys.has(entity);
            if !(may_go && self.send_off(now_us, Seat { zone: id, handle }, owner, None)) {
                any_left_behind = true;
                if self.zones[id].connection_of(handle).is_some() {
                    self.zones[id].frontier().include(&mut sight, position);
                }
            }
        }
        let Zone { world, scene, sectors, frontier: Some(frontier), .. } = &mut self.zones[id]
        else {
            return;
        };
        scene.set_area(sight.clipped(world.land.terrain().extent()));
        if frontier.claim(world.instance.map, sight, any_left_behind, &mut self.peers) {
            sectors.next_survey_tick = self.tick + GHOST_TICKS;
        }
    }

    /// Says whether the entity has gone. On a full ring it stays ours, to be tried again.
    pub(super) fn send_off(
        &mut self,
        now_us: u64,
        seat: Seat,
        shard: u8,
        landing: Option<Landing>,
    ) -> bool {
        let zone = &mut self.zones[seat.zone];
        let row = zone.world.entities.row(seat.handle).expect("the entity is here");
        let entity = zone.world.entities.ids()[row];
        if self.handoff_room == 0
            || !self.peers.keeps_up(Ids::home(entity))
            || self.peers[shard].sure.outlet.batch().is_none()
        {
            return false;
        }
        self.handoff_room -= 1;
        let moves = self.directory.depart(entity, shard, &mut self.peers);
        let player =
            zone.connection_of(seat.handle).and_then(|id| self.players.row(id)).map(|row| {
                let until_s =
                    (now_us + self.settings.connections.timeout_us).div_ceil(1_000_000) as u32;
                let player = self.players.remove(row, Route::Moved { shard, until_s });
                player.session.connection.detach(&mut self.host);
                zone.players -= 1;
                player
            });

        if player.is_some() {
            self.peers[shard].handed_tick = self.tick;
        }
        let batch = self.peers[shard].sure.outlet.batch().expect("it has just been opened");
        let (to, traveller) = match &landing {
            Some(Landing { instance, position }) => {
                (*instance, zone.world.set_out(row, (*instance, *position), &mut batch.components))
            }
            None => {
                zone.scene.release(seat.handle, shard);
                (zone.world.instance, zone.world.entities.depart(row, &mut batch.components))
            }
        };
        batch.passages.push(Passage {
            traveller,
            player,
            to,
            is_journey: landing.is_some(),
            moves,
        });
        if landing.is_some() {
            self.withdraw(seat.zone, entity);
        } else {
            self.counts[Counter::Handoffs] += 1;
        }
        true
    }

    pub(super) fn adopt(&mut self, batch: &mut Sure) {
        let mut components = &batch.components[..];
        for Passage { traveller, player, to, is_journey, moves } in batch.passages.drain(..) {
            let id = self
                .zones
                .find(to)
                .unwrap_or_else(|| self.zones.open(Zone::new(&self.game, to, &self.ids, None)));
            self.wake(id);
            let zone = &mut self.zones[id];
            zone.tickets += u64::from(zone.frontier.is_none());
            let seat =
                Seat { zone: id, handle: zone.world.entities.arrive(&traveller, &mut components) };
            zone.world.rouse(seat.handle);
            self.directory.arrive(traveller.id, seat, moves);
            self.keep_terrain_around(seat, player.is_some());

            let Some(mut player) = player else {
                if is_journey {
                    self.run_in(id, |world, context| world.land(context, seat.handle));
                }
                continue;
            };
            player.session.connection.attach(&mut self.host, self.index);
            if is_journey {
                self.welcome(&mut player, seat);
            } else {
                player.view.rebind(&self.zones[id].scene);
            }
            self.seat_player(player, seat);
            if is_journey {
                self.survey_soon(id);
                self.run_in(id, |world, context| world.land(context, seat.handle));
            }
        }
        batch.components.clear();
    }
}
