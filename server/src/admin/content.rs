//! Reloads the world's files on the running server.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use throng_core::Rulebook;
use throng_shards::Counter;
use tracing::{info, warn};
use utoipa::ToSchema;

use super::Admin;
use crate::deploy;
use crate::http::{Failure, Reply};
use crate::telemetry::timeline::Kind;

#[derive(Serialize, ToSchema)]
pub(super) struct Reloaded {
    /// In hex.
    version: String,
    changed: bool,
    /// The tick from which it has held on each shard.
    ticks: Vec<u64>,
}

/// Read the configured world again, and put it into force everywhere
///
/// It takes the place of any world that has been deployed.
#[utoipa::path(post, path = "/content/reload", responses((status = 200, body = Reloaded)))]
pub(super) async fn reload(State(admin): State<Arc<Admin>>) -> Reply<Reloaded> {
    switch(&admin).await.map(Json).inspect_err(|failure| {
        warn!(problems = ?failure.message(), "the reload is refused, and the old content stays")
    })
}

async fn switch(admin: &Admin) -> Result<Reloaded, Failure> {
    let cure = "the server has no world folder; write one with `throng init DIR`, and start it with --world DIR";
    let folder = admin.config.world.clone().ok_or_else(|| Failure::conflict(cure))?;
    let mut state = admin.live.lock().await;
    deploy::check_idle(&state)?;
    let book = deploy::load(admin, folder).await?;
    // A version leaves assets out, and those of a pack are not read from a disk by their names.
    let identity = |it: &Rulebook| (it.version(), it.content().pack().map(|it| it.head().id()));
    let (version, changed) =
        (format!("{:016x}", book.version()), identity(&book) != identity(&admin.realm.book.load()));
    let mut stored = state.stored.clone();
    stored.releases.rebase(book.content().fingerprint, true);
    if state.stored.releases.world.is_some() {
        admin.live.store(&mut state, stored).await?;
    } else {
        state.stored = stored;
    }
    state.base = Arc::clone(&book);
    if changed {
        admin.live.apply(&mut state, Some(book)).await;
        info!(version, "reloaded the world");
        admin.note(Kind::Deploy, format!("the world is reloaded as {version}"));
    }
    Ok(Reloaded {
        version,
        changed,
        ticks: admin.monitors.iter().map(|it| it.get(Counter::ReloadTick)).collect(),
    })
}
