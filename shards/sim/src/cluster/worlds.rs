//! The world nodes.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use fastrand::Rng;
use throng_codec::Header;
use throng_content::Content;
use throng_core::{Audience, Component, Game, Tuning};
use throng_netio::{GateSettings, SendBatch, TokenKey};
use throng_realm::cluster::{Condition, Entrance, Profile, Standing, Uplinks};
use throng_shards::{Counter, Loader, RealmLink, Settings, Shard};

use super::bus::{Machine, SEGMENT_BYTES};
use super::{Cluster, LEASE_US, TICK_HZ, unix_s};
use crate::server::modules;

/// A drain gives up copies for this long before it ends.
const EVACUATION_US: u64 = 3_000_000;

pub(super) struct World {
    /// No datagram is ever sent there; it is one of those reserved for documentation.
    pub address: SocketAddr,
    pub machine: Machine,
    pub node: Option<Node>,
    realms: Vec<u8>,
    maps: Vec<String>,
}

pub(super) struct Node {
    pub run: u64,
    pub shards: Vec<Shard>,
    pub uplinks: Uplinks,
    /// It is saved, and counts the ticks that a character has been in any world.
    pub age: Component<u64>,
    pub socket: Vec<(SocketAddr, Vec<u8>)>,
    /// When its drain ends.
    pub drain_us: Option<u64>,
    /// Its shards' clock was at zero then.
    pub started_us: u64,
    loader: Loader,
    link: RealmLink,
    /// How it stood when its shards had stopped, and when that was.
    last_standings: Option<(Vec<Standing>, u64)>,
}

impl World {
    pub fn new(index: usize, realms: &[u8], content: &Content, random: &mut Rng) -> Self {
        let mut realms = realms.to_vec();
        random.shuffle(&mut realms);
        let maps = content.maps.iter().filter(|_| random.u8(..3) == 0).map(|it| it.name().into());
        let address = (Ipv4Addr::new(192, 0, 2, index as u8 + 1), 1).into();
        Self { address, machine: Machine::default(), node: None, realms, maps: maps.collect() }
    }

    fn start(&self, now_us: u64, content: &Content, random: &mut Rng) -> Node {
        let (mut tuning, mut settings, run) =
            (Tuning::default(), Settings::default(), random.u64(1..));
        (tuning.tick_hz, tuning.epoch_s, tuning.node) = (TICK_HZ, unix_s(now_us), Some(run));
        (settings.shards, settings.snapshot_hz, settings.view_m) = (random.usize(1..=3), 10, 20.0);
        (settings.max_players, settings.max_queued, settings.resume_s) = (32, 32, 4);
        let mut game = Game::with_content(content.clone(), tuning).expect("the tuning is allowed");
        modules::install(&mut game, [false; 2]);
        let age = game.components.register("age", Audience::Server).expect("the component fits");
        game.keep(age, 1, |_| 0);
        game.add_system(move |world| {
            world.entities.column_mut(age).iter_mut().for_each(|it| *it += 1)
        });
        let (key, token_run) =
            (std::array::from_fn(|_| random.u8(..)), random.u128(..).to_le_bytes());
        let gate = GateSettings::new(TokenKey::new(key), token_run);
        let entropy = || std::array::from_fn(|_| random.u8(..));
        let (shards, loader) = throng_shards::build(Arc::new(game), settings, &gate, entropy)
            .expect("the settings work");
        let name = self.address.to_string();
        let entrance = Entrance {
            run: token_run,
            shards: shards.len() as u8,
            addresses: vec![name.clone()],
            key,
        };
        let profile = Profile {
            name,
            realms: self.realms.clone(),
            maps: self.maps.clone(),
            lease_us: LEASE_US,
            entrance,
        };
        let (uplinks, link) = (Uplinks::new(run, profile), RealmLink::new(&shards));
        let (socket, drain_us, last_standings) = Default::default();
        Node {
            run,
            shards,
            uplinks,
            age,
            socket,
            drain_us,
            started_us: now_us,
            loader,
            link,
            last_standings,
        }
    }
}

impl Node {
    fn handoffs(&self) -> u64 {
        self.shards.iter().map(|it| it.monitor().get(Counter::Handoffs)).sum()
    }

    fn run_shards(&mut self, now_us: u64, out: &mut SendBatch) {
        let (own_us, count) = (now_us - self.started_us, self.shards.len());
        for (from, mut datagram) in self.socket.drain(..) {
            let shard = &mut self.shards[usize::from(datagram[Header::ROUTE_OFFSET]) % count];
            shard.receive(own_us, from.into(), &mut datagram, out);
        }
        for shard in self.shards.iter_mut().filter(|it| !it.has_stopped()) {
            shard.post_forwards(own_us);
            if own_us >= shard.next_tick_us() {
                shard.tick(own_us, unix_s(now_us));
                while shard.transmit(own_us, out, usize::MAX) {}
            }
        }
        while self.loader.work(own_us) {}
        self.link.receive(|batch| self.uplinks.hear(own_us, batch));
    }

    fn drain(&mut self, now_us: u64) {
        let Some(end_us) = self.drain_us else { return };
        let (is_evacuating, is_stopping) = (now_us + EVACUATION_US >= end_us, now_us >= end_us);
        self.uplinks.report(Condition { load: 0, is_draining: true, is_evacuating, is_stopping });
        self.shards.iter().filter(|_| is_stopping).for_each(|shard| shard.monitor().stop());
        if self.shards.iter().all(Shard::has_stopped) {
            self.last_standings
                .get_or_insert((self.uplinks.standings(now_us - self.started_us), now_us));
            self.uplinks.leave();
        }
    }
}

impl Cluster {
    pub(super) fn run_worlds(&mut self) {
        let Self { now_us, worlds, realms, bus, random, players, content, checks, trace, report } =
            self;
        let (now_us, mut out) = (*now_us, SendBatch::default());
        for world in
            worlds.iter_mut().filter(|it| now_us >= it.machine.dead_us.max(it.machine.paused_us))
        {
            if world.node.is_none() {
                world.node = Some(world.start(now_us, content, random));
            }
            let (node, machine) = (world.node.as_mut().expect("it has started"), world.machine);
            let own_us = now_us - node.started_us;
            let handoffs = node.handoffs();
            node.run_shards(now_us, &mut out);
            report.handoffs += node.handoffs() - handoffs;
            for datagram in out.datagrams().iter().filter(|_| now_us >= machine.without_players_us)
            {
                trace.bytes(datagram.bytes());
                players.iter_mut().for_each(|it| it.deliver(world.address, datagram));
            }
            out.clear();
            node.drain(now_us);
            for realm in realms.iter_mut().filter(|_| bus.reaches(&machine, now_us)) {
                let number = realm.number;
                realm.heard(now_us).into_iter().for_each(|it| node.uplinks.follow(number, it.run));
            }
            bus.receive(now_us, node.run, &machine)
                .into_iter()
                .for_each(|it| node.uplinks.receive(own_us, it));
            bus.send(now_us, &machine, node.uplinks.poll(own_us, SEGMENT_BYTES), random);
            node.link.send(node.uplinks.take_orders());
            report.shards = report.shards.max(node.shards.len());
            if let Some((standings, stopped_us)) =
                node.last_standings.take_if(|_| node.uplinks.awaited(own_us).is_empty())
            {
                // A lease that still held has not been taken from it, but given up.
                let given_up = standings.iter().filter(|it| now_us < stopped_us + it.remaining_us);
                checks.given_up.extend(given_up.map(|it| (it.realm, it.epoch)));
                report.coverage.add("drains_ended", 1);
                world.node = None;
            }
        }
    }
}
