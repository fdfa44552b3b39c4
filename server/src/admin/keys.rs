//! `/api/v1/keys`: rotating keys, and taking changed files at once.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::post;
use axum::{Json, Router};
use tokio::task::spawn_blocking;

use super::Admin;
use crate::data_folder::{SERVICE_KEY, TOKEN_KEY};
use crate::login::failure::{Failure, Reply};
use crate::login::keys::Outcomes;

type Report = BTreeMap<&'static str, String>;

pub(super) fn routes() -> Router<Arc<Admin>> {
    Router::new()
        .route("/keys/reload", post(reload))
        .route("/keys/token/rotate", post(|State(admin)| rotate(admin, TOKEN_KEY)))
        .route("/keys/service/rotate", post(|State(admin)| rotate(admin, SERVICE_KEY)))
}

async fn reload(State(admin): State<Arc<Admin>>) -> Reply<Report> {
    let outcomes = spawn_blocking(move || admin.keys.reload()).await.map_err(Failure::internal)?;
    match outcomes.values().find_map(|outcome| outcome.as_ref().err()) {
        Some(problem) => Err(Failure::new(StatusCode::CONFLICT, "bad_file", problem)),
        None => Ok(report(outcomes)),
    }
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
