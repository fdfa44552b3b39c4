//! `POST /api/v1/ledger/transactions`.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::extract::rejection::JsonRejection;
use serde::Deserialize;
use throng_realm::ledger::{Goods, Move, Transaction};
use utoipa::ToSchema;

use super::{Admin, Failure, Posted, Reply, holder, malformed};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "an object with id, reason and moves")]
#[schema(as = Transaction)]
pub(in crate::admin) struct Body {
    id: String,
    reason: String,
    moves: Vec<MoveBody>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "an object with from, to and what moves")]
#[schema(as = Move)]
struct MoveBody {
    from: String,
    to: String,
    currency: Option<String>,
    amount: Option<u64>,
    item: Option<u64>,
    template: Option<String>,
    count: Option<u32>,
    version: Option<u16>,
    data: Option<String>,
}

/// Post any transaction, once for its id
#[utoipa::path(post, path = "/ledger/transactions", request_body = Body, responses((status = 200, body = Posted)))]
pub(in crate::admin) async fn post(
    State(admin): State<Arc<Admin>>,
    body: Result<Json<Body>, JsonRejection>,
) -> Reply<Posted> {
    let Json(Body { id, reason, moves }) = body.map_err(|rejection| match rejection {
        JsonRejection::JsonDataError(_) => malformed(rejection.body_text()),
        _ => Failure::new(rejection.status(), "malformed", rejection.body_text()),
    })?;
    let moves =
        moves.into_iter().enumerate().map(|(place, it)| it.check(&format!("moves[{place}]")));
    let transaction = Transaction { id, reason, moves: moves.collect::<Result<_, _>>()? };
    super::post(&admin, transaction).await
}

impl MoveBody {
    fn check(self, field: &str) -> Result<Move, Failure> {
        let malformed = |problem: &str| malformed(format!("{field}{problem}"));
        let giver = holder(&format!("{field}.from"), &self.from)?;
        let taker = holder(&format!("{field}.to"), &self.to)?;
        if self.template.is_none()
            && (self.count.is_some() || self.version.is_some() || self.data.is_some())
        {
            return Err(malformed(" has count, version or data, which only go with template"));
        }
        let goods = match (self.currency, self.amount, self.item, self.template) {
            (Some(currency), Some(amount), None, None) => Goods::Currency { currency, amount },
            (None, None, Some(item), None) => Goods::Item(item),
            (None, None, None, Some(template)) => {
                let data = hex::decode(self.data.unwrap_or_default())
                    .map_err(|_| malformed(".data is not hex; write two digits for each byte"))?;
                let (count, version) = (self.count.unwrap_or(1), self.version.unwrap_or(0));
                Goods::NewItem { template, count, version, data }
            }
            _ => return Err(malformed(" needs one of: currency with amount, item, or template")),
        };
        Ok(Move { giver, taker, goods })
    }
}
