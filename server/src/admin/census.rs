//! Asks the shards for all of their entities.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::{Query, State};
use serde::{Deserialize, Serialize};
use throng_codec::play::Status;
use throng_core::MapId;
use throng_shards::{Counter, Sighting};
use utoipa::{IntoParams, ToSchema};

use super::Admin;
use crate::http::{Failure, Reply};

/// How far ahead a tick may be asked for.
const MAX_AHEAD_S: u64 = 10;

/// How long after that tick a shard may take to answer.
const PATIENCE_S: u64 = 5;

const POLL_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct When {
    tick: Option<u64>,
    /// The number of the only map to count.
    map: Option<u16>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct Census {
    pub shards: Vec<ShardCensus>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct ShardCensus {
    /// The tick that was asked for, unless the shard had passed it.
    pub tick: u64,
    pub entities: Vec<Entity>,
}

/// Lengths are in units, and the velocity is per tick.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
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

/// Each shard's, at the end of one tick: that one, or one soon.
pub(crate) async fn take(
    admin: &Admin,
    tick: Option<u64>,
    map: Option<MapId>,
) -> Result<Vec<throng_shards::Census>, Failure> {
    let _turn = admin.census_turn.lock().await;
    let tick_hz = admin.game.tuning().tick_hz;
    let now = admin.monitors.iter().map(|monitor| monitor.get(Counter::Tick)).max().unwrap_or(0);
    let (tick, latest) = (tick.unwrap_or(now + 3), now + MAX_AHEAD_S * u64::from(tick_hz));
    if tick > latest {
        return Err(Failure::bad_request(format!(
            "tick {tick} is too far ahead; ask for {latest} at most"
        )));
    }
    admin.monitors.iter().for_each(|monitor| monitor.request_census(tick, map));
    tokio::time::sleep(Duration::from_secs(tick.saturating_sub(now)) / tick_hz.into()).await;
    let gather = async {
        let mut shards = Vec::new();
        while let Some(monitor) = admin.monitors.get(shards.len()) {
            match monitor.take_census() {
                Some(census) => shards.push(census),
                None => tokio::time::sleep(POLL_INTERVAL).await,
            }
        }
        shards
    };
    let late = |_| Failure::unavailable("a shard did not answer; see /readyz and the log");
    tokio::time::timeout(Duration::from_secs(PATIENCE_S), gather).await.map_err(late)
}

/// The exact state of every entity at the end of one tick
#[utoipa::path(get, path = "/census", params(When), responses((status = 200, body = Census)))]
pub(super) async fn get(
    State(admin): State<Arc<Admin>>,
    Query(when): Query<When>,
) -> Reply<Census> {
    let (shards, book) =
        (take(&admin, when.tick, when.map.map(MapId)).await?, admin.realm.book.load());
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
        kind: book.id_of(kind).into(),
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
    let shards = shards.iter().map(|it| ShardCensus {
        tick: it.tick,
        entities: it.entities.iter().map(entity).collect(),
    });
    Ok(Json(Census { shards: shards.collect() }))
}
