//! Routes for what is written behind.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::{post, put};
use axum::{Json, Router};
use serde::Deserialize;
use throng_codec::EntityId;
use throng_core::actions::SetVitals;

use super::{Admin, Refusal};

pub(super) fn routes() -> Router<Arc<Admin>> {
    Router::new().route("/vitals", post(post_vitals)).route("/saves", put(put_saves))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Vitals {
    entity: u64,
    health: u32,
    mana: u32,
    stamina: u32,
}

async fn post_vitals(
    State(admin): State<Arc<Admin>>,
    Json(Vitals { entity, health, mana, stamina }): Json<Vitals>,
) -> Result<StatusCode, Refusal> {
    tracing::info!(entity, health, mana, stamina, "setting vitals");
    admin.act(EntityId(entity), &SetVitals::new(health, mana, stamina))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Saves {
    paused: bool,
}

async fn put_saves(
    State(admin): State<Arc<Admin>>,
    Json(Saves { paused }): Json<Saves>,
) -> Result<StatusCode, Refusal> {
    super::faults::require_allowed(&admin)?;
    tracing::warn!(paused, "periodic saves switched");
    admin.monitors.iter().for_each(|monitor| monitor.set_saves_paused(paused));
    Ok(StatusCode::NO_CONTENT)
}
