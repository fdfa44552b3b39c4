//! `/api/v1/ledger`: operators' transactions, what a holder has, and the journal.

pub(super) mod flows;
pub(super) mod journal;
pub(super) mod orders;
pub(super) mod posting;
pub(super) mod reversals;

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use serde::Serialize;
use throng_realm::Request;
use throng_realm::ledger::{self, Holder, Holdings, Receipt, Transaction};
use utoipa::ToSchema;

use super::Admin;
use crate::http::{Failure, Reply};

#[derive(Serialize, ToSchema)]
pub(super) struct Belongings {
    balances: BTreeMap<String, i64>,
    items: Vec<Item>,
}

#[derive(Serialize, ToSchema)]
struct Item {
    id: u64,
    template: String,
    count: u32,
    version: u16,
    /// In hex.
    data: String,
    area: &'static str,
    rarity: &'static str,
    bound: bool,
    durability: u32,
    max_durability: u32,
}

/// A transaction that has been committed.
#[derive(Serialize, ToSchema)]
pub(super) struct Posted {
    transaction: u64,
    /// The ids of those that it has moved or made.
    items: Vec<u64>,
    /// It had been committed before, and nothing has moved now.
    repeat: bool,
}

async fn post(admin: &Admin, transaction: Transaction) -> Reply<Posted> {
    let Receipt { number, items, is_repeat, .. } =
        admin.realm.ask(Request::Post(transaction)).await?;
    Ok(Json(Posted { transaction: number, items, repeat: is_repeat }))
}

/// What a holder has
#[utoipa::path(get, path = "/ledger/holders/{holder}", params(("holder" = String, Path, example = "character:7")), responses((status = 200, body = Belongings)))]
pub(super) async fn holdings(
    State(admin): State<Arc<Admin>>,
    Path(name): Path<String>,
) -> Reply<Belongings> {
    belongings(&admin, holder("holder", &name)?).await.map(Json)
}

pub(super) async fn belongings(admin: &Admin, holder: Holder) -> Result<Belongings, Failure> {
    let Holdings { balances, items, .. } = admin.realm.ask(Request::Holdings(holder)).await?;
    let show = |ledger::Item { id, template, count, version, data, place, quality, .. }| Item {
        id,
        template,
        count,
        version,
        data: hex::encode(data),
        area: place.area.name(),
        rarity: quality.rarity.name(),
        bound: quality.is_bound,
        durability: quality.durability.into(),
        max_durability: quality.max_durability.into(),
    };
    Ok(Belongings { balances, items: items.into_iter().map(show).collect() })
}

fn holder(field: &str, name: &str) -> Result<Holder, Failure> {
    name.parse().map_err(|cure| malformed(format!("{field} names no holder; {cure}")))
}

fn malformed(message: String) -> Failure {
    Failure::new(StatusCode::BAD_REQUEST, "malformed", message)
}
