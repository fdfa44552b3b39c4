//! How the server is doing, for `throng status`, `throng top`, `throng logs` and the console.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Query, State};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use throng_shards::Counter;
use utoipa::{IntoParams, ToSchema};

use super::Admin;
use crate::cluster::View;
use crate::diagnosis::{Check, Diagnosis, Forecast, Level};
use crate::report::rounded;
use crate::telemetry::Findings;
use crate::telemetry::sample::{InstanceSample, Point, ShardSample, ThreatTable};
use crate::telemetry::timeline::Moment;

/// Zones are summed over this time.
const ZONES_S: usize = 30;

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct Status {
    pub health: Level,
    /// The names of the checks that are not healthy, worst first.
    pub alerts: Vec<String>,
    pub realm: String,
    pub version: String,
    /// It is new at each start.
    pub run: String,
    pub uptime_s: u64,
    /// The version of the content in force, in hex.
    pub content: String,
    pub players: u64,
    /// `open`, `maintenance` or `draining`.
    pub entry: String,
    /// There are none in the first two seconds, or while telemetry is off.
    pub checks: Vec<Check>,
    pub forecasts: Vec<Forecast>,
    /// All the nodes, if the server is one.
    pub cluster: Option<View>,
}

impl Status {
    /// Whether `health` says nothing, because telemetry is off.
    pub fn is_blind(&self) -> bool {
        const STARTING_S: u64 = 10;
        self.checks.is_empty() && self.uptime_s > STARTING_S
    }
}

/// Healthy, degraded or critical, and why
#[utoipa::path(get, path = "/status", responses((status = 200, body = Status)))]
pub(super) async fn status(State(admin): State<Arc<Admin>>) -> Json<Status> {
    Json(Status {
        cluster: admin.cluster.as_ref().map(|it| it.roster().view()),
        ..describe(&admin)
    })
}

/// Without the cluster.
pub(crate) fn describe(admin: &Admin) -> Status {
    let diagnosis = admin.telemetry.lock().diagnosis.clone();
    let alerts = diagnosis.alerts().map(|it| it.name.clone()).collect();
    let (Diagnosis { health, checks, forecasts }, is_closed) =
        (diagnosis, admin.live.settings().maintenance);
    Status {
        health,
        alerts,
        realm: admin.config.realm_name.clone(),
        version: env!("CARGO_PKG_VERSION").into(),
        run: admin.run.clone(),
        uptime_s: crate::node::unix_s().saturating_sub(admin.game.tuning().epoch_s),
        content: format!("{:016x}", admin.realm.book.load().version()),
        players: admin.players(),
        entry: if admin.course.is_draining() {
            "draining"
        } else if is_closed {
            "maintenance"
        } else {
            "open"
        }
        .into(),
        checks,
        forecasts,
        cluster: None,
    }
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Span {
    /// How far the points go back, up to 900. The default is 120.
    seconds: Option<usize>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct Overview {
    pub budget_ms: f64,
    /// One for each second, oldest first.
    pub points: Vec<Point>,
    /// Of the last 30 seconds, fullest first.
    pub zones: Vec<Zone>,
    /// Some of each shard's.
    pub threats: Vec<ThreatTable>,
    /// Newest first.
    pub timeline: Vec<Moment>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct Zone {
    /// `MAP/ZONE`, or `MAP` for the rest of one.
    pub name: String,
    pub canary: bool,
    pub players: u64,
    pub casts: u64,
    pub failed_casts: u64,
    pub cast_success: Option<f64>,
    pub blocked_casts: u64,
    pub damage: u64,
    pub errors: u64,
}

/// The figures behind the dashboards
#[utoipa::path(get, path = "/telemetry", params(Span), responses((status = 200, body = Overview)))]
pub(super) async fn telemetry(
    State(admin): State<Arc<Admin>>,
    Query(span): Query<Span>,
) -> Json<Overview> {
    let Findings { history, timeline, .. } = &*admin.telemetry.lock();
    let zones = history.zones(ZONES_S).into_iter().map(|(place, it)| {
        let throng_core::Tally { casts, failed_casts, blocked_casts, damage, errors, .. } =
            it.tally;
        let cast_success = (casts + failed_casts > 0)
            .then(|| rounded(casts as f64 / (casts + failed_casts) as f64, 3));
        let (name, canary, players) = (place.to_string(), place.is_canary, it.players);
        Zone {
            name,
            canary,
            players,
            casts,
            failed_casts,
            cast_success,
            blocked_casts,
            damage,
            errors,
        }
    });
    let mut zones = Vec::from_iter(
        zones.filter(|it| it.players + it.casts + it.failed_casts + it.damage + it.errors > 0),
    );
    zones.sort_by_key(|it| std::cmp::Reverse(it.players));
    Json(Overview {
        budget_ms: rounded(1e3 / f64::from(admin.game.tuning().tick_hz), 1),
        points: history.last_points(span.seconds.unwrap_or(120)).copied().collect(),
        zones,
        threats: history.latest().map(|it| it.threats.clone()).unwrap_or_default(),
        timeline: timeline.moments(),
    })
}

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct Shards {
    pub shards: Vec<ShardSample>,
}

/// Each shard's last second
#[utoipa::path(get, path = "/shards", responses((status = 200, body = Shards)))]
pub(super) async fn shards(State(admin): State<Arc<Admin>>) -> Json<Shards> {
    Json(Shards {
        shards: admin
            .telemetry
            .lock()
            .history
            .latest()
            .map(|it| it.shards.clone())
            .unwrap_or_default(),
    })
}

#[derive(Serialize, ToSchema)]
pub(super) struct Instances {
    /// The whole instances that are open, awake or not.
    open: u64,
    /// Up to 256 of each shard's regions and waking instances.
    instances: Vec<InstanceSample>,
}

/// Where regions and instances run
#[utoipa::path(get, path = "/instances", responses((status = 200, body = Instances)))]
pub(super) async fn instances(State(admin): State<Arc<Admin>>) -> Json<Instances> {
    let mut instances =
        admin.telemetry.lock().history.latest().map(|it| it.instances.clone()).unwrap_or_default();
    instances.sort_by_key(|it| (admin.game.map_named(&it.map), it.copy.clone(), it.shard));
    Json(Instances {
        open: admin.monitors.iter().map(|it| it.get(Counter::Instances)).sum(),
        instances,
    })
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Cursor {
    /// The `next` of the last answer.
    #[serde(default)]
    after: u64,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct Lines {
    pub run: String,
    pub next: u64,
    #[schema(value_type = Vec<Object>)]
    pub lines: Vec<Value>,
}

/// The log's newest lines, up to 2,000
#[utoipa::path(get, path = "/logs", params(Cursor), responses((status = 200, body = Lines)))]
pub(super) async fn logs(
    State(admin): State<Arc<Admin>>,
    Query(Cursor { after }): Query<Cursor>,
) -> Json<Lines> {
    let (lines, next) = crate::logs::recorder::lines_after(after);
    Json(Lines { run: admin.run.clone(), next, lines })
}
