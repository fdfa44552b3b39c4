//! `POST /api/v1/ledger/reversals`.

use std::collections::BTreeSet;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use throng_realm::Request;
use throng_realm::ledger::{Reversal, Reversed, Undoing};
use throng_realm::limits::REVERSALS;
use utoipa::ToSchema;

use super::{Admin, Failure, Reply};
use crate::http::Body;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Reversal)]
pub(in crate::admin) struct Wish {
    /// Up to 100 numbers. All are undone, newest first, or none.
    transactions: BTreeSet<u64>,
    /// Leave out what a holder no longer has.
    #[serde(default)]
    partial: bool,
    /// The plan of a dry run. Without it this is a dry run.
    confirm: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Reversed)]
pub(in crate::admin) struct Outcome {
    /// Otherwise it was a dry run.
    done: bool,
    /// What confirms a dry run, unless there is an obstacle.
    plan: Option<String>,
    obstacle: Option<String>,
    #[schema(value_type = Vec<Object>)]
    steps: Vec<Undoing>,
}

impl Outcome {
    pub fn new(Reversed { plan, steps, obstacle, .. }: Reversed, done: bool) -> Self {
        let obstacle = obstacle.map(|(number, refusal)| {
            let cause = match refusal {
                throng_realm::Refusal::NOT_ENOUGH | throng_realm::Refusal::NOT_HELD => {
                    "what it has moved has moved on; add the later transactions, or allow a partial reversal".into()
                }
                throng_realm::Refusal::RESERVED => {
                    "it leads into or out of the mail, an auction, a buy-back or a guild's bank; add the transaction on the other side".into()
                }
                other => other.to_string(),
            };
            format!("transaction {number}: {cause}")
        });
        Self {
            done,
            plan: (!done && obstacle.is_none()).then(|| format!("{plan:016x}")),
            obstacle,
            steps,
        }
    }
}

/// Undo transactions of the journal: first as a dry run, and then with its plan
#[utoipa::path(post, path = "/ledger/reversals", request_body = Wish, responses((status = 200, body = Outcome)))]
pub(in crate::admin) async fn post(
    State(admin): State<Arc<Admin>>,
    Body(Wish { transactions, partial, confirm }): Body<Wish>,
) -> Reply<Outcome> {
    if !(1..=REVERSALS).contains(&transactions.len()) {
        return Err(Failure::bad_request(format!("name 1 to {REVERSALS} transactions")));
    }
    let plan = confirm
        .map(|it| u64::from_str_radix(&it, 16))
        .transpose()
        .or(Err(throng_realm::Refusal::PLAN_CHANGED))?;
    let reversed =
        admin.realm.ask(Request::Reverse(Reversal::new(transactions, partial, plan))).await?;
    Ok(Json(Outcome::new(reversed, plan.is_some())))
}
