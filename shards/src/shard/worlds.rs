//! Runs the game in each zone, acts on what it did, and clears up after its panics.

use std::sync::atomic::Ordering::Relaxed;

use throng_codec::EntityId;
use throng_codec::quantise::UNITS_PER_METRE;
use throng_core::actions::Despawn;
use throng_core::{Action, Fault, Game, Instance, Kind, World};

use throng_netio::{Close, CloseReason};

use super::Shard;
use crate::lanes::ToSteward;
use crate::limits::CROWDED_IDLE_S;
use crate::overload::Shed;
use crate::players::max_credit;
use crate::prefetch::prefetch;
use crate::zone::{LOBBY, Seat, Zone, ZoneId};
use crate::{Counter, Incident};

/// A player waits, like its client, until the terrain this near has been loaded.
const NEEDED_TERRAIN_UNITS: i32 = 2 * UNITS_PER_METRE;

impl Shard {
    /// Lets `work` change the shard's part of an instance, if it has one. Call it only after
    /// `transmit` is done and before `tick`.
    pub fn edit<T>(&mut self, instance: Instance, work: impl FnOnce(&mut World) -> T) -> Option<T> {
        let zone = self.zones.find(instance)?;
        let result = self.run_in(zone, |_, zone| work(&mut zone.world));
        self.list_changes(zone);
        Some(result)
    }

    /// Makes a zone take part in this tick.
    pub(super) fn wake(&mut self, id: ZoneId) {
        self.zones.wake(id);
        let (Zone { world, scene, .. }, shed) = (&mut self.zones[id], self.governor.shed);
        world.tick = self.tick;
        world.shedding_optional_systems = shed >= Shed::OptionalSystems;
        world.creatures_resting =
            shed >= Shed::IdleCreatures || self.monitor.creatures_resting.load(Relaxed);
        scene.begin_tick(self.tick);
    }

    /// Runs something that may send actions.
    pub(super) fn run_in<T>(&mut self, id: ZoneId, work: impl FnOnce(&Game, &mut Zone) -> T) -> T {
        self.wake(id);
        self.zones[id].world.changes.action_room = self.action_room;
        let result = work(&self.game, &mut self.zones[id]);
        self.dispatch_actions(id);
        result
    }

    pub(super) fn apply_inputs(&mut self, earned_ticks: u64) {
        let (earned, max_credit) =
            (earned_ticks.min(u8::MAX.into()) as u8, max_credit(self.tick_hz() as u16));
        let (mut applied, mut dropped) = (0, 0);
        for (player, seat) in self.players.seats.iter().enumerate() {
            // The queues lie too far apart for the CPU to see the pattern.
            self.players.inputs.get(player + 8).into_iter().for_each(|ahead| prefetch(ahead, 0..1));
            let Zone { world, sectors, .. } = &mut self.zones[seat.zone];
            let Some(row) = world.entities.row(seat.handle) else { continue };
            if sectors.is_waiting && !has_footing(world, row) {
                self.players.inputs[player].wait(earned, max_credit);
                world.entities.steer(row, None);
                continue;
            }
            let turn = self.players.inputs[player].turn(earned, max_credit);
            if let Some(extra) = &turn.extra {
                world.catch_up(row, extra);
            }
            let idle = turn.idle.then(|| world.entities.inputs()[row].released());
            world.entities.steer(row, turn.input.or(idle));
            applied += u64::from(turn.extra.is_some()) + u64::from(turn.input.is_some());
            dropped += u64::from(turn.dropped);
        }
        self.counts[Counter::InputsApplied] += applied;
        self.counts[Counter::InputsDropped] += dropped;
    }

    pub(super) fn step_worlds(&mut self) {
        self.list_changes(LOBBY);
        for index in 0..self.zones.awake().len() {
            let zone = self.zones.awake()[index];
            self.run_in(zone, |game, zone| zone.world.step(game));
            self.deliver_mail(zone);
            if let Some(fault) = self.zones[zone].world.changes.fault.take() {
                self.clear_up(zone, fault);
            }
            self.list_changes(zone);
            if self.zones[zone].is_ending {
                self.evacuate(zone);
            }
        }
    }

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

    /// Brings the directory, the scenes and the journeys up to date with a world.
    pub(super) fn list_changes(&mut self, zone: ZoneId) {
        let mut changes = std::mem::take(&mut self.zones[zone].world.changes);
        for handle in changes.spawned.drain(..) {
            let entities = &self.zones[zone].world.entities;
            if let Some(row) = entities.row(handle) {
                self.directory.arrive(entities.ids()[row], Seat { zone, handle }, 0);
            }
        }
        for id in changes.despawned.drain(..) {
            self.directory.despawn(id, &mut self.peers);
            self.withdraw(zone, id);
        }
        for (handle, to) in changes.journeys.drain(..) {
            let entities = &self.zones[zone].world.entities;
            if let Some(row) = entities.row(handle) {
                self.journeys.begin(entities.ids()[row], to, &mut self.peers);
            }
        }
        self.zones[zone].world.changes = changes;
    }

    /// After a panic nothing but the players is trusted. A region's creatures come back from their
    /// keepers; an instance ends.
    fn clear_up(&mut self, id: ZoneId, fault: Fault) {
        let Zone { world, frontier, is_ending, .. } = &mut self.zones[id];
        for row in (0..world.entities.len()).rev() {
            if world.entities.column(self.game.kind)[row] != Kind::PLAYER {
                world.despawn(world.entities.handles()[row]);
            }
        }
        if frontier.is_none() {
            *is_ending = true;
            world.end();
        }
        self.counts[Counter::Faults] += 1;
        let incident = Incident { instance: world.instance, has_ended: *is_ending, fault };
        // The count still shows those that the log has no time for.
        let _ = self.monitor.incidents.push(incident);

        // Or one client could have a region rebuilt in every tick.
        while let Some(handle) = self.zones[id].world.changes.culprits.pop() {
            if let Some(row) =
                self.zones[id].connection_of(handle).and_then(|it| self.players.row(it))
            {
                self.close(row, Close::new(CloseReason::GAME_FAULT, 10));
            }
        }
    }

    fn evacuate(&mut self, zone: ZoneId) {
        let world = &self.zones[zone].world;
        for (row, &id) in world.entities.ids().iter().enumerate() {
            if world.entities.column(self.game.kind)[row] == Kind::PLAYER && !self.journeys.has(id)
            {
                self.journeys.begin(id, world.haven(row), &mut self.peers);
            }
        }
    }
}

fn has_footing(world: &World, row: usize) -> bool {
    let position = world.entities.motion().positions().map(|column| column[row]);
    world.land.terrain().has_all_near(position, NEEDED_TERRAIN_UNITS)
}
