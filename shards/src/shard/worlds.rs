//! Runs the game in each zone, and acts on what it did.

use std::sync::atomic::Ordering::Relaxed;

use throng_codec::play::HitKind;
use throng_core::{Context, Happening, Ids, Instance, World};

use super::Shard;
use crate::Counter;
use crate::lanes::Notice;
use crate::overload::Shed;
use crate::zone::{LOBBY, Outlook, Seat, Zone, ZoneId};

impl Shard {
    /// Lets `work` change the shard's part of an instance, if it has one. Call it only after
    /// `transmit` is done and before `tick`.
    pub fn edit<T>(&mut self, instance: Instance, work: impl FnOnce(&mut World) -> T) -> Option<T> {
        let zone = self.zones.find(instance)?;
        let result = self.run_in(zone, |world, _| work(world));
        self.list_changes(zone);
        Some(result)
    }

    /// Makes a zone take part in this tick.
    pub(super) fn wake(&mut self, id: ZoneId) {
        self.zones.wake(id);
        let (Zone { world, scene, .. }, shed) = (&mut self.zones[id], self.governor.shed);
        if std::mem::replace(&mut world.tick, self.tick) != self.tick {
            for happening in world.changes.happenings.drain(..) {
                counter_of(happening).into_iter().for_each(|counter| self.counts[counter] += 1);
            }
            for (locale, tally) in world.changes.tallies.drain(..) {
                *self.tallies.entry((world.instance.map, locale)).or_default() += tally;
            }
        }
        world.shedding_optional_systems = shed >= Shed::OptionalSystems;
        world.creatures_resting =
            shed >= Shed::IdleCreatures || self.monitor.creatures_resting.load(Relaxed);
        scene.begin_tick(self.tick);
    }

    /// Runs something that may send actions.
    pub(super) fn run_in<T>(
        &mut self,
        id: ZoneId,
        work: impl FnOnce(&mut World, &mut Context<'_>) -> T,
    ) -> T {
        self.wake(id);
        let Zone { world, scene, watch, .. } = &mut self.zones[id];
        world.changes.action_room = self.action_room;
        let Self { game, rulebook, navigator, modules, directory, .. } = self;
        let lookout = Outlook { watch, directory };
        let mut context = Context::new(game, rulebook, scene, navigator, modules, &lookout);
        context.controls = &self.controls;
        let result = work(world, &mut context);
        self.counts[Counter::DeedsDropped] += self.courier.collect(&mut world.changes);
        self.dispatch_actions(id);
        result
    }

    pub(super) fn step_worlds(&mut self) {
        self.list_changes(LOBBY);
        for index in 0..self.zones.awake().len() {
            let zone = self.zones.awake()[index];
            self.run_in(zone, World::step);
            self.deliver_mail(zone);
            if self.zones[zone].world.changes.fault.is_some() {
                self.clear_up(zone);
            }
            self.list_changes(zone);
            if self.zones[zone].is_ending {
                self.evacuate(zone);
            }
        }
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
        for (id, mark, stored_ms) in changes.marks.drain(..) {
            self.peers.tell(
                Ids::home(id),
                Notice::Marked(self.zones[zone].world.instance, mark, stored_ms),
            );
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
}

fn counter_of(happening: Happening) -> Option<Counter> {
    match happening {
        Happening::Hit(hit) if hit.kind == HitKind::DAMAGE => Some(Counter::Hits),
        Happening::Died(_) => Some(Counter::Deaths),
        Happening::Rewarded { .. } => Some(Counter::Rewards),
        _ => None,
    }
}
