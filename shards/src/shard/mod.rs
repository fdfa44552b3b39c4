//! A shard: one core's share of the game, as a state machine. Time and datagrams go in, and
//! datagrams come out. This file is the tick; each of its phases has a file of its own.

mod characters;
mod chat;
mod content;
mod departures;
mod endings;
mod errands;
mod ghosts;
mod handoff;
mod ingress;
mod inspect;
mod journeys;
mod lifecycle;
mod modules;
mod nodes;
mod parcels;
mod report;
mod requests;
mod restart;
mod rings;
mod saves;
mod sleep;
mod steering;
mod streaming;
mod telemetry;
mod transmit;
mod worlds;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;
use throng_codec::EntityId;
use throng_core::{
    Controls, Game, Ids, Instance, Locale, MapId, Marshal, Navigator, Rulebook, Tally, hosting,
};
use throng_netio::{Gate, Host};

use self::journeys::Journeys;
use self::nodes::Tenures;
use self::transmit::Round;
use crate::checkpoint::Heritage;
use crate::counters::Counts;
use crate::directory::Directory;
use crate::lanes::{Parcel, Peers, STEWARD};
use crate::limits::{ACTIONS_UNDER_WAY, HANDOFFS_PER_TICK, MAX_LAG_US, RESERVED_PLAYERS};
use crate::link::Courier;
use crate::loader::Supply;
use crate::overload::{Governor, Shed};
use crate::players::{Players, Roster};
use crate::replication::{Interest, Replicator};
use crate::steward::Steward;
use crate::zone::{Frontier, Zone, Zones};
use crate::{Census, Checkpoint, Counter, Layout, Monitor, Phase, Settings, Steering};

/// One region of each seamless map and some whole instances, with their entities and connections.
///
/// Pass it datagrams with [`receive`](Self::receive), and call [`post_forwards`](Self::post_forwards)
/// after each run of them. From [`next_tick_us`](Self::next_tick_us)
/// on, call [`tick`](Self::tick) once and then [`transmit`](Self::transmit) until it is done, and
/// [`charge`](Self::charge) it with what all that has cost.
/// Times are microseconds on a clock that all shards share.
pub struct Shard {
    index: u8,
    settings: Settings,
    game: Arc<Game>,
    rulebook: Arc<Rulebook>,
    /// The next one, and the tick from which it holds.
    reload: Option<(u64, Arc<Rulebook>)>,
    controls: Arc<Controls>,
    /// Likewise.
    steering: Option<(u64, Steering)>,
    navigator: Navigator,
    modules: hosting::Host,
    ids: Ids,
    zones: Zones,
    directory: Directory,
    players: Players,
    roster: Roster,
    gate: Gate,
    host: Host,
    replicator: Replicator,
    round: Round,
    peers: Peers,
    supply: Supply,
    courier: Courier,
    journeys: Journeys,
    /// The parcels that have arrived for this tick.
    parcels: Vec<Parcel>,
    /// The players who have asked what another is called, each with that other.
    name_requests: Vec<(EntityId, EntityId)>,
    /// How many more parcels this shard may have under way.
    action_room: usize,
    /// How many more entities it may hand off in this tick.
    handoff_room: usize,
    governor: Governor,
    steward: Option<Box<Steward>>,
    /// Only that of its home shard has anything to do.
    marshal: Marshal,
    tenures: Tenures,
    counts: Counts,
    /// Since the last reading.
    tallies: FxHashMap<(MapId, Locale), Tally>,
    /// When the last phase of the tick has ended.
    lap_ns: u64,
    heritage: Heritage,
    /// The characters that have left since it was told to stop.
    legacy: Checkpoint,
    monitor: Arc<Monitor>,
    census: Option<Census>,
    tick: u64,
    /// The tick that the clock showed when the last one ran. It is ahead while the shard is late.
    clock_tick: Option<u64>,
    forwards_due_us: u64,
    /// Until then the steward is short of room for instances.
    crowded_until_tick: u64,
    /// Once it has been told to stop, the tick that it runs until.
    stop_tick: Option<u64>,
    /// The shards that have said that they hand nothing more over.
    stopping_shards: u8,
}

impl Shard {
    pub(crate) fn new(
        index: u8,
        game: Arc<Game>,
        settings: Settings,
        layouts: &[(MapId, Layout)],
        gate: Gate,
        mut peers: Peers,
        supply: Supply,
    ) -> Self {
        let ids = Ids::new(index);
        let regions = layouts.iter().map(|(map, layout)| {
            let frontier = Frontier::new(index, layout.clone(), settings.shards, settings.view_m);
            for (neighbour, _) in frontier.onlookers(frontier.home()) {
                peers[neighbour].sure.outlet.prime();
                peers[neighbour].forwards.outlet.prime();
            }
            Zone::new(&game, Instance::shared(*map), &ids, Some(frontier))
        });
        let lobby = Zone::new(&game, Instance::new(MapId::START, u64::MAX), &ids, None);
        let reserved = RESERVED_PLAYERS.min(settings.max_players as usize);
        let roster = Roster::new(index, &settings);
        let locales = game.levels().len() + game.rulebook().rules().zones.entries().len();
        Self {
            index,
            settings,
            zones: Zones::new(lobby, regions),
            directory: Directory::new(index),
            players: Players::new(roster.id_limit(), reserved),
            roster,
            gate,
            host: Host::new(settings.connections),
            replicator: Replicator::new(Interest::new(&settings)),
            round: Round::new(&game, reserved),
            peers,
            supply,
            courier: Courier::new(),
            journeys: Journeys::default(),
            parcels: Vec::with_capacity(HANDOFFS_PER_TICK),
            name_requests: Vec::new(),
            action_room: ACTIONS_UNDER_WAY,
            handoff_room: 0,
            governor: Governor::default(),
            steward: (index == STEWARD).then(|| Steward::new(&game, &settings).into()),
            marshal: Marshal::new(game.tuning()),
            tenures: Tenures::default(),
            rulebook: Arc::clone(game.rulebook()),
            reload: None,
            controls: Arc::default(),
            steering: None,
            navigator: Navigator::default(),
            modules: hosting::Host::new(&game, index, settings.shards as u8),
            counts: Counts::new(),
            tallies: FxHashMap::with_capacity_and_hasher(locales, Default::default()),
            lap_ns: 0,
            heritage: Heritage::default(),
            legacy: Checkpoint::default(),
            monitor: Arc::new(Monitor::new(locales, settings.shards)),
            census: None,
            tick: 0,
            clock_tick: None,
            forwards_due_us: 0,
            crowded_until_tick: 0,
            stop_tick: None,
            stopping_shards: 0,
            ids,
            game,
        }
    }

    /// Runs one tick. `unix_s` is the wall clock, by which tokens expire.
    pub fn tick(&mut self, now_us: u64, unix_s: u64) {
        let busy = self.governor.observe(now_us, self.lag_us(now_us));
        let clock_tick = self.advance_clock(now_us);
        self.lap(None);
        self.begin_tick(unix_s);
        self.follow_reload();
        self.follow_modules();
        self.read_rings(now_us);
        self.take_deliveries();
        self.take_orders();
        self.take_chat();
        self.close_unwanted();
        self.keep_to_tenures(now_us);
        self.open_parcels();
        self.lap(Some(Phase::Messages));
        self.stream_sectors();
        self.lap(Some(Phase::Streaming));
        self.apply_inputs(clock_tick);
        self.lap(Some(Phase::Inputs));
        self.step_worlds();
        self.run_marshal();
        self.lap(Some(Phase::Worlds));
        self.save_due();
        self.lap(Some(Phase::Saves));
        self.advance_journeys(now_us);
        self.lap(Some(Phase::Borders));
        self.take_census();
        self.publish_scenes();
        self.lap(Some(Phase::Scenes));
        self.mirror_to_neighbours();
        self.hand_off(now_us);
        self.close_idle_instance();
        self.govern(busy);
        self.post_to_rings();
        self.lap(Some(Phase::Borders));
        self.plan_round(now_us);
    }

    /// Adds CPU time that the shard has used. Borders, the placing of instances and recovery from
    /// overload follow it.
    pub fn charge(&mut self, cost_us: u64) {
        self.governor.charge(cost_us);
        self.counts[Counter::CostUs] += cost_us;
    }

    /// When the next tick is due.
    pub fn next_tick_us(&self) -> u64 {
        let next_tick = self.clock_tick.map_or(0, |_| self.tick + 1);
        (next_tick * 1_000_000).div_ceil(self.tick_hz())
    }

    /// Whether it waits for the [`Loader`](crate::Loader).
    pub fn awaits_loader(&self) -> bool {
        self.supply.outstanding != [0; 2]
    }

    /// Lets other threads watch and steer it.
    pub fn monitor(&self) -> Arc<Monitor> {
        Arc::clone(&self.monitor)
    }

    pub(crate) fn courier(&self) -> &Courier {
        &self.courier
    }

    pub(crate) fn player_count(&self) -> usize {
        self.players.len()
    }

    pub(crate) fn count(&mut self, counter: Counter, amount: usize) {
        self.counts[counter] += amount as u64;
    }

    fn tick_hz(&self) -> u64 {
        self.game.tuning().tick_hz.into()
    }

    fn lag_us(&self, now_us: u64) -> u64 {
        self.clock_tick.map_or(0, |_| now_us.saturating_sub(self.next_tick_us()))
    }

    /// A late shard runs the ticks that it missed back to back, unless there are too many.
    /// Returns the tick that the clock shows.
    fn advance_clock(&mut self, now_us: u64) -> u64 {
        let clock_tick = now_us * self.tick_hz() / 1_000_000;
        let previous = self.clock_tick.replace(clock_tick);
        self.tick = previous.map_or(clock_tick, |_| self.tick + 1);
        let missed = clock_tick.saturating_sub(self.tick);
        if missed > MAX_LAG_US * self.tick_hz() / 1_000_000 {
            self.counts[Counter::SkippedTicks] += missed;
            self.counts[Counter::ShedTicks] += missed;
            self.tick = clock_tick;
        }
        clock_tick
    }

    fn begin_tick(&mut self, unix_s: u64) {
        self.counts[Counter::ShedTicks] += u64::from(self.governor.shed != Shed::Nothing);
        self.gate.set_unix_time(unix_s);
        self.navigator.begin_tick();
        if self.stop_tick.is_none() && self.monitor.stopping.load(Relaxed) {
            self.begin_stop();
        }
        self.handoff_room = if self.stop_tick.is_some() { 0 } else { HANDOFFS_PER_TICK };
        (0..self.zones.awake().len()).for_each(|index| self.wake(self.zones.awake()[index]));
    }
}
