//! Samples the shards, the realm and the machine once a second, and keeps what alerts, dashboards
//! and canaries go by. It only reads what the shards have published.

pub(crate) mod history;
pub(crate) mod machine;
pub(crate) mod metrics;
pub(crate) mod sample;
mod sampler;
pub(crate) mod timeline;
pub(crate) mod traces;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::MissedTickBehavior;
use tracing::info;

use self::history::History;
use self::sample::Point;
use self::sampler::Sampler;
use self::timeline::{Kind, Timeline};
use crate::admin::Admin;
use crate::diagnosis::{self, Diagnosis};
use crate::logs::DETAIL;

pub(crate) const HEARTBEAT_S: u64 = 10;

#[derive(Default)]
pub(crate) struct Telemetry(Mutex<Findings>);

#[derive(Default)]
pub(crate) struct Findings {
    pub history: History,
    pub diagnosis: Diagnosis,
    pub timeline: Timeline,
}

impl Telemetry {
    pub fn lock(&self) -> MutexGuard<'_, Findings> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Runs for as long as the server does.
pub(crate) async fn watch(admin: Arc<Admin>) {
    let (mut sampler, mut seconds) = (None, tokio::time::interval(Duration::from_secs(1)));
    seconds.set_missed_tick_behavior(MissedTickBehavior::Delay);
    for count in 1u64.. {
        seconds.tick().await;
        // Its shards and its links would be missed.
        if admin.course.is_stopping() {
            return;
        } else if !admin.live.settings().telemetry {
            (sampler, admin.telemetry.lock().diagnosis) = (None, Diagnosis::default());
            continue;
        }
        let sample = match &mut sampler {
            None => {
                sampler = Some(Sampler::new(&admin));
                continue;
            }
            Some(sampler) => sampler.take(&admin).await,
        };
        let cluster = admin.cluster.as_ref().map(|it| it.roster().view());
        let Findings { history, diagnosis, timeline } = &mut *admin.telemetry.lock();
        history.push(sample);
        history.cluster = cluster;
        let before = std::mem::replace(diagnosis, diagnosis::diagnose(history));
        for check in diagnosis.alerts().filter(|it| before.alerts().all(|old| old.name != it.name))
        {
            tracing::warn!(alert = check.name, level = %check.level, evidence = check.evidence, "alert");
            timeline.add(Kind::Alert, format!("{}: {}", check.name, check.evidence));
        }
        for check in before.alerts().filter(|it| diagnosis.alerts().all(|new| new.name != it.name))
        {
            info!(alert = check.name, "alert ended");
            timeline.add(Kind::Recovery, format!("{} has ended", check.name));
        }
        if count.is_multiple_of(HEARTBEAT_S) {
            beat(&Point::over(history.last_points(HEARTBEAT_S as usize)), diagnosis);
        }
    }
}

fn beat(point: &Point, diagnosis: &Diagnosis) {
    let Point {
        players, tick_ms, tick_max_ms, rss_bytes, joins, leaves, casts, failed_casts, ..
    } = *point;
    let Point { blocked_casts, hits, damage, deaths, handoffs, transactions, errors, .. } = *point;
    let alerts = Vec::from_iter(diagnosis.alerts().map(|it| it.name.as_str())).join(" ");
    info!(
        target: DETAIL,
        health = %diagnosis.health, alerts, players, tick_ms, tick_max_ms, rss_bytes, joins, leaves, casts,
        failed_casts, blocked_casts, hits, damage, deaths, handoffs, transactions, errors,
        "heartbeat"
    );
}
