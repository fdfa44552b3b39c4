//! One shard and its players, in memory and in virtual time.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use fastrand::Rng;
use throng_benches::{UNIX_S, client_ip, gate_settings};
use throng_netio::udp::BATCH_DATAGRAMS;
use throng_netio::{Host, SendBatch};
use throng_shards::{Counter, Loader, Settings, Shard};

use super::player::Player;
use crate::{SEED, game};

// A quarter of the `world` scenario, at the same density.
pub const PLAYERS: u16 = 625;
pub const CREATURES: u16 = 625;
const SIDE_M: u32 = 512;

/// With the default rates, 60 and 20 Hz.
pub const TICKS_PER_SNAPSHOT: u64 = 3;

/// Enough for all to join, a few in each tick, and for their views to fill.
const SETTLING_TICKS: u64 = 300;

/// The time spent in each half of the shard's ticks.
#[derive(Default)]
pub struct Times {
    pub tick: Duration,
    pub transmit: Duration,
}

pub struct Stage {
    shard: Shard,
    loader: Loader,
    players: Vec<Player>,
    players_host: Host,
    random: Rng,
    to_shard: SendBatch,
    to_players: SendBatch,
}

impl Stage {
    /// A shard in its steady state.
    pub fn new() -> Self {
        let (game, settings) = (game(SIDE_M, CREATURES.into()), Settings::default());
        let built = throng_shards::build(game.into(), settings, &gate_settings(), || [1; 32]);
        let (mut shards, loader) = built.expect("the default settings work");
        let mut stage = Self {
            shard: shards.remove(0),
            loader,
            players: (0..PLAYERS).map(Player::new).collect(),
            players_host: Host::new(settings.connections),
            random: Rng::with_seed(SEED),
            to_shard: SendBatch::default(),
            to_players: SendBatch::default(),
        };
        stage.run(SETTLING_TICKS);
        stage.assert_steady();
        stage
    }

    pub fn run(&mut self, ticks: u64) -> Times {
        let mut times = Times::default();
        for _ in 0..ticks {
            let now_us = self.shard.next_tick_us();
            while self.loader.work(now_us) {}
            self.send_inputs(now_us);
            timed(&mut times.tick, || self.shard.tick(now_us, UNIX_S));
            let mut more = true;
            while more {
                let transmit =
                    || self.shard.transmit(now_us, &mut self.to_players, BATCH_DATAGRAMS);
                more = timed(&mut times.transmit, transmit);
                self.deliver(now_us);
            }
        }
        times
    }

    /// The throughputs assume that every player walks, and gets one snapshot in a round.
    fn assert_steady(&mut self) {
        let monitor = self.shard.monitor();
        let counts = || [Counter::Snapshots, Counter::InputsApplied].map(|it| monitor.get(it));
        let ([snapshots, inputs], players) = (counts(), u64::from(PLAYERS));
        self.run(TICKS_PER_SNAPSHOT);
        assert_eq!(counts(), [snapshots + players, inputs + players * TICKS_PER_SNAPSHOT]);
    }

    fn send_inputs(&mut self, now_us: u64) {
        for (number, player) in (0..).zip(&mut self.players) {
            player.send(now_us, &mut self.players_host, &mut self.random, &mut self.to_shard);
            // The port says whose an answer is.
            let path = SocketAddr::from((client_ip(number), number)).into();
            for datagram in self.to_shard.datagrams_mut() {
                self.shard.receive(now_us, path, datagram.bytes_mut(), &mut self.to_players);
            }
            self.to_shard.clear();
        }
    }

    fn deliver(&mut self, now_us: u64) {
        for datagram in self.to_players.datagrams_mut() {
            let player = &mut self.players[usize::from(datagram.path().remote.port())];
            player.receive(now_us, &mut self.players_host, datagram.bytes_mut());
        }
        self.to_players.clear();
    }
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    *total += start.elapsed();
    result
}
