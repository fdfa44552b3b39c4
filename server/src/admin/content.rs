//! Reloads the world's files on the running server.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use arc_swap::ArcSwap;
use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use throng_core::Rulebook;
use throng_shards::Counter;
use tokio::sync::Mutex;
use tracing::{info, warn};

use super::{Admin, Refusal};

/// The shards are told this many seconds ahead, so that all have heard by the tick.
const NOTICE_S: f64 = 0.25;

/// How long the answer waits for the last shard.
const PATIENCE: Duration = Duration::from_secs(10);

pub(crate) struct Library {
    folder: Option<PathBuf>,
    pub current: Arc<ArcSwap<Rulebook>>,
    /// The one before, which no shard must be the last to hold. The lock is held during a reload.
    previous: Mutex<Option<Arc<Rulebook>>>,
}

impl Library {
    pub fn new(folder: Option<PathBuf>, current: Arc<ArcSwap<Rulebook>>) -> Self {
        Self { folder, current, previous: Mutex::default() }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Reloaded {
    /// In hex.
    pub version: String,
    pub changed: bool,
    /// The tick from which it has held on each shard.
    pub ticks: Vec<u64>,
}

pub(super) async fn reload(State(admin): State<Arc<Admin>>) -> Result<Json<Reloaded>, Refusal> {
    // A caller that hangs up must not leave the switch half made.
    let reloaded = tokio::spawn(switch(admin))
        .await
        .map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, format!("{error}\n")))?;
    reloaded.map(Json).inspect_err(|(_, problems)| {
        warn!(?problems, "the reload is refused, and the old content stays")
    })
}

async fn switch(admin: Arc<Admin>) -> Result<Reloaded, Refusal> {
    let (library, tuning) = (&admin.library, *admin.game.tuning());
    let cure = "the server has no world folder; write one with `throng init DIR`, and start it with --world DIR\n";
    let folder = library.folder.clone().ok_or((StatusCode::CONFLICT, cure.into()))?;
    let (mut previous, old) = (library.previous.lock().await, library.current.load_full());
    let load = move || {
        let content = crate::modules::format()
            .load(&folder)
            .map_err(|problems| (StatusCode::UNPROCESSABLE_ENTITY, format!("{problems}\n")))?;
        if let Some(map) = content.changed_map(old.content()) {
            let cure =
                format!("the map {map} is new, gone or has other terrain; restart for that\n");
            return Err((StatusCode::CONFLICT, cure));
        }
        let is_new = content.version != old.version();
        Ok((Rulebook::new(content, &tuning), is_new))
    };
    let (rulebook, changed) = tokio::task::spawn_blocking(load)
        .await
        .map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, format!("{error}\n")))??;
    let (version, counts) = (format!("{:016x}", rulebook.version()), |counter| {
        admin.monitors.iter().map(move |it| it.get(counter))
    });
    if changed {
        let tick = counts(Counter::Tick).max().unwrap_or(0)
            + (NOTICE_S * f64::from(tuning.tick_hz)) as u64;
        let (rulebook, start) = (Arc::new(rulebook), Instant::now());
        admin.monitors.iter().for_each(|monitor| monitor.reload(tick, Arc::clone(&rulebook)));
        while counts(Counter::ReloadTick).any(|it| it < tick) && start.elapsed() < PATIENCE {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        *previous = Some(library.current.swap(rulebook));
        info!(version, tick, "reloaded the world");
    }
    Ok(Reloaded { version, changed, ticks: counts(Counter::ReloadTick).collect() })
}
