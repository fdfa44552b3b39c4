//! The server's machine: its sockets, its threads and their clock.

mod cost;
pub(crate) mod modules;
mod rules;
mod schedule;
mod worker;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::ops::Range;
use std::sync::Arc;

use fastrand::Rng;
use throng_codec::{EntityId, Header};
use throng_core::{Game, MapId, Rulebook};
use throng_netio::{Claims, ConnectToken, DropReason, GateSettings, SendBatch, TokenKey};
use throng_realm::Realm;
use throng_shards::{Counter, Loader, RealmLink, Region, build, home_shard};

use self::rules::Rules;
pub(crate) use self::rules::{
    Blow, DOOM, Edit, FIELDS, KEPT_FIELD, Letter, Order, PLAYER_MARK, Sighting, VISITOR,
};
use self::schedule::Schedule;
pub(crate) use self::worker::{Progress, Worker};
use crate::agenda::{Agenda, Happening};
use crate::characters::Flight;
use crate::observation::Note;
use crate::{Counts, Scenario, database};

/// The longest that a datagram waits for a worker that has nothing else to do. The executor naps
/// for longer; short naps make more interleavings.
const NAP_US: u64 = 2000;

/// Threads wake up to this late, which puts the shards in a new order in every tick.
const WAKE_JITTER_US: u64 = 300;

/// The loader takes up to this long for an order.
const LOAD_US: u64 = 3000;

/// A shard whose tick starts this late is in trouble.
const LATE_US: u64 = 50_000;

/// A reload is announced this far ahead.
const RELOAD_TICKS: u64 = 4;

pub(crate) fn unix_s(now_us: u64) -> u64 {
    1_800_000_000 + now_us / 1_000_000
}

pub(crate) struct Server {
    pub game: Arc<Game>,
    /// One for each of the scenario's editions, or else the game's own.
    pub rulebooks: Vec<Arc<Rulebook>>,
    pub workers: Vec<Worker>,
    pub loader: Loader,
    pub realm: Realm,
    pub link: RealmLink,
    pub flight: Option<Flight>,
    pub loader_stalled_until_us: u64,
    /// The times in which some shard was stalled.
    pub stalls: Vec<Range<u64>>,
    /// The last time at which a shard or the loader was stalled, a shard was late or shedding, or
    /// a socket or a ring dropped a datagram.
    pub troubled_us: Option<u64>,
    /// The numbers of [`FIELDS`] in snapshots.
    pub field_numbers: [u8; FIELDS.len()],
    schedules: Vec<Schedule>,
    rules: Rules,
    gate: GateSettings,
    /// The datagrams that each shard has had no room for.
    crowded_out: Vec<u64>,
    socket_datagrams: usize,
    overflows: u64,
    random: Rng,
}

impl Server {
    /// No datagram is ever sent there; the address is one of those reserved for documentation.
    pub const ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::new(192, 0, 2, 1)), 1);

    pub fn new(scenario: &Scenario, random: &mut Rng) -> Self {
        let (rules, game) = Rules::new(scenario);
        let game = Arc::new(game);
        let run = random.u128(..).to_le_bytes();
        let mut entropy = || std::array::from_fn(|_| random.u8(..));
        let gate = GateSettings::new(TokenKey::new(entropy()), run);
        let (shards, loader) =
            build(Arc::clone(&game), scenario.settings, &gate, entropy).expect("the settings work");
        let link = RealmLink::new(&shards);
        let worker = |(index, shard)| Worker::new(index, shard, &rules, scenario);
        let workers: Vec<_> = shards.into_iter().enumerate().map(worker).collect();
        let later = scenario.editions.iter().skip(1);
        let later = later.map(|content| Rulebook::new(content.clone(), &scenario.tuning).into());
        let mut realm = Realm::new(database::rules(), random.u64(1..));
        realm.follow(Arc::clone(game.rulebook()));
        realm.serve(game.modules());
        Self {
            rulebooks: [Arc::clone(game.rulebook())].into_iter().chain(later).collect(),
            game,
            loader,
            realm,
            link,
            flight: None,
            loader_stalled_until_us: 0,
            crowded_out: vec![0; workers.len()],
            schedules: workers.iter().map(|_| Schedule::default()).collect(),
            workers,
            stalls: Vec::new(),
            troubled_us: None,
            field_numbers: rules.field_numbers(),
            rules,
            gate,
            socket_datagrams: scenario.socket_datagrams,
            overflows: 0,
            random: random.fork(),
        }
    }

    /// Gives every shard a turn.
    pub fn start(&mut self, now_us: u64, agenda: &mut Agenda) {
        for (shard, schedule) in self.schedules.iter_mut().enumerate() {
            schedule.wake(shard, now_us + self.random.u64(..WAKE_JITTER_US), agenda);
        }
    }

    pub fn shards(&self) -> usize {
        self.workers.len()
    }

    pub fn total(&self, counter: Counter) -> u64 {
        self.workers.iter().map(|worker| worker.monitor.get(counter)).sum()
    }

    /// A map's width and height in units.
    pub fn extent(&self, map: MapId) -> [i32; 2] {
        self.game.level(map).outline().extent()
    }

    /// The shard whose region holds a place on a seamless map, and that region, as the first shard
    /// has them.
    pub fn owner(&self, map: MapId, place: [i32; 2]) -> Option<(usize, Region)> {
        let layout = self.workers[0].layout(map)?;
        (0..self.shards()).map(|shard| (shard, layout.region(shard as u8))).find(|(_, region)| {
            (0..2).all(|axis| (region.min[axis]..region.max[axis]).contains(&place[axis]))
        })
    }

    /// The axis that the nearest border cuts, and where.
    pub fn nearest_border(&self, map: MapId, place: [i32; 2]) -> Option<(usize, i32)> {
        let (_, region) = self.owner(map, place)?;
        let edges = (0..2).flat_map(|axis| [(axis, region.min[axis]), (axis, region.max[axis])]);
        edges
            .filter(|&(axis, line)| 0 < line && line < self.extent(map)[axis])
            .min_by_key(|&(axis, line)| line.abs_diff(place[axis]))
    }

    pub fn mint(
        &self,
        now_us: u64,
        player: u64,
        start: Option<[i32; 2]>,
        lease: Option<u64>,
        entropy: [u8; 56],
    ) -> ConnectToken {
        let shard = home_shard(player, self.shards());
        let claims = Claims::new(player, self.gate.run, shard, unix_s(now_us) + 60, start, lease);
        self.gate.key.mint("server:1", &claims, entropy)
    }

    /// Puts a datagram into the socket that its route names, unless that is full.
    pub fn deliver(&mut self, now_us: u64, from: SocketAddr, bytes: Vec<u8>, agenda: &mut Agenda) {
        let route = bytes.get(Header::ROUTE_OFFSET).map_or(0, |&route| usize::from(route));
        let shard = route % self.shards();
        let socket = &mut self.workers[shard].socket;
        if socket.len() == self.socket_datagrams {
            self.overflows += 1;
            self.troubled_us = self.troubled_us.max(Some(now_us));
            return;
        }
        socket.push_back((from, bytes));
        if socket.len() == 1 {
            self.schedules[shard].wake(shard, now_us + self.random.u64(..NAP_US), agenda);
        }
    }

    pub fn turn(
        &mut self,
        now_us: u64,
        shard: usize,
        out: &mut SendBatch,
        notes: &mut Vec<Note>,
        agenda: &mut Agenda,
    ) -> Progress {
        let (worker, schedule) = (&mut self.workers[shard], &mut self.schedules[shard]);
        if !schedule.begin_turn(shard, now_us, agenda) {
            return Progress::Other;
        }
        let (tick_us, had_mail) = (worker.next_tick_us(), !worker.socket.is_empty());
        if tick_us > 0 && now_us > tick_us + LATE_US {
            self.troubled_us = self.troubled_us.max(Some(now_us));
        }
        let (progress, cost_us) = worker.turn(now_us, out);
        notes.append(&mut self.rules.journal().notes);
        let crowded_out = worker.monitor.dropped(DropReason::NoRoom);
        if std::mem::replace(&mut self.crowded_out[shard], crowded_out) != crowded_out
            || worker.monitor.get(Counter::Shedding) > 0
        {
            self.troubled_us = self.troubled_us.max(Some(now_us));
        }
        if progress == Progress::Ticked && worker.awaits_loader() {
            agenda.add(now_us + self.random.u64(..LOAD_US), Happening::Load { periodic: false });
        }

        schedule.busy_until_us = now_us + cost_us;
        let due_us = worker.due_us() + self.random.u64(..WAKE_JITTER_US);
        // Datagrams that are to be forwarded may have to wait for one more turn.
        let nap_end_us = if had_mail { now_us + NAP_US } else { u64::MAX };
        schedule.wake(shard, due_us.min(nap_end_us), agenda);
        progress
    }

    pub fn load(&mut self, now_us: u64, periodic: bool, agenda: &mut Agenda) {
        while now_us >= self.loader_stalled_until_us && self.loader.work(now_us) {}
        if periodic {
            agenda.add(now_us + 1_000_000, Happening::Load { periodic });
        }
    }

    pub fn stall(&mut self, shard: usize, time: Range<u64>) {
        let until_us = &mut self.schedules[shard].stalled_until_us;
        *until_us = time.end.max(*until_us);
        self.troubled_us = self.troubled_us.max(Some(time.end));
        self.stalls.push(time);
    }

    pub fn end_stalls(&mut self, now_us: u64, agenda: &mut Agenda) {
        self.schedules.iter_mut().for_each(|schedule| schedule.stalled_until_us = 0);
        self.workers.iter_mut().for_each(|worker| worker.burden_us = 0);
        self.loader_stalled_until_us = 0;
        self.stalls.iter_mut().for_each(|stall| stall.end = stall.end.min(now_us));
        self.troubled_us = self.troubled_us.min(Some(now_us));
        self.start(now_us, agenda);
    }

    /// Has the entity's owner make an edit before its next tick. Returns `None` if it has none.
    pub fn edit(&mut self, id: EntityId, edit: Edit) -> Option<()> {
        let owner = self.workers.iter_mut().find(|worker| worker.ids().contains(&id))?;
        owner.edits.push((id, edit));
        Some(())
    }

    /// Has all shards change to an edition at one tick.
    pub fn reload(&mut self, now_us: u64, edition: usize) {
        self.realm.follow(Arc::clone(&self.rulebooks[edition]));
        let tick = now_us * u64::from(self.game.tuning().tick_hz) / 1_000_000 + RELOAD_TICKS;
        for worker in &self.workers {
            worker.monitor.reload(tick, Arc::clone(&self.rulebooks[edition]));
        }
    }

    pub fn set_creatures_resting(&self, resting: bool) {
        self.workers.iter().for_each(|worker| worker.monitor.set_creatures_resting(resting));
    }

    pub fn report(&self, coverage: &mut Counts) {
        for (metric, count) in self.game.modules().iter().flat_map(|it| it.report().metrics) {
            if !metric.is_gauge && !["hires", "dismissals"].contains(&metric.name) {
                coverage.add(metric.name, count);
            }
        }
        coverage.add("socket_overflows", self.overflows);
        coverage.add("commits_looked_up", self.realm.stats().found_committed);
        coverage.add("border_moves", self.workers[0].monitor.get(Counter::BorderMoves));
        coverage.add("ring_overflows", self.crowded_out.iter().sum());
        for counter in [
            Counter::Forwarded,
            Counter::ShedTicks,
            Counter::SkippedTicks,
            Counter::UpdatesDeferred,
            Counter::Journeys,
            Counter::JourneysRefused,
            Counter::ActionsApplied,
            Counter::ActionsMissed,
            Counter::Resumes,
        ] {
            coverage.add(counter.name(), self.total(counter));
        }
    }
}
