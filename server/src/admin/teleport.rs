//! `POST /api/v1/teleport`: sends an entity to any place in the game.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use throng_codec::EntityId;
use throng_codec::quantise::{metres, units};
use throng_content::limits::MAX_HEIGHT_M;
use throng_core::actions::Teleport;
use throng_core::{Destination, Instance};

use super::{Admin, Refusal};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    entity: u64,
    map: String,
    #[serde(default)]
    copy: u64,
    position_m: Option<[f32; 2]>,
    height_m: Option<f32>,
}

pub(super) async fn post(
    State(admin): State<Arc<Admin>>,
    Json(request): Json<Request>,
) -> Result<StatusCode, Refusal> {
    let refuse = |problem: String| Err((StatusCode::BAD_REQUEST, problem + "\n"));
    let Some(map) = admin.game.map_named(&request.map) else {
        return refuse(format!(
            "there is no map {:?}; use a map file's name without its extension",
            request.map
        ));
    };
    let [width_m, length_m] = admin.game.level(map).outline().extent().map(metres);
    if request
        .position_m
        .is_some_and(|[x, y]| !((0.0..width_m).contains(&x) && (0.0..length_m).contains(&y)))
    {
        return refuse(format!("position_m is off the map; keep it within {width_m} x {length_m}"));
    } else if request
        .height_m
        .is_some_and(|height| !(0.0..=MAX_HEIGHT_M as f32).contains(&height.abs()))
    {
        return refuse(format!("height_m is out of range; use -{MAX_HEIGHT_M} to {MAX_HEIGHT_M}"));
    }
    let (position, height) =
        (request.position_m.map(|at| at.map(units)), request.height_m.map(units));
    let to = Destination::new(Instance::new(map, request.copy), position, height);
    tracing::info!(entity = request.entity, map = request.map, copy = request.copy, "teleporting");
    admin.act(EntityId(request.entity), &Teleport::new(to))
}
