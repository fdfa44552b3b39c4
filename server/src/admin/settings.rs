//! `/api/v1/settings` and `/api/v1/switches`. Both outlast a restart.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use serde::Deserialize;
use tracing::info;
use utoipa::ToSchema;

use super::Admin;
use crate::http::{Body, Failure, Reply};
use crate::live::settings::{Overrides, Settings, amend};
use crate::live::switches::Switches;
use crate::telemetry::timeline::Kind;

/// The live settings
#[utoipa::path(get, path = "/settings", responses((status = 200, body = Settings)))]
pub(super) async fn get(State(admin): State<Arc<Admin>>) -> Json<Settings> {
    Json(admin.live.settings())
}

/// Change live settings
///
/// The body has the keys that are to change. With null, one goes back to the config's.
#[utoipa::path(patch, path = "/settings", request_body = Object, responses((status = 200, body = Settings)))]
pub(super) async fn change(
    State(admin): State<Arc<Admin>>,
    Body(changes): Body<Overrides>,
) -> Reply<Settings> {
    admin.live.configured.checked(&changes).map_err(Failure::bad_request)?;
    let mut state = admin.live.lock().await;
    let mut stored = state.stored.clone();
    amend(&mut stored.settings, &changes);
    admin.live.store(&mut state, stored).await?;
    // The later word holds, also against a deploy's.
    state.trial_settings.retain(|key, _| !changes.contains_key(key));
    admin.live.apply(&mut state, None).await;
    let changes = serde_json::Value::Object(changes);
    info!(%changes, "settings changed");
    admin.note(Kind::Server, format!("settings have changed: {changes}"));
    Ok(Json(admin.live.settings()))
}

/// What is switched off
#[utoipa::path(get, path = "/switches", responses((status = 200, body = Switches)))]
pub(super) async fn switches(State(admin): State<Arc<Admin>>) -> Json<Switches> {
    Json(admin.live.lock().await.stored.switches.clone())
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Position {
    enabled: bool,
}

/// Switch an item, a spell, a quest, a vendor or a way of trading
#[utoipa::path(
    put, path = "/switches/{kind}/{id}", request_body = Position, responses((status = 200, body = Switches)),
    params(("kind" = String, Path, description = "item, spell, quest, vendor or way"), ("id" = String, Path)),
)]
pub(super) async fn switch(
    State(admin): State<Arc<Admin>>,
    Path((kind, id)): Path<(String, String)>,
    Body(Position { enabled }): Body<Position>,
) -> Reply<Switches> {
    let mut state = admin.live.lock().await;
    let mut stored = state.stored.clone();
    stored
        .switches
        .set(admin.realm.book.load().rules(), &kind, &id, !enabled)
        .map_err(Failure::not_found)?;
    admin.live.store(&mut state, stored).await?;
    admin.live.apply(&mut state, None).await;
    info!(kind, id, enabled, "switched");
    admin.note(
        Kind::Server,
        format!("the {kind} {id} is switched {}", if enabled { "on" } else { "off" }),
    );
    Ok(Json(state.stored.switches.clone()))
}
