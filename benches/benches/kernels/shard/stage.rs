//! One shard and its players, in memory and in virtual time.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use fastrand::Rng;
use throng_benches::{UNIX_S, client_ip, gate_settings};
use throng_netio::udp::{BATCH_DATAGRAMS, Incoming};
use throng_netio::{Host, SendBatch};
use throng_shards::{Counter, Loader, Settings, Shard};

use super::player::Player;
use crate::{SEED, game};

/// With the default rates, 60 and 20 Hz.
pub const TICKS_PER_SNAPSHOT: u64 = 3;

/// Enough for all to join, a few in each tick, and for their views to fill.
const SETTLING_TICKS: u64 = 180;

pub struct Stage {
    shard: Shard,
    loader: Loader,
    players: Vec<Player>,
    players_host: Host,
    random: Rng,
    /// Each with its sender's path.
    to_shard: SendBatch,
    to_players: SendBatch,
    /// Those of receiving, ticking and transmitting.
    times: [Duration; 3],
}

impl Stage {
    /// A shard in its steady state.
    pub fn new(side_m: u32, players: u16, creatures: u16) -> Self {
        let (game, settings) = (game(side_m, creatures.into()), Settings::default());
        let built = throng_shards::build(game.into(), settings, &gate_settings(), || [1; 32]);
        let (mut shards, loader) = built.expect("the default settings work");
        let mut stage = Self {
            shard: shards.remove(0),
            loader,
            players: (0..players).map(Player::new).collect(),
            players_host: Host::new(settings.connections),
            random: Rng::with_seed(SEED),
            to_shard: SendBatch::default(),
            to_players: SendBatch::default(),
            times: Default::default(),
        };
        stage.run(SETTLING_TICKS);
        stage.assert_steady();
        stage
    }

    pub fn run(&mut self, ticks: u64) -> [Duration; 3] {
        for _ in 0..ticks {
            let now_us = self.shard.next_tick_us();
            while self.loader.work(now_us) {}
            self.send_inputs(now_us);
            self.timed_tick(now_us);
            while self.timed_transmit(now_us) {
                self.deliver(now_us);
            }
            self.deliver(now_us);
        }
        std::mem::take(&mut self.times)
    }

    /// The throughputs assume that every player walks, and gets one snapshot in a round.
    fn assert_steady(&mut self) {
        let monitor = self.shard.monitor();
        let counts = || [Counter::Snapshots, Counter::InputsApplied].map(|it| monitor.get(it));
        let ([snapshots, inputs], players) = (counts(), self.players.len() as u64);
        self.run(TICKS_PER_SNAPSHOT);
        assert_eq!(counts(), [snapshots + players, inputs + players * TICKS_PER_SNAPSHOT]);
    }

    fn send_inputs(&mut self, now_us: u64) {
        let mut sent = SendBatch::default();
        for number in 0..self.players.len() as u16 {
            let player = &mut self.players[usize::from(number)];
            player.send(now_us, &mut self.players_host, &mut self.random, &mut sent);
            // The port says whose an answer is.
            let path = SocketAddr::from((client_ip(number), number)).into();
            sent.datagrams().iter().for_each(|it| self.to_shard.push(path, it.bytes()));
            sent.clear();
            if self.to_shard.len() == BATCH_DATAGRAMS {
                self.timed_receive(now_us);
            }
        }
        self.timed_receive(now_us);
    }

    fn deliver(&mut self, now_us: u64) {
        for datagram in self.to_players.datagrams_mut() {
            let player = &mut self.players[usize::from(datagram.path().remote.port())];
            player.receive(now_us, &mut self.players_host, datagram.bytes_mut());
        }
        self.to_players.clear();
    }

    // `perf/compare.sh` finds these three by their names.

    #[inline(never)]
    fn timed_receive(&mut self, now_us: u64) {
        let datagrams = self.to_shard.datagrams_mut().iter_mut();
        let mut batch =
            Vec::from_iter(datagrams.map(|it| Incoming { path: it.path(), bytes: it.bytes_mut() }));
        timed(&mut self.times[0], || {
            self.shard.receive_batch(now_us, &mut batch, &mut self.to_players)
        });
        self.to_shard.clear();
    }

    #[inline(never)]
    fn timed_tick(&mut self, now_us: u64) {
        timed(&mut self.times[1], || self.shard.tick(now_us, UNIX_S));
    }

    #[inline(never)]
    fn timed_transmit(&mut self, now_us: u64) -> bool {
        timed(&mut self.times[2], || {
            self.shard.transmit(now_us, &mut self.to_players, BATCH_DATAGRAMS)
        })
    }
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    *total += start.elapsed();
    result
}
