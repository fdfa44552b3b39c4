//! `/api/v1/ledger`: operators' transactions, what a holder has, and the journal.

mod failure;
mod journal;
mod posting;

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};
use throng_realm::Request;
use throng_realm::ledger::{Holder, Holdings, Item};

use self::failure::Failure;
use super::Admin;

type Reply = Result<Json<Value>, Failure>;

pub(super) fn routes() -> Router<Arc<Admin>> {
    Router::new()
        .route("/ledger/transactions", post(posting::post).get(journal::by_id))
        .route("/ledger/transactions/{number}", get(journal::by_number))
        .route("/ledger/holders/{holder}", get(holdings))
        .route("/ledger/holders/{holder}/history", get(journal::of_holder))
        .route("/ledger/items/{id}/history", get(journal::of_item))
}

async fn holdings(State(admin): State<Arc<Admin>>, Path(name): Path<String>) -> Reply {
    let request = Request::Holdings(holder("holder", &name)?);
    let Holdings { balances, items, .. } = admin.realm.ask(request).await?;
    let items = items.into_iter().map(|item| {
        let data = hex::encode(&item.data);
        let Item { id, template, count, version, place, quality, .. } = item;
        json!({
            "id": id, "template": template, "count": count, "version": version, "data": data,
            "area": place.area.name(), "rarity": quality.rarity.name(), "bound": quality.is_bound,
            "durability": quality.durability, "max_durability": quality.max_durability,
        })
    });
    Ok(Json(json!({ "balances": balances, "items": items.collect::<Value>() })))
}

fn holder(field: &str, name: &str) -> Result<Holder, Failure> {
    name.parse().map_err(|cure| Failure::malformed(format!("{field} names no holder; {cure}")))
}
