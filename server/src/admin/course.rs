//! Whether the server takes players, and how it is to end: draining, and restarting in a new binary.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use throng_realm::{Announced, Request};
use tokio::sync::watch;
use tracing::info;
use utoipa::ToSchema;

use super::Admin;
use crate::cluster::Role;
use crate::http::{Body, Failure, Reply};
use crate::telemetry::timeline::Kind;

const STOPPING: &str = "stopping";

const MAX_DRAIN_S: u32 = 86_400;

/// The answer to a request for the end leaves in this time.
const FAREWELL: Duration = Duration::from_millis(100);
/// A world node sends those who are still in dungeons and matches away this long before the end.
const EVACUATION: Duration = Duration::from_secs(15);
/// Within this time its realms have heard of the drain, and those with tokens for it have come.
const NOTICE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Stop,
    Restart,
}

#[derive(Default)]
pub(crate) struct Course {
    trouble: watch::Sender<Option<String>>,
    /// When the drain that is under way ends.
    drain: watch::Sender<Option<Instant>>,
    ending: watch::Sender<Option<Ending>>,
}

impl Course {
    pub fn set_trouble(&self, trouble: Option<String>) {
        self.trouble.send_replace(trouble);
    }

    /// Why the server should get no new players, if it should not.
    pub fn trouble(&self) -> Option<String> {
        self.trouble.borrow().clone().or(self.is_draining().then(|| "draining".into()))
    }

    pub fn announce_stop(&self) {
        self.set_trouble(Some(STOPPING.into()));
    }

    pub fn is_stopping(&self) -> bool {
        self.trouble.borrow().as_deref() == Some(STOPPING)
    }

    pub fn is_draining(&self) -> bool {
        self.drain.borrow().is_some()
    }

    pub fn is_evacuating(&self) -> bool {
        self.drain.borrow().is_some_and(|end| Instant::now() + EVACUATION >= end)
    }

    /// Waits until an operator has asked for one.
    pub async fn ending(&self) -> Ending {
        let asked = self.ending.subscribe().wait_for(Option::is_some).await.ok().and_then(|it| *it);
        tokio::time::sleep(FAREWELL).await;
        asked.unwrap_or(Ending::Stop)
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Drain {
    /// The server stops after this, or once it is empty.
    seconds: u32,
    /// An announcement.
    message: Option<String>,
    /// It then goes on in the binary that is now at its path.
    #[serde(default)]
    restart: bool,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Draining {
    draining: bool,
    players: u64,
}

async fn set_drain(admin: &Admin, end: Option<Instant>) -> Json<Draining> {
    let (mut state, draining) = (admin.live.lock().await, end.is_some());
    state.is_draining = draining;
    admin.live.apply(&mut state, None).await;
    admin.course.drain.send_replace(end);
    info!(draining, "the drain is switched");
    admin.note(
        Kind::Server,
        if draining { "a drain has begun" } else { "the drain is called off" }.into(),
    );
    Json(Draining { draining, players: admin.players() })
}

/// Let only staff in, and stop once the server is empty or the time is up
///
/// A world node sends its players on to other nodes.
#[utoipa::path(post, path = "/drain", request_body = Drain, responses((status = 200, body = Draining)))]
pub(super) async fn drain(
    State(admin): State<Arc<Admin>>,
    Body(Drain { seconds, message, restart }): Body<Drain>,
) -> Reply<Draining> {
    if seconds > MAX_DRAIN_S {
        return Err(Failure::bad_request(format!(
            "seconds cannot be {seconds}; use 0 to {MAX_DRAIN_S}"
        )));
    } else if message.is_some() && !admin.config.plays(Role::Realm) {
        return Err(Failure::bad_request("only a realm can announce; use `throng admin announce`"));
    } else if restart {
        check_restart(&admin).await?;
    }
    if let Some(text) = message {
        admin.realm.ask::<Announced>(Request::Announce(text)).await?;
    }
    let end = Instant::now() + Duration::from_secs(seconds.into());
    let earliest = Instant::now() + if admin.cluster.is_some() { NOTICE } else { Duration::ZERO };
    let answer = set_drain(&admin, Some(end)).await;
    tokio::spawn(async move {
        while *admin.course.drain.borrow() == Some(end) {
            if Instant::now() >= end || Instant::now() >= earliest && admin.players() == 0 {
                info!("stopping, since the drain is over");
                admin.course.ending.send_replace(Some(if restart {
                    Ending::Restart
                } else {
                    Ending::Stop
                }));
                return;
            }
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
    });
    Ok(answer)
}

/// Call the drain off
#[utoipa::path(delete, path = "/drain", responses((status = 200, body = Draining)))]
pub(super) async fn undrain(State(admin): State<Arc<Admin>>) -> Json<Draining> {
    set_drain(&admin, None).await
}

/// Checkpoint the world, and go on in the binary that is now at the server's path
///
/// It is refused unless that binary accepts the config and the world.
#[utoipa::path(post, path = "/restart", responses((status = 202)))]
pub(super) async fn restart(State(admin): State<Arc<Admin>>) -> Result<StatusCode, Failure> {
    check_restart(&admin).await?;
    info!("restarting");
    admin.course.ending.send_replace(Some(Ending::Restart));
    Ok(StatusCode::ACCEPTED)
}

async fn check_restart(admin: &Admin) -> Result<(), Failure> {
    let state = admin.live.lock().await;
    crate::deploy::check_idle(&state)?;
    let launch = Arc::clone(&admin.launch);
    let checked =
        tokio::task::spawn_blocking(move || launch.check()).await.map_err(Failure::internal)?;
    checked.map_err(|error| Failure::conflict(format!("{error:#}")))
}
