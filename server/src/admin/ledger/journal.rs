//! The routes that read the journal. They never wait for the realm, nor it for them.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use serde::Deserialize;
use throng_realm::store::sql::{Extract, Question, Snapshot, Subject, Unknown};
use tokio::sync::Semaphore;

use super::{Admin, Failure, holder};
use crate::db::DEFAULT_PAGE;

/// The connections that these routes have open at once. Further requests wait for one.
static READERS: Semaphore = Semaphore::const_new(4);

/// How long one takes at most, with that wait.
const PATIENCE: Duration = Duration::from_secs(10);

type Reply = Result<Json<Extract>, Failure>;
type Parameters<T> = Result<Query<T>, QueryRejection>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Paging {
    from: Option<u64>,
    limit: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Search {
    id: String,
}

pub(super) async fn of_holder(
    State(admin): State<Arc<Admin>>,
    Path(name): Path<String>,
    paging: Parameters<Paging>,
) -> Reply {
    history(&admin, Subject::Holder(holder("holder", &name)?), paging).await
}

pub(super) async fn of_item(
    State(admin): State<Arc<Admin>>,
    Path(id): Path<String>,
    paging: Parameters<Paging>,
) -> Reply {
    let id = id.parse().map_err(|_| Failure::malformed("an item's id is a number".into()))?;
    history(&admin, Subject::Item(id), paging).await
}

pub(super) async fn by_number(State(admin): State<Arc<Admin>>, Path(text): Path<String>) -> Reply {
    let cure =
        "this is no transaction's number; for an id, use /ledger/transactions?id=operator/ID";
    ask(&admin, Question::Number(text.parse().map_err(|_| Failure::malformed(cure.into()))?)).await
}

pub(super) async fn by_id(State(admin): State<Arc<Admin>>, search: Parameters<Search>) -> Reply {
    ask(&admin, Question::Id(checked(search)?.id)).await
}

async fn history(admin: &Admin, subject: Subject, paging: Parameters<Paging>) -> Reply {
    let Paging { from, limit } = checked(paging)?;
    ask(admin, Question::History { subject, from, limit: limit.unwrap_or(DEFAULT_PAGE) }).await
}

fn checked<T>(parameters: Parameters<T>) -> Result<T, Failure> {
    parameters.map(|query| query.0).map_err(|rejection| Failure::malformed(rejection.body_text()))
}

async fn ask(admin: &Admin, question: Question) -> Reply {
    let read = async {
        let _turn = READERS.acquire().await;
        let mut snapshot = Snapshot::open(admin.realm.database()).await?;
        let answer = snapshot.ask(question).await;
        snapshot.close().await;
        answer
    };
    let unavailable = |message| Failure {
        status: StatusCode::SERVICE_UNAVAILABLE,
        error: "unavailable",
        message,
    };
    let answer = tokio::time::timeout(PATIENCE, read)
        .await
        .map_err(|_| unavailable("the database has not answered in time; try again".into()))?
        .map_err(|error| unavailable(error.to_string()))?;
    answer.map(Json).map_err(|unknown| {
        let (status, error) = match unknown {
            Unknown::From | Unknown::Limit => return Failure::malformed(unknown.to_string()),
            Unknown::Pruned => (StatusCode::GONE, "pruned"),
            _ => (StatusCode::NOT_FOUND, "not_found"),
        };
        Failure { status, error, message: unknown.to_string() }
    })
}
