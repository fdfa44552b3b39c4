//! Real shards and real bots on one thread, in virtual time.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use anyhow::Result;
use rustix::time::ClockId;
use throng_client::bots::{Plan, Rehearsal};
use throng_codec::Header;
use throng_netio::udp::{BATCH_DATAGRAMS, Incoming};
use throng_netio::{Claims, GateSettings, SendBatch, TokenKey};
use throng_shards::{Counter, Loader, Shard};

use crate::admin::stats::cpu_us;
use crate::bench::scenario::Workload;
use crate::config::Config;
use crate::node::entropy;
use crate::setup::Setup;

/// The wall clock. It stands still, so no token expires.
const UNIX_S: u64 = 1_800_000_000;
/// The address of the first bot. Each has its own, and no socket has any.
const FIRST_ADDRESS: u32 = 0x7f01_0000;
/// The handshakes that begin in a tick, for each shard.
const DIALS: usize = 5;

/// One tick of one shard.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub cost_us: u64,
    pub players: u64,
}

pub(super) struct Stage {
    pub bots: Rehearsal,
    added: usize,
    players: usize,
    /// Each with the datagrams that wait for it.
    shards: Vec<(Shard, SendBatch)>,
    loader: Loader,
    /// Stands for the buffers that the kernel fills.
    batch: SendBatch,
    out: SendBatch,
}

impl Stage {
    pub fn new(workload: &Workload) -> Result<Self> {
        let mut config: Config = workload.config(Default::default()).try_into()?;
        let folder = tempfile::tempdir()?;
        config.data = folder.path().into();
        let Setup { game, settings, .. } = Setup::new(&config)?;
        let gate = GateSettings::new(TokenKey::new(entropy()?), entropy()?);
        let secret = || entropy().expect("the random source has just worked");
        let (shards, loader) = throng_shards::build(game, settings, &gate, secret)?;

        let server = SocketAddr::from((Ipv4Addr::LOCALHOST, 1));
        let mint = move |player, start| {
            let home = throng_shards::home_shard(player, settings.shards);
            let claims = Claims::new(player, gate.run, home, UNIX_S + 60, start, None);
            Ok(gate.key.mint(&server.to_string(), &claims, entropy()?))
        };
        Ok(Self {
            bots: Rehearsal::new(&Plan::new(server, 0..workload.players), Box::new(mint)),
            added: 0,
            players: workload.players as usize,
            shards: shards.into_iter().map(|it| (it, SendBatch::default())).collect(),
            loader,
            batch: SendBatch::default(),
            out: SendBatch::default(),
        })
    }

    /// Each counter, over all shards.
    pub fn totals(&self) -> Vec<u64> {
        let total = |&counter| self.shards.iter().map(|it| it.0.monitor().get(counter)).sum();
        Counter::ALL.iter().map(total).collect()
    }

    pub fn tick(&mut self) -> Result<Vec<Turn>> {
        let now_us = self.shards[0].0.next_tick_us();
        for _ in 0..(DIALS * self.shards.len().max(8)).min(self.players - self.added) {
            self.bots.add_bot()?;
            self.added += 1;
        }
        for bot in 0..self.added {
            self.bots.tick(bot, now_us, &mut self.batch);
            let path =
                SocketAddr::from((Ipv4Addr::from_bits(FIRST_ADDRESS + bot as u32), 1)).into();
            for bytes in self.batch.datagrams().iter().map(|it| it.bytes()) {
                self.shards[usize::from(bytes[Header::ROUTE_OFFSET])].1.push(path, bytes);
            }
            self.batch.clear();
        }
        while self.loader.work(now_us) {}
        Ok((0..self.shards.len()).map(|index| self.turn(index, now_us)).collect())
    }

    fn turn(&mut self, index: usize, now_us: u64) -> Turn {
        let Self { bots, batch, out, .. } = self;
        let ((shard, inbox), mut cost_us) = (&mut self.shards[index], 0);
        for arrived in inbox.datagrams().chunks(BATCH_DATAGRAMS) {
            arrived.iter().for_each(|it| batch.push(it.path(), it.bytes()));
            let datagrams = batch.datagrams_mut().iter_mut();
            let mut incoming = Vec::from_iter(
                datagrams.map(|it| Incoming { path: it.path(), bytes: it.bytes_mut() }),
            );
            timed(&mut cost_us, || shard.receive_batch(now_us, &mut incoming, out));
            batch.clear();
        }
        inbox.clear();
        timed(&mut cost_us, || {
            shard.post_forwards(now_us);
            shard.tick(now_us, UNIX_S);
        });
        let mut has_more = true;
        while has_more {
            has_more = timed(&mut cost_us, || shard.transmit(now_us, out, BATCH_DATAGRAMS));
            for datagram in out.datagrams_mut() {
                let IpAddr::V4(ip) = datagram.path().remote.ip() else { continue };
                bots.receive((ip.to_bits() - FIRST_ADDRESS) as usize, now_us, datagram.bytes_mut());
            }
            out.clear();
        }
        shard.charge(cost_us);
        Turn { cost_us, players: shard.monitor().get(Counter::Players) }
    }
}

fn timed<T>(cost_us: &mut u64, work: impl FnOnce() -> T) -> T {
    let start_us = cpu_us(ClockId::ThreadCPUTime);
    let result = work();
    *cost_us += cpu_us(ClockId::ThreadCPUTime) - start_us;
    result
}
