//! What each fault does in each of its seconds, and how that is undone.

use std::time::Duration;

use memmap2::MmapMut;
use throng_codec::{Message, wire_structs};
use throng_core::{Game, GameError};
use throng_realm::store::sql::{Access, Connection};
use throng_realm::{Reply, Request};
use throng_shards::Sighting;

use super::{Injection, Kind};
use crate::admin::{Admin, census};
use crate::http::Failure;
use crate::telemetry::machine::free_memory_bytes;

wire_structs! {
    pub(crate) struct Panic = 100 {}

    pub(crate) struct Stall = 101 {
        seconds: u16,
    }
}

pub(crate) fn allow(game: &mut Game) -> Result<(), GameError> {
    game.on_action(Panic::TAG, |_, _, _| panic!("a fault was injected"))?;
    game.on_action(Stall::TAG, |_, _, envelope| {
        let seconds = envelope.decode().map_or(0, |Stall { seconds }| seconds);
        std::thread::sleep(Duration::from_secs(seconds.into()));
    })
}

pub(super) struct Harm {
    kind: Kind,
    shard: usize,
    amount: u32,
    hoard: Vec<MmapMut>,
    /// A fault takes no more than half of what was free, so that the kernel does not end the process.
    spare_mib: u64,
    lock: Option<Connection>,
}

impl Harm {
    /// Fails unless it can do its harm on this server.
    pub async fn prepare(
        admin: &Admin,
        Injection { kind, shard, amount, .. }: Injection,
    ) -> Result<Self, Failure> {
        let (usual, most) = match kind {
            Kind::LatencySpike => (150, 900),
            Kind::MemoryPressure => (512, 1 << 20),
            Kind::SlowLeak => (4, 1024),
            Kind::CascadingOverload => (130, 1000),
            _ => (0, 0),
        };
        let (shards, spare_mib) = (admin.monitors.len(), free_memory_bytes().unwrap_or(0) >> 21);
        let (shard, given) = (shard.unwrap_or(shards - 1), amount.unwrap_or(usual));
        let problem = match kind {
            _ if shard >= shards => format!("there is no shard {shard}; use 0 to {}", shards - 1),
            _ if amount.is_some() && most == 0 => "this kind takes no amount".into(),
            _ if amount.is_some() && !(1..=most).contains(&given) => {
                format!("amount cannot be {given}; use 1 to {most}")
            }
            Kind::MemoryPressure if u64::from(given) > spare_mib => {
                format!("only {spare_mib} MiB can be spared; lower the amount")
            }
            Kind::ShardPartition if shards == 1 => {
                "a partition takes two shards; start the server with --shards 2".into()
            }
            Kind::InstanceCrash if victim(admin).await.is_none() => {
                "the world is empty; let a player or a bot in first".into()
            }
            _ => {
                let lock = if kind == Kind::DatabaseStall {
                    Some(lock_database(admin).await?)
                } else {
                    None
                };
                return Ok(Self { kind, shard, amount: given, hoard: Vec::new(), spare_mib, lock });
            }
        };
        Err(Failure::bad_request(problem))
    }

    pub async fn strike(&mut self, admin: &Admin, second: u32) {
        let (monitors, shard) = (&admin.monitors, self.shard);
        match self.kind {
            Kind::LatencySpike => {
                monitors[shard].sabotage().pause(Duration::from_millis(self.amount.into()))
            }
            Kind::MemoryPressure if second > 0 => {}
            Kind::MemoryPressure | Kind::SlowLeak => self.take_memory().await,
            Kind::InstanceCrash if second.is_multiple_of(5) => {
                victim(admin).await.into_iter().for_each(|it| _ = admin.act(it.id, &Panic::new()));
            }
            Kind::FailingEvents if second == 0 => drill(admin, "spoil").await,
            Kind::CascadingOverload => {
                let burden = Duration::from_secs(self.amount.into())
                    / (100 * u32::from(admin.game.tuning().tick_hz));
                monitors[(shard + second as usize / 2) % monitors.len()]
                    .sabotage()
                    .set_burden(burden);
            }
            Kind::ShardPartition => {
                for (index, monitor) in monitors.iter().enumerate() {
                    monitor.sabotage().set_deaf_to(if index == shard {
                        !(1 << shard)
                    } else {
                        1 << shard
                    });
                }
            }
            Kind::ReconnectStorm if second.is_multiple_of(3) => {
                monitors.iter().for_each(|it| it.sabotage().drop_connections())
            }
            Kind::DatabaseStall => {
                // PostgreSQL ends a transaction that stays idle.
                if let Some(lock) = &mut self.lock {
                    let _ = lock.run("SELECT 1").await;
                }
            }
            _ => {}
        }
    }

    pub async fn heal(self, admin: &Admin) {
        match (self.kind, self.lock) {
            (Kind::CascadingOverload, _) => {
                admin.monitors.iter().for_each(|it| it.sabotage().set_burden(Duration::ZERO))
            }
            (Kind::ShardPartition, _) => {
                admin.monitors.iter().for_each(|it| it.sabotage().set_deaf_to(0))
            }
            (Kind::FailingEvents, _) => drill(admin, "recover").await,
            (_, Some(lock)) => lock.close().await,
            _ => {}
        }
    }

    async fn take_memory(&mut self) {
        let Some(left_mib) = self.spare_mib.checked_sub(self.amount.into()) else { return };
        let bytes = (self.amount as usize) << 20;
        let take = move || MmapMut::map_anon(bytes).map(|mut pages| (pages.fill(1), pages).1);
        self.hoard.extend(tokio::task::spawn_blocking(take).await.into_iter().flatten());
        self.spare_mib = left_mib;
    }
}

async fn victim(admin: &Admin) -> Option<Sighting> {
    let entities =
        census::take(admin, None, None).await.ok()?.into_iter().flat_map(|it| it.entities);
    entities
        .max_by_key(|it| (it.player.is_some(), !admin.game.is_seamless(it.instance), !it.is_asleep))
}

async fn lock_database(admin: &Admin) -> Result<Connection, Failure> {
    let lock = async {
        let mut connection = Connection::open(admin.realm.database(), Access::Write).await?;
        connection.begin_writing().await.map(|()| connection)
    };
    lock.await
        .map_err(|problem| Failure::unavailable(format!("cannot lock the database: {problem}")))
}

async fn drill(admin: &Admin, command: &str) {
    admin
        .game
        .module("drill")
        .into_iter()
        .filter(|it| it.state() != throng_core::hosting::State::On)
        .for_each(|it| it.switch(true));
    let request =
        Request::Command { module: "drill".into(), name: command.into(), arguments: Vec::new() };
    // While the database is away the command waits, and keeps its order.
    let _ = admin.realm.ask::<Reply>(request).await;
}
