//! `/api/v1/faults`, on a server that allows them.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use throng_codec::EntityId;
use utoipa::ToSchema;

use super::Admin;
use crate::faults::{Fault, Injection, Panic, Stall, require_allowed};
use crate::http::{Body, Failure, Id, Reply};

#[derive(Serialize, ToSchema)]
pub(super) struct Faults {
    faults: Vec<Fault>,
}

/// List the faults that are running
#[utoipa::path(get, path = "/faults", responses((status = 200, body = Faults)))]
pub(super) async fn list(State(admin): State<Arc<Admin>>) -> Json<Faults> {
    Json(Faults { faults: admin.faults.list() })
}

/// Inflict a fault
#[utoipa::path(post, path = "/faults", request_body = Injection, responses((status = 200, body = Fault)))]
pub(super) async fn start(
    State(admin): State<Arc<Admin>>,
    Body(injection): Body<Injection>,
) -> Reply<Fault> {
    admin.faults.start(&admin, injection).await.map(Json)
}

/// End a fault
#[utoipa::path(delete, path = "/faults/{id}", params(("id" = u64, Path)), responses((status = 200, body = Faults)))]
pub(super) async fn end(State(admin): State<Arc<Admin>>, Id(id): Id) -> Reply<Faults> {
    let faults = admin.faults.end(|it| it.id == id).await;
    if faults.is_empty() {
        return Err(Failure::not_found(
            "no fault with that id is running; see `throng fault list`",
        ));
    }
    Ok(Json(Faults { faults }))
}

/// End all faults
#[utoipa::path(delete, path = "/faults", responses((status = 200, body = Faults)))]
pub(super) async fn end_all(State(admin): State<Arc<Admin>>) -> Json<Faults> {
    Json(Faults { faults: admin.faults.end(|_| true).await })
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Strike {
    Panic { entity: u64 },
    Stall { entity: u64, seconds: u16 },
}

/// Make the game panic or hang once, wherever an entity is
#[utoipa::path(post, path = "/strikes", request_body = Strike, responses((status = 202)))]
pub(super) async fn strike(
    State(admin): State<Arc<Admin>>,
    Body(strike): Body<Strike>,
) -> Result<StatusCode, Failure> {
    require_allowed(&admin)?;
    tracing::warn!(?strike, "injecting a fault");
    match strike {
        Strike::Panic { entity } => admin.act(EntityId(entity), &Panic::new()),
        Strike::Stall { entity, seconds } => admin.act(EntityId(entity), &Stall::new(seconds)),
    }
}
