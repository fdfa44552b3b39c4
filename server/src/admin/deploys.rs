//! `/api/v1/deploys`.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Admin;
use crate::deploy::releases::Record;
use crate::deploy::{self, Patch};
use crate::http::{Body, Reply};

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct Deploys {
    /// The deploy whose world holds. Without one it is the configured world.
    pub in_force: Option<u64>,
    /// Newest first.
    pub deploys: Vec<Record>,
}

/// List the deploys
#[utoipa::path(get, path = "/deploys", responses((status = 200, body = Deploys)))]
pub(super) async fn list(State(admin): State<Arc<Admin>>) -> Json<Deploys> {
    let releases = &admin.live.lock().await.stored.releases;
    Json(Deploys {
        in_force: releases.world,
        deploys: releases.records.iter().rev().cloned().collect(),
    })
}

/// Validate a world and settings, and start their canary
#[utoipa::path(post, path = "/deploys", request_body = Patch, responses((status = 200, body = Record)))]
pub(super) async fn begin(
    State(admin): State<Arc<Admin>>,
    Body(patch): Body<Patch>,
) -> Reply<Record> {
    deploy::begin(&admin, patch).await.map(Json)
}

/// Promote the deploy that is in its canary now
#[utoipa::path(post, path = "/deploys/promote", responses((status = 200, body = Record)))]
pub(super) async fn promote(State(admin): State<Arc<Admin>>) -> Reply<Record> {
    deploy::promote(&admin).await.map(Json)
}

/// End the canary, or else undo the last promoted deploy
#[utoipa::path(post, path = "/deploys/rollback", responses((status = 200, body = Record)))]
pub(super) async fn roll_back(State(admin): State<Arc<Admin>>) -> Reply<Record> {
    deploy::roll_back(&admin).await.map(Json)
}
