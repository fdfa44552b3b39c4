//! Exports and erases an account.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use serde_json::{Map, Value, json};
use throng_realm::store::{self, Column};
use throng_realm::{Account, Request, Who};
use utoipa::ToSchema;

use super::accounts::{self, AccountId, Record};
use super::{Admin, reading};
use crate::http::Reply;

/// The columns that would let somebody into the account.
const SECRETS: [&str; 3] = ["credential", "identity", "logins"];

#[derive(Serialize, ToSchema)]
pub(super) struct Export {
    account: Record,
    /// Every row that is about it or its characters, by table. Bytes are in hex.
    #[schema(value_type = BTreeMap<String, Vec<Object>>)]
    tables: BTreeMap<&'static str, Vec<Map<String, Value>>>,
}

/// All that the database has about an account, apart from the journal and its secrets
#[utoipa::path(get, path = "/accounts/{id}/export", params(AccountId), responses((status = 200, body = Export)))]
pub(super) async fn export(
    State(admin): State<Arc<Admin>>,
    AccountId(id): AccountId,
) -> Reply<Export> {
    let account = accounts::with_characters(&admin, Who::Id(id)).await?.0;
    let cell = |(column, value): (&Column, store::Value)| {
        let value = match value {
            store::Value::Null => Value::Null,
            store::Value::Integer(number) => json!(number),
            store::Value::Text(text) => json!(text),
            store::Value::Bytes(bytes) => json!(hex::encode(bytes)),
        };
        (!SECRETS.contains(&column.name)).then(|| (column.name.into(), value))
    };
    let tables = reading::read(&admin, async move |it| it.rows_about(id).await)
        .await?
        .into_iter()
        .map(|(table, rows)| {
            (
                table.name,
                rows.into_iter()
                    .map(|row| table.columns.iter().zip(row).filter_map(cell).collect())
                    .collect(),
            )
        });
    Ok(Json(Export { account, tables: tables.collect() }))
}

/// Erase an account for good: its name, its password, its characters and all that they have
#[utoipa::path(delete, path = "/accounts/{id}", params(AccountId), responses((status = 200, body = Record)))]
pub(super) async fn erase(
    State(admin): State<Arc<Admin>>,
    AccountId(id): AccountId,
) -> Reply<Record> {
    let account: Account = admin.realm.ask(Request::EraseAccount(Who::Id(id))).await?;
    tracing::info!(account = id, "account erased");
    Ok(Json(account.into()))
}
