//! A shard: one region of the world, as a state machine. Time and datagrams go in, and datagrams
//! come out. This file is the tick; each of its phases has a file of its own.

mod borders;
mod ingress;
mod lifecycle;
mod requests;
mod transmit;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use throng_codec::quantise::units;
use throng_core::{Game, World};
use throng_netio::{Gate, Host};

use self::borders::Peer;
use self::transmit::Round;
use crate::lanes::Lanes;
use crate::limits::{GHOST_MARGIN_M, MAX_LAG_US, RESERVED_PLAYERS};
use crate::monitor::Counts;
use crate::players::{Players, Roster, max_credit};
use crate::prefetch::prefetch;
use crate::replication::{Interest, Replicator, Scene};
use crate::{Census, Counter, Layout, Monitor, Settings, Sighting};

/// One region of the world with its entities and their connections.
///
/// Pass it datagrams with [`receive`](Self::receive), and call [`post_forwards`](Self::post_forwards)
/// after each run of them. From [`next_tick_us`](Self::next_tick_us)
/// on, call [`tick`](Self::tick) once and then [`transmit`](Self::transmit) until it is done.
/// Times are microseconds on a clock that all shards share.
pub struct Shard {
    index: u8,
    settings: Settings,
    layout: Layout,
    world: World,
    players: Players,
    roster: Roster,
    gate: Gate,
    host: Host,
    scene: Scene,
    replicator: Replicator,
    peers: Vec<Peer>,
    counts: Counts,
    monitor: Arc<Monitor>,
    census: Option<Census>,
    /// The tick that the clock showed when the last one ran. It is ahead while the shard is late.
    clock_tick: Option<u64>,

    forwards_due_us: u64,
    round: Round,
    /// The ticks since the shard was told to stop.
    stopping_ticks: Option<u32>,
}

impl Shard {
    pub(crate) fn new(
        index: u8,
        game: Arc<Game>,
        settings: Settings,
        layout: Layout,
        gate: Gate,
        lanes: Vec<Lanes>,
    ) -> Self {
        let (regions, sight_units) = (layout.regions(), units(settings.view_m + GHOST_MARGIN_M));
        let own = regions[usize::from(index)];
        let peers = (0..).zip(regions).zip(lanes).map(|((other, region), lanes)| {
            let sight = region.grown(sight_units);
            Peer::new(lanes, (other != index && sight.overlaps(&own)).then_some(sight))
        });
        let reserved = RESERVED_PLAYERS.min(settings.max_players as usize);
        let roster = Roster::new(index, settings.shards, settings.max_players);
        Self {
            index,
            settings,
            peers: peers.collect(),
            layout,
            scene: Scene::new(&game, own.grown(sight_units)),
            world: World::new(game, index),
            players: Players::new(roster.id_limit(), reserved),
            round: Round::with_capacity(reserved),
            roster,
            gate,
            host: Host::new(settings.connections),
            replicator: Replicator::new(Interest::new(&settings)),
            counts: Counts::new(),
            monitor: Arc::new(Monitor::new()),
            census: None,
            clock_tick: None,

            forwards_due_us: 0,

            stopping_ticks: None,
        }
    }

    /// Runs one tick. `unix_s` is the wall clock, by which tokens expire.
    pub fn tick(&mut self, now_us: u64, unix_s: u64) {
        let earned_ticks = self.advance_clock(now_us, unix_s);
        self.read_rings(now_us);
        self.close_unwanted();
        self.apply_inputs(earned_ticks);
        self.world.step(self.world.tick);
        self.deliver_mail();
        self.forget_despawned();
        self.take_census();
        self.scene.publish(&self.world.entities);
        self.mirror_to_neighbours();
        self.hand_off(now_us);
        self.post_to_rings();
        self.plan_round(now_us);
    }

    /// When the next tick is due.
    pub fn next_tick_us(&self) -> u64 {
        let next_tick = self.clock_tick.map_or(0, |_| self.world.tick + 1);
        (next_tick * 1_000_000).div_ceil(self.tick_hz())
    }

    /// Whether it was told to stop and has closed every connection.
    pub fn has_stopped(&self) -> bool {
        // A few ticks let players who were between two shards arrive, and be told too.
        self.stopping_ticks.is_some_and(|ticks| ticks >= 4) && self.players.len() == 0
    }

    /// Lets other threads watch and steer it.
    pub fn monitor(&self) -> Arc<Monitor> {
        Arc::clone(&self.monitor)
    }

    /// The entities that it owns.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The entities that it owns. Change them only after `transmit` is done and before `tick`.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    pub(crate) fn player_count(&self) -> usize {
        self.players.len()
    }

    pub(crate) fn count(&mut self, counter: Counter, amount: usize) {
        self.counts[counter] += amount as u64;
    }

    fn tick_hz(&self) -> u64 {
        self.world.game.tuning().tick_hz.into()
    }

    /// A late shard runs the ticks that it missed back to back, unless there are too many.
    /// Returns the ticks by which the clock has moved on.
    fn advance_clock(&mut self, now_us: u64, unix_s: u64) -> u64 {
        let clock_tick = now_us * self.tick_hz() / 1_000_000;
        let previous = self.clock_tick.replace(clock_tick);
        let mut tick = previous.map_or(clock_tick, |_| self.world.tick + 1);
        if clock_tick.saturating_sub(tick) > MAX_LAG_US * self.tick_hz() / 1_000_000 {
            self.counts[Counter::ShedTicks] += clock_tick - tick;
            tick = clock_tick;
        }
        self.world.tick = tick;
        self.scene.begin_tick(tick);
        self.gate.set_unix_time(unix_s);

        self.world.creatures_resting = self.monitor.creatures_resting.load(Relaxed);
        if self.monitor.stopping.load(Relaxed) {
            *self.stopping_ticks.get_or_insert(0) += 1;
        }
        previous.map_or(1, |previous| clock_tick - previous)
    }

    fn apply_inputs(&mut self, earned_ticks: u64) {
        let (earned, max_credit) =
            (earned_ticks.min(u8::MAX.into()) as u8, max_credit(self.tick_hz() as u16));
        let (mut applied, mut dropped) = (0, 0);
        for (player, &handle) in self.players.handles.iter().enumerate() {
            // The queues lie too far apart for the CPU to see the pattern.
            self.players.inputs.get(player + 8).into_iter().for_each(|ahead| prefetch(ahead, 0..1));
            let Some(row) = self.world.entities.row(handle) else { continue };
            let turn = self.players.inputs[player].turn(earned, max_credit);
            if let Some(extra) = &turn.extra {
                self.world.catch_up(row, extra);
            }
            let idle = turn.idle.then(|| self.world.entities.inputs()[row].released());
            self.world.entities.steer(row, turn.input.or(idle));
            applied += u64::from(turn.extra.is_some()) + u64::from(turn.input.is_some());
            dropped += u64::from(turn.dropped);
        }
        self.counts[Counter::InputsApplied] += applied;
        self.counts[Counter::InputsDropped] += dropped;
    }

    fn take_census(&mut self) {
        self.census = self.monitor.census_wanted.pop().or(self.census.take());
        let Some(mut census) = self.census.take_if(|census| census.tick <= self.world.tick) else {
            return;
        };
        let entities = &self.world.entities;
        let sighting = |(row, &id)| Sighting {
            id,
            body: entities.motion().body(row),
            yaw: entities.inputs()[row].yaw,
        };
        census.tick = self.world.tick;
        census.entities.extend(entities.ids().iter().enumerate().map(sighting));
        self.monitor.census_taken.force_push(census);
    }

    fn publish_counts(&mut self) {
        let entities = self.world.entities.len();
        self.counts[Counter::Tick] = self.world.tick;
        self.counts[Counter::Players] = self.players.len() as u64;
        self.counts[Counter::Entities] = entities as u64;
        self.counts[Counter::Ghosts] = self.scene.len().saturating_sub(entities) as u64;
        self.monitor.publish(&self.counts);
    }
}
