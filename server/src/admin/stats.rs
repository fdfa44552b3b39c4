//! `GET /api/v1/stats`: every counter of the realm and of each shard.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use rustix::time::{ClockId, clock_gettime};
use serde::{Deserialize, Serialize};
use throng_netio::DropReason;
use throng_shards::{Counter, Monitor};
use utoipa::ToSchema;

use super::Admin;
use crate::cpu::SIMD_LEVEL;
use crate::telemetry::machine::process_bytes;

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct Stats {
    pub io: String,
    pub simd: String,
    /// User and system time of the whole process.
    pub cpu_us: u64,
    pub rss_bytes: Option<u64>,
    pub peak_rss_bytes: Option<u64>,
    #[schema(value_type = BTreeMap<String, u64>)]
    pub realm: throng_realm::Stats,
    pub shards: Vec<ShardStats>,
    /// What a node of a cluster has sent over NATS.
    pub bus_messages: u64,
    pub bus_bytes: u64,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct ShardStats {
    pub counters: BTreeMap<String, u64>,
    /// Datagrams by the reason that they were dropped for.
    pub dropped: BTreeMap<String, u64>,
    /// Ticks by the microseconds that they took at most.
    pub ticks_by_us: BTreeMap<u64, u64>,
}

impl Stats {
    pub fn total(&self, counter: Counter) -> u64 {
        self.shards.iter().filter_map(|shard| shard.counters.get(counter.name())).sum()
    }
}

/// Every counter of the realm and of each shard
#[utoipa::path(get, path = "/stats", responses((status = 200, body = Stats)))]
pub(super) async fn get(State(admin): State<Arc<Admin>>) -> Json<Stats> {
    let shard = |monitor: &Arc<Monitor>| ShardStats {
        counters: Counter::ALL
            .iter()
            .map(|&counter| (counter.name().into(), monitor.get(counter)))
            .collect(),
        dropped: DropReason::ALL
            .iter()
            .map(|&reason| (reason.name().into(), monitor.dropped(reason)))
            .collect(),
        ticks_by_us: (1..)
            .map(|bucket| bucket * Monitor::TICK_BUCKET_US)
            .zip(monitor.tick_times())
            .filter(|&(_, ticks)| ticks > 0)
            .collect(),
    };
    let [bus_messages, bus_bytes] = admin.cluster.as_ref().map_or([0; 2], |it| it.traffic());
    Json(Stats {
        bus_messages,
        bus_bytes,
        io: admin.io.to_string(),
        simd: SIMD_LEVEL.into(),
        cpu_us: cpu_us(ClockId::ProcessCPUTime),
        rss_bytes: process_bytes("VmRSS:"),
        peak_rss_bytes: process_bytes("VmHWM:"),
        realm: admin.realm.health().stats,
        shards: admin.monitors.iter().map(shard).collect(),
    })
}

pub(crate) fn cpu_us(clock: ClockId) -> u64 {
    let time = clock_gettime(clock);
    time.tv_sec as u64 * 1_000_000 + time.tv_nsec as u64 / 1000
}
