//! `GET /api/v1/census`: the exact state of every entity at the end of one tick.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use throng_codec::play::Status;
use throng_shards::{Counter, Sighting};

use super::{Admin, Refusal};

/// How far ahead a tick may be asked for.
const MAX_AHEAD_S: u64 = 10;

/// How long after that tick a shard may take to answer.
const PATIENCE_S: u64 = 5;

const POLL_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct When {
    tick: Option<u64>,
    /// The number of the only map to count.
    map: Option<u16>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Census {
    pub shards: Vec<ShardCensus>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ShardCensus {
    /// The tick that was asked for, unless the shard had passed it.
    pub tick: u64,
    pub entities: Vec<Entity>,
}

/// Lengths are in units, and the velocity is per tick.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Entity {
    pub id: u64,
    pub kind: String,
    pub player: Option<u64>,
    pub map: String,
    pub copy: u64,
    pub position: [i32; 3],
    pub velocity: [i32; 3],
    pub yaw: u16,
    pub asleep: bool,
    pub mode: u8,
    pub fighting: bool,
    /// The one that has spawned it.
    pub module: Option<String>,
    /// It only makes the world look lived in.
    pub extra: bool,
}

pub(super) async fn get(
    State(admin): State<Arc<Admin>>,
    Query(when): Query<When>,
) -> Result<Json<Census>, Refusal> {
    let _turn = admin.census_turn.lock().await;
    let tick_hz = admin.game.tuning().tick_hz;
    let now = admin.monitors.iter().map(|monitor| monitor.get(Counter::Tick)).max().unwrap_or(0);
    let (tick, latest) = (when.tick.unwrap_or(now + 3), now + MAX_AHEAD_S * u64::from(tick_hz));
    if tick > latest {
        return Err((
            StatusCode::BAD_REQUEST,
            format!("tick {tick} is too far ahead; ask for {latest} at most\n"),
        ));
    }
    admin
        .monitors
        .iter()
        .for_each(|monitor| monitor.request_census(tick, when.map.map(throng_core::MapId)));
    let ahead = Duration::from_secs(tick.saturating_sub(now)) / tick_hz.into();
    tokio::time::sleep(ahead).await;

    let entity = |&Sighting {
                      id,
                      instance,
                      kind,
                      player,
                      body,
                      yaw,
                      is_asleep,
                      module,
                      status,
                      ..
                  }: &Sighting| Entity {
        id: id.0,
        kind: admin.library.current.load().id_of(kind).into(),
        player,
        map: admin.game.level(instance.map).name().into(),
        copy: instance.copy,
        position: body.position,
        velocity: body.velocity,
        yaw,
        asleep: is_asleep,
        mode: body.mode.0,
        fighting: status.is(Status::FIGHTING),
        module: module.map(Into::into),
        extra: status.is(Status::EXTRA),
    };
    let gather = async {
        let mut shards = Vec::new();
        while let Some(monitor) = admin.monitors.get(shards.len()) {
            match monitor.take_census() {
                Some(census) => shards.push(ShardCensus {
                    tick: census.tick,
                    entities: census.entities.iter().map(entity).collect(),
                }),
                None => tokio::time::sleep(POLL_INTERVAL).await,
            }
        }
        Json(Census { shards })
    };
    let late = (
        StatusCode::SERVICE_UNAVAILABLE,
        "a shard did not answer; see /readyz and the log\n".to_owned(),
    );
    tokio::time::timeout(Duration::from_secs(PATIENCE_S), gather).await.or(Err(late))
}
