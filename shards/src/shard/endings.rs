//! Closes instances that are left alone, and clears up after panics in the game's code.

use throng_codec::EntityId;
use throng_core::actions::Despawn;
use throng_core::{Action, Kind};
use throng_netio::{Close, CloseReason};

use super::Shard;
use crate::lanes::ToSteward;
use crate::limits::CROWDED_IDLE_S;
use crate::zone::{Zone, ZoneId};
use crate::{Counter, Incident};

impl Shard {
    /// Lets empty instances sleep, and closes one that has slept long enough.
    pub(super) fn close_idle_instance(&mut self) {
        self.zones.rest(self.tick);
        let most_s = if self.tick < self.crowded_until_tick { CROWDED_IDLE_S } else { u32::MAX };
        let idle_ticks = u64::from(self.settings.instance_idle_s.min(most_s)) * self.tick_hz();
        let Some(id) = self.zones.find_idle(self.tick, self.tick_hz(), idle_ticks) else { return };
        // Creatures that the game has taken elsewhere go with the instance that made them.
        let is_abroad = |&member: &EntityId| {
            self.directory.find(member).is_some()
                && self.directory.seat(member).is_none_or(|seat| seat.zone != id)
        };
        let abroad: Vec<_> = self.zones[id].herds.members().filter(is_abroad).collect();
        let can_close = abroad.len() <= self.action_room;
        for member in abroad.into_iter().take(self.action_room) {
            self.dispatch(Action::new(member, &Despawn::new()).expect("it is short"), None);
        }
        if !can_close {
            return;
        }
        let zone = self.zones.close(id);
        for &entity in zone.world.entities.ids() {
            self.directory.despawn(entity, &mut self.peers);
        }
        self.peers.tell_steward(ToSteward::Return(zone.world.instance, zone.tickets));
    }

    /// After a panic nothing but the players is trusted. A region's creatures come back from their
    /// keepers; an instance ends.
    pub(super) fn clear_up(&mut self, id: ZoneId) {
        self.run_in(id, |world, context| {
            for row in (0..world.entities.len()).rev() {
                if world.entities.column(context.game.kind)[row] != Kind::PLAYER {
                    world.discard(context, row);
                }
            }
        });
        let Zone { world, frontier, is_ending, .. } = &mut self.zones[id];
        if frontier.is_none() {
            *is_ending = true;
            world.end();
        }
        self.report_fault(id);

        // Or one client could have a region rebuilt in every tick.
        while let Some(handle) = self.zones[id].world.changes.culprits.pop() {
            if let Some(row) =
                self.zones[id].connection_of(handle).and_then(|it| self.players.row(it))
            {
                self.close(row, Close::new(CloseReason::GAME_FAULT, 10));
            }
        }
    }

    pub(super) fn report_fault(&mut self, id: ZoneId) {
        let Zone { world, is_ending, .. } = &mut self.zones[id];
        let Some(fault) = world.changes.fault.take() else { return };
        self.counts[Counter::Faults] += 1;
        let incident = Incident { instance: world.instance, has_ended: *is_ending, fault };
        self.tally_panic(incident.instance);
        // The count still shows those that the log has no time for.
        let _ = self.monitor.incidents.push(incident);
    }

    pub(super) fn evacuate(&mut self, zone: ZoneId) {
        let world = &self.zones[zone].world;
        for (row, &id) in world.entities.ids().iter().enumerate() {
            if world.entities.column(self.game.kind)[row] == Kind::PLAYER && !self.journeys.has(id)
            {
                // One who has left a shared instance and come back has its haven inside.
                let haven = Some(world.haven(row)).filter(|it| it.instance != world.instance);
                self.journeys.begin(id, haven.unwrap_or_default(), &mut self.peers);
            }
        }
    }
}
