//! `POST /api/v1/faults`: makes the game's code panic or hang, to rehearse what happens then.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use throng_codec::{EntityId, Message, wire_structs};
use throng_core::{Game, GameError};

use super::{Admin, Refusal};

wire_structs! {
    struct Panic = 100 {}

    struct Stall = 101 {
        seconds: u16,
    }
}

/// Each strikes wherever the entity is.
#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Request {
    Panic { entity: u64 },
    Stall { entity: u64, seconds: u16 },
}

pub(crate) fn allow(game: &mut Game) -> Result<(), GameError> {
    game.on_action(Panic::TAG, |_, _, _| panic!("a fault was injected"))?;
    game.on_action(Stall::TAG, |_, _, envelope| {
        let seconds = envelope.decode().map_or(0, |Stall { seconds }| seconds);
        std::thread::sleep(Duration::from_secs(seconds.into()));
    })
}

pub(super) fn require_allowed(admin: &Admin) -> Result<(), Refusal> {
    let cure = "faults are off; start the server with allow_faults = true\n";
    if admin.allows_faults { Ok(()) } else { Err((StatusCode::FORBIDDEN, cure.into())) }
}

pub(super) async fn post(
    State(admin): State<Arc<Admin>>,
    Json(request): Json<Request>,
) -> Result<StatusCode, Refusal> {
    require_allowed(&admin)?;
    tracing::warn!(?request, "injecting a fault");
    match request {
        Request::Panic { entity } => admin.act(EntityId(entity), &Panic::new()),
        Request::Stall { entity, seconds } => admin.act(EntityId(entity), &Stall::new(seconds)),
    }
}
