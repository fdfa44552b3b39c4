//! Drives one shard as the real worker does.

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::sync::Arc;

use throng_codec::play::Status;
use throng_codec::{ConnectionId, EntityId};
use throng_core::{Instance, Kind, MapId, World};
use throng_netio::SendBatch;
use throng_shards::{Counter, Gauge, Layout, Monitor, Shard};

use super::cost::Work;
use super::rules::{Edit, Rules, Sighting};
use super::unix_s;
use crate::Scenario;
use crate::observation::Note;

/// The datagrams that are taken between two looks at the clock.
const RECEIVE_DATAGRAMS: usize = 256;

/// How far a turn has brought the tick.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Progress {
    Ticked,
    Transmitted,
    Other,
}

pub(crate) struct Worker {
    shard: Shard,
    rules: Rules,
    pub monitor: Arc<Monitor>,
    /// The entities of the latest tick after their step, each with that tick.
    pub stepped: Vec<(u64, Sighting)>,
    /// The work from the end of the last tick but one to the end of the last, receiving included.
    pub tick_cost_us: f64,
    /// How late its latest tick started.
    pub lag_us: u64,
    /// It spawns a creature at one of these places in each tick.
    pub births: Vec<[i32; 2]>,
    /// Each of its ticks takes this much longer.
    pub burden_us: u64,
    index: usize,
    ids: Vec<EntityId>,
    /// For each world, the tick whose happenings it holds, and how many of them have been noted.
    noted: BTreeMap<Instance, (u64, usize)>,
    pub(super) socket: VecDeque<(SocketAddr, Vec<u8>)>,
    /// They wait for the start of the next tick.
    pub(super) edits: Vec<(EntityId, Edit)>,
    transmitting: bool,
    received_since_tick: usize,
    cost_since_tick_us: f64,
    charged_updates: u64,
    slice_datagrams: usize,
    cost_factor: f64,
    charge_factor: f64,
}

impl Worker {
    pub(super) fn new(index: usize, shard: Shard, rules: &Rules, scenario: &Scenario) -> Self {
        Self {
            monitor: shard.monitor(),
            shard,
            rules: rules.clone(),
            stepped: Vec::new(),
            tick_cost_us: 0.0,
            lag_us: 0,
            births: Vec::new(),
            burden_us: 0,
            index,
            ids: Vec::new(),
            noted: BTreeMap::new(),
            socket: VecDeque::new(),
            edits: Vec::new(),
            transmitting: false,
            received_since_tick: 0,
            cost_since_tick_us: 0.0,
            charged_updates: 0,
            slice_datagrams: scenario.slice_datagrams,
            cost_factor: scenario.cost_factor,
            charge_factor: scenario.charge_factor,
        }
    }

    /// The entities that it owns now.
    pub fn ids(&self) -> &[EntityId] {
        &self.ids
    }

    /// How each of those stands.
    pub fn sightings(&self) -> impl Iterator<Item = Sighting> {
        self.shard.worlds().flat_map(|world| self.rules.sightings(world))
    }

    /// The instances that it has a part of.
    pub fn instances(&self) -> impl Iterator<Item = Instance> {
        self.shard.worlds().map(|world| world.instance)
    }

    pub fn connections(&self) -> impl Iterator<Item = (ConnectionId, EntityId)> {
        self.shard.connections()
    }

    pub fn layout(&self, map: MapId) -> Option<&Layout> {
        self.shard.layout(map)
    }

    pub(super) fn awaits_loader(&self) -> bool {
        self.shard.awaits_loader()
    }

    pub fn gauges(&self) -> impl Iterator<Item = Gauge> {
        self.shard.gauges()
    }

    /// When it has work even if nothing more arrives. Zero means now.
    pub(super) fn due_us(&self) -> u64 {
        if self.transmitting || !self.socket.is_empty() { 0 } else { self.next_tick_us() }
    }

    pub(super) fn next_tick_us(&self) -> u64 {
        self.shard.next_tick_us()
    }

    /// Does one piece of work, during which the other shards may do theirs. Returns how long it
    /// takes.
    pub(super) fn turn(&mut self, now_us: u64, out: &mut SendBatch) -> (Progress, u64) {
        let (mut work, mut progress) = (Work::default(), Progress::Other);
        let more = self.transmitting && self.shard.transmit(now_us, out, self.slice_datagrams);
        if self.transmitting && !more {
            let updates = self.monitor.get(Counter::UpdatesDue);
            let updates = updates - self.monitor.get(Counter::UpdatesDeferred);
            work.updates = updates - std::mem::replace(&mut self.charged_updates, updates);
            (self.transmitting, progress) = (false, Progress::Transmitted);
            let left = self.shard.worlds().flat_map(|world| &world.changes.despawned);
            self.rules.journal().notes.extend(left.copied().map(Note::Despawned));
            self.note_happenings();
            self.list_ids();
            // An instance that falls asleep would never report it.
            let fault = self.shard.worlds().find_map(|world| world.changes.fault.as_ref());
            assert!(fault.is_none(), "the rules panicked after the tick: {fault:?}");
        } else {
            work.datagrams_in = self.receive(now_us, out);
            if !self.transmitting && self.may_tick(now_us) {
                work.entities = self.ids().len() as u64 + self.monitor.get(Counter::Ghosts);
                self.tick(now_us);
                progress = Progress::Ticked;
            }
        }
        work.datagrams_out = out.len();

        let burden_us = if progress == Progress::Ticked { self.burden_us } else { 0 };
        let cost_us = work.cost_us(self.cost_factor) + burden_us as f64;
        self.cost_since_tick_us += cost_us;
        if progress == Progress::Transmitted {
            self.tick_cost_us = std::mem::take(&mut self.cost_since_tick_us);
            self.shard.charge((self.tick_cost_us * self.charge_factor) as u64);
        }
        (progress, cost_us.round() as u64)
    }

    fn receive(&mut self, now_us: u64, out: &mut SendBatch) -> usize {
        let count = self.socket.len().min(RECEIVE_DATAGRAMS);
        for (from, mut datagram) in self.socket.drain(..count) {
            self.shard.receive(now_us, from.into(), &mut datagram, out);
        }
        self.shard.post_forwards(now_us);
        self.received_since_tick += count;
        count
    }

    /// A due tick waits for one datagram a player, and no longer.
    fn may_tick(&self, now_us: u64) -> bool {
        let patience = self.monitor.get(Counter::Players) as usize * 9 / 8 + RECEIVE_DATAGRAMS;
        now_us >= self.next_tick_us()
            && (self.socket.is_empty() || self.received_since_tick >= patience)
    }

    fn tick(&mut self, now_us: u64) {
        for (id, edit) in self.edits.drain(..) {
            let holder = self.shard.worlds().find(|world| world.entities.ids().contains(&id));
            if let Some(instance) = holder.map(|world| world.instance) {
                self.shard.edit(instance, |world| self.rules.edit(world, id, edit));
            }
        }
        if let Some([x, y]) = self.births.pop() {
            self.shard.edit(Instance::default(), |world| self.rules.spawn(world, [x, y, 0]));
        }
        let is_whole = |world: &&World| !world.game.is_seamless(world.instance);
        let contents = |world: &World| (world.instance, world.entities.ids().to_vec());
        let before: Vec<_> = self.shard.worlds().filter(is_whole).map(contents).collect();
        self.lag_us = now_us - self.next_tick_us();
        self.shard.tick(now_us, unix_s(now_us));
        self.note_happenings();
        self.note_what_the_rules_missed(&before);
        self.list_ids();
        (self.transmitting, self.received_since_tick) = (true, 0);
    }

    fn note_happenings(&mut self) {
        for world in self.shard.worlds().filter(|world| !world.changes.happenings.is_empty()) {
            let all = &world.changes.happenings;
            let before = self.noted.insert(world.instance, (world.tick, all.len()));
            let start = before.filter(|&(tick, _)| tick == world.tick).map_or(0, |(_, len)| len);
            let new = all[start..].iter().map(|&happening| Note::Happened(self.index, happening));
            self.rules.journal().notes.extend(new);
        }
    }

    /// They do not run in an instance that has ended, nor after a panic, nor when an instance closes.
    /// `before` is what was in the shard's whole instances before the tick.
    fn note_what_the_rules_missed(&mut self, before: &[(Instance, Vec<EntityId>)]) {
        let mut journal = self.rules.journal();
        // Any other creature that leaves an instance that has ended is on a journey.
        let is_fleeting = |it: &Sighting| {
            it.kind != Kind::PLAYER && (it.is_summoned() || it.status.is(Status::DEAD))
        };
        let fleeting: Vec<_> =
            self.stepped.drain(..).map(|(_, it)| it).filter(is_fleeting).collect();
        std::mem::swap(&mut self.stepped, &mut journal.stepped);
        let ran = std::mem::take(&mut journal.ran);
        for world in self.shard.worlds().filter(|world| !ran.contains(&world.instance)) {
            self.stepped.extend(self.rules.sightings(world).map(|it| (world.tick, it)));
            let was_here =
                |id| before.iter().any(|(at, ids)| *at == world.instance && ids.contains(id));
            let gone = fleeting
                .iter()
                .map(|it| &it.id)
                .filter(|id| was_here(*id) && !world.entities.ids().contains(id));
            journal.notes.extend(gone.copied().map(Note::Despawned));
        }
        for (_, pet) in self.stepped.iter().filter(|(_, it)| it.is_summoned()) {
            if journal.pets.insert(pet.id) {
                journal.notes.push(Note::Summoned(pet.id));
            }
        }

        let mut wiped = Vec::new();
        while let Some(incident) = self.monitor.take_incident() {
            wiped.push(incident.instance);
            journal.notes.push(Note::Panicked(self.index, incident));
        }
        let stepped = self.stepped.iter().map(|(_, sighting)| sighting);
        let lost = stepped.filter(|it| wiped.contains(&it.instance) && it.kind != Kind::PLAYER);
        journal.notes.extend(lost.map(|it| Note::Despawned(it.id)));
        for (instance, ids) in before.iter().filter(|(it, _)| self.shard.world(*it).is_none()) {
            journal
                .notes
                .extend(ids.iter().copied().map(Note::Despawned).chain([Note::Closed(*instance)]));
        }
    }

    fn list_ids(&mut self) {
        self.ids.clear();
        self.ids.extend(self.shard.worlds().flat_map(|world| world.entities.ids()));
    }
}
