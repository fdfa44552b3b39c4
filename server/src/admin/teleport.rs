//! `POST /api/v1/teleport`: sends an entity to any place in the game.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use throng_codec::EntityId;
use throng_codec::quantise::{metres, units};
use throng_content::limits::MAX_HEIGHT_M;
use throng_core::actions::Teleport;
use throng_core::{Destination, Instance};
use utoipa::ToSchema;

use super::Admin;
use crate::http::Failure;

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Teleport)]
pub(super) struct Request {
    pub entity: u64,
    pub map: String,
    #[serde(default)]
    pub copy: u64,
    /// Without one it is anywhere.
    pub position_m: Option<[f32; 2]>,
    /// For the highest floor up to it. Without one it is the lowest.
    pub height_m: Option<f32>,
}

/// Send any entity to any place
#[utoipa::path(post, path = "/teleport", request_body = Request, responses((status = 202)))]
pub(super) async fn post(
    State(admin): State<Arc<Admin>>,
    Json(request): Json<Request>,
) -> Result<StatusCode, Failure> {
    let refuse = |problem: String| Err(Failure::bad_request(problem));
    let map = super::map::find(&admin, &request.map)?;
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
