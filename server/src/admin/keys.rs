//! `/api/v1/keys`: rotating keys, and taking changed files at once.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use tokio::task::spawn_blocking;

use super::Admin;
use crate::data_folder::{SERVICE_KEY, TOKEN_KEY};
use crate::http::{Failure, Reply};
use crate::login::keys::Outcomes;

type Report = BTreeMap<&'static str, String>;

/// Take changed keys and certificates at once
#[utoipa::path(post, path = "/keys/reload", responses((status = 200, body = BTreeMap<String, String>)))]
pub(super) async fn reload(State(admin): State<Arc<Admin>>) -> Reply<Report> {
    let outcomes = spawn_blocking(move || admin.keys.reload()).await.map_err(Failure::internal)?;
    match outcomes.values().find_map(|outcome| outcome.as_ref().err()) {
        Some(problem) => Err(Failure::new(StatusCode::CONFLICT, "bad_file", problem)),
        None => Ok(report(outcomes)),
    }
}

/// Replace the token key
#[utoipa::path(post, path = "/keys/token/rotate", responses((status = 200, body = BTreeMap<String, String>)))]
pub(super) async fn rotate_token(State(admin): State<Arc<Admin>>) -> Reply<Report> {
    rotate(admin, TOKEN_KEY).await
}

/// Replace the service key
#[utoipa::path(post, path = "/keys/service/rotate", responses((status = 200, body = BTreeMap<String, String>)))]
pub(super) async fn rotate_service(State(admin): State<Arc<Admin>>) -> Reply<Report> {
    rotate(admin, SERVICE_KEY).await
}

async fn rotate(admin: Arc<Admin>, file: &'static str) -> Reply<Report> {
    let rotated = spawn_blocking(move || admin.keys.rotate(file)).await;
    rotated.map_err(Failure::internal)?.map(report).map_err(Failure::internal)
}

fn report(outcomes: Outcomes) -> Json<Report> {
    let word = |is_new| if is_new { "rotated" } else { "unchanged" }.into();
    let words =
        outcomes.into_iter().map(|(key, outcome)| (key, outcome.map_or_else(|it| it, word)));
    Json(words.collect())
}
