//! Levers for tests and benchmarks.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use throng_codec::EntityId;
use throng_core::actions::SetVitals;
use utoipa::ToSchema;

use super::Admin;
use crate::http::Failure;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Vitals {
    entity: u64,
    health: u32,
    mana: u32,
    stamina: u32,
}

/// Set an entity's health, mana and stamina
#[utoipa::path(post, path = "/vitals", request_body = Vitals, responses((status = 202)))]
pub(super) async fn post_vitals(
    State(admin): State<Arc<Admin>>,
    Json(Vitals { entity, health, mana, stamina }): Json<Vitals>,
) -> Result<StatusCode, Failure> {
    tracing::info!(entity, health, mana, stamina, "setting vitals");
    admin.act(EntityId(entity), &SetVitals::new(health, mana, stamina))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Saves {
    paused: bool,
}

/// Leave out the periodic saves, on a server that allows faults
#[utoipa::path(put, path = "/saves", request_body = Saves, responses((status = 204)))]
pub(super) async fn put_saves(
    State(admin): State<Arc<Admin>>,
    Json(Saves { paused }): Json<Saves>,
) -> Result<StatusCode, Failure> {
    crate::faults::require_allowed(&admin)?;
    tracing::warn!(paused, "periodic saves switched");
    admin.monitors.iter().for_each(|monitor| monitor.set_saves_paused(paused));
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Creatures {
    resting: bool,
}

/// Make wandering creatures stand still, or walk again
#[utoipa::path(put, path = "/creatures", request_body = Creatures, responses((status = 204)))]
pub(super) async fn put_creatures(
    State(admin): State<Arc<Admin>>,
    Json(Creatures { resting }): Json<Creatures>,
) -> StatusCode {
    tracing::info!(resting, "creatures switched");
    admin.monitors.iter().for_each(|monitor| monitor.set_creatures_resting(resting));
    StatusCode::NO_CONTENT
}
