//! Grants, and the orders of a studio's shop. Each id is granted once, and refunded once.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use serde::Deserialize;
use throng_realm::Request;
use throng_realm::ledger::{self, Holder, Move, Reversed, Transaction};
use throng_realm::limits::MOVES;
use utoipa::ToSchema;

use super::reversals::Outcome;
use super::{Admin, Failure, Posted, Reply};
use crate::admin::players;
use crate::http::Body;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::admin) struct Goods {
    /// A second grant with it changes nothing.
    id: String,
    /// Amounts by currency.
    #[serde(default)]
    currencies: BTreeMap<String, u64>,
    /// Counts by template.
    #[serde(default)]
    items: BTreeMap<String, u32>,
}

/// `reason` also begins the transaction's id.
pub(in crate::admin) async fn give(
    admin: &Admin,
    (reason, source): (&str, &str),
    taker: Holder,
    goods: Goods,
) -> Reply<Posted> {
    let currencies = goods.currencies.into_iter();
    let mut all = Vec::from_iter(
        currencies.map(|(currency, amount)| ledger::Goods::Currency { currency, amount }),
    );
    for (template, total) in goods.items {
        let stack = admin
            .realm
            .book
            .load()
            .rules()
            .items
            .get(throng_content::key_of(&template))
            .map(|it| u32::from(it.stack));
        let stack = stack
            .ok_or_else(|| Failure::not_found(format!("the world has no item {template:?}")))?;
        // The realm refuses one too many, and a count of none.
        let counts = (0..total.max(1))
            .step_by(stack as usize)
            .take(MOVES + 1)
            .map(|given| stack.min(total - given));
        all.extend(counts.map(|count| ledger::Goods::NewItem {
            template: template.clone(),
            count,
            version: 0,
            data: Vec::new(),
        }));
    }
    if goods.id.is_empty() {
        return Err(throng_realm::Refusal::BAD_TEXT.into());
    }
    let moves = all.into_iter().map(|goods| Move {
        giver: Holder::Source(source.into()),
        taker: taker.clone(),
        goods,
    });
    super::post(
        admin,
        Transaction {
            id: format!("{reason}/{}", goods.id),
            reason: reason.into(),
            moves: moves.collect(),
        },
    )
    .await
}

/// It has `player` or `account`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::admin) struct Order {
    /// The shop's own.
    id: String,
    /// A character's name, or `id:` and its id.
    player: Option<String>,
    /// An account, for all of its characters.
    account: Option<u64>,
    #[serde(default)]
    currencies: BTreeMap<String, u64>,
    #[serde(default)]
    items: BTreeMap<String, u32>,
}

/// Deliver an order from `source:shop`, once, to a player who is online or not
#[utoipa::path(post, path = "/orders", request_body = Order, responses((status = 200, body = Posted)))]
pub(in crate::admin) async fn grant(
    State(admin): State<Arc<Admin>>,
    Body(order): Body<Order>,
) -> Reply<Posted> {
    let Order { id, player, account, currencies, items } = order;
    let taker = match (player, account) {
        (Some(player), None) => match players::find(&admin, &player).await? {
            character if character.erase_at_s.is_none() => Holder::Character(character.id),
            _ => {
                let problem = format!("{player:?} has been deleted; deliver to its account");
                return Err(Failure::not_found(problem));
            }
        },
        (None, Some(account)) => Holder::Account(account),
        _ => return Err(Failure::bad_request("name one of player and account")),
    };
    give(&admin, ("order", "shop"), taker, Goods { id, currencies, items }).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::admin) struct Refund {
    /// Take back what is left. Otherwise it is refused unless the player still has all of it.
    #[serde(default)]
    partial: bool,
}

/// Take an order back, once
#[utoipa::path(post, path = "/orders/{id}/refund", params(("id" = String, Path)), request_body = Refund, responses((status = 200, body = Outcome)))]
pub(in crate::admin) async fn refund(
    State(admin): State<Arc<Admin>>,
    Path(id): Path<String>,
    Body(Refund { partial }): Body<Refund>,
) -> Reply<Outcome> {
    let reversed: Reversed =
        admin.realm.ask(Request::Refund { id: format!("order/{id}"), is_partial: partial }).await?;
    Ok(Json(Outcome::new(reversed, true)))
}
