//! The routes that read the journal.

use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use serde::Deserialize;
use throng_realm::store::sql::{Extract, Question, Subject, Unknown};
use utoipa::IntoParams;

use super::{Admin, Failure, holder, malformed};
use crate::admin::reading;
use crate::db::DEFAULT_PAGE;

type Reply = Result<Json<Extract>, Failure>;
type Parameters<T> = Result<Query<T>, QueryRejection>;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(in crate::admin) struct Paging {
    from: Option<u64>,
    limit: Option<usize>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(in crate::admin) struct Search {
    id: String,
}

/// A holder's transactions, newest first
#[utoipa::path(get, path = "/ledger/holders/{holder}/history", params(("holder" = String, Path), Paging), responses((status = 200, body = Object)))]
pub(in crate::admin) async fn of_holder(
    State(admin): State<Arc<Admin>>,
    Path(name): Path<String>,
    paging: Parameters<Paging>,
) -> Reply {
    history(&admin, Subject::Holder(holder("holder", &name)?), paging).await
}

/// An item's transactions, newest first
#[utoipa::path(get, path = "/ledger/items/{id}/history", params(("id" = u64, Path), Paging), responses((status = 200, body = Object)))]
pub(in crate::admin) async fn of_item(
    State(admin): State<Arc<Admin>>,
    Path(id): Path<String>,
    paging: Parameters<Paging>,
) -> Reply {
    let id = id.parse().map_err(|_| malformed("an item's id is a number".into()))?;
    history(&admin, Subject::Item(id), paging).await
}

/// A transaction by its number
#[utoipa::path(get, path = "/ledger/transactions/{number}", params(("number" = u64, Path)), responses((status = 200, body = Object)))]
pub(in crate::admin) async fn by_number(
    State(admin): State<Arc<Admin>>,
    Path(text): Path<String>,
) -> Reply {
    let cure =
        "this is no transaction's number; for an id, use /ledger/transactions?id=operator/ID";
    ask(&admin, Question::Number(text.parse().map_err(|_| malformed(cure.into()))?)).await
}

/// A transaction by its id
#[utoipa::path(get, path = "/ledger/transactions", params(Search), responses((status = 200, body = Object)))]
pub(in crate::admin) async fn by_id(
    State(admin): State<Arc<Admin>>,
    search: Parameters<Search>,
) -> Reply {
    ask(&admin, Question::Id(checked(search)?.id)).await
}

async fn history(admin: &Admin, subject: Subject, paging: Parameters<Paging>) -> Reply {
    let Paging { from, limit } = checked(paging)?;
    ask(admin, Question::History { subject, from, limit: limit.unwrap_or(DEFAULT_PAGE) }).await
}

fn checked<T>(parameters: Parameters<T>) -> Result<T, Failure> {
    parameters.map(|query| query.0).map_err(|rejection| malformed(rejection.body_text()))
}

async fn ask(admin: &Admin, question: Question) -> Reply {
    let answer = reading::read(admin, async move |it| it.ask(question).await).await?;
    answer.map(Json).map_err(|unknown| {
        let (status, error) = match unknown {
            Unknown::From | Unknown::Limit => return malformed(unknown.to_string()),
            Unknown::Pruned => (StatusCode::GONE, "pruned"),
            _ => (StatusCode::NOT_FOUND, "not_found"),
        };
        Failure::new(status, error, unknown.to_string())
    })
}
