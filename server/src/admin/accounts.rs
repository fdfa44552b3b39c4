//! `/api/v1/accounts`: what operators do to accounts.

use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::routing::{get, post, put};
use axum::{Json, Router};
use serde::{Deserialize, Serialize};
use throng_codec::login;
use throng_realm::{Account, Ban, Request, Who};
use tracing::info;

use super::Admin;
use crate::login::failure::{Failure, Reply};
use crate::login::passes::Purpose;
use crate::login::request::{Body, Id};
use crate::login::{characters, srp};
use crate::node::unix_s;

pub(super) fn routes() -> Router<Arc<Admin>> {
    Router::new()
        .route("/accounts", get(search).post(create))
        .route("/accounts/{id}", get(find))
        .route("/accounts/{id}/ban", put(ban).delete(unban))
        .route("/accounts/{id}/role", put(set_role))
        .route("/accounts/{id}/reset", post(reset))
}

/// An account without its credential.
#[derive(Serialize)]
struct Record {
    id: u64,
    name: Option<String>,
    external_id: Option<String>,
    is_guest: bool,
    has_password: bool,
    role: String,
    ban: Option<login::Ban>,
    created_s: u64,
    logged_in_s: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    characters: Option<Vec<login::Character>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reset: Option<ResetCode>,
}

#[derive(Serialize)]
struct ResetCode {
    code: String,
    expires_s: u64,
}

impl From<Account> for Record {
    fn from(account: Account) -> Self {
        Self {
            id: account.login.account,
            name: account.name,
            external_id: account.external,
            is_guest: account.is_guest,
            has_password: account.credential.as_deref().and_then(srp::decode).is_some(),
            role: account.role.to_string(),
            ban: account.ban.map(|ban| login::Ban::new(ban.until_s, ban.reason)),
            created_s: account.created_s,
            logged_in_s: Some(account.logged_in_s).filter(|&at_s| at_s > 0),
            characters: None,
            reset: None,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Search {
    name: Option<String>,
    external_id: Option<String>,
}

async fn search(
    State(admin): State<Arc<Admin>>,
    search: Result<Query<Search>, QueryRejection>,
) -> Reply<Record> {
    match search.map(|Query(search)| (search.name, search.external_id)) {
        Ok((Some(name), None)) => with_characters(&admin, Who::Name(name)).await,
        Ok((None, Some(id))) => with_characters(&admin, Who::External(id)).await,
        _ => Err(Failure::bad_request("no one account is named; add ?name= or ?external_id=")),
    }
}

async fn find(State(admin): State<Arc<Admin>>, Id(id): Id) -> Reply<Record> {
    with_characters(&admin, Who::Id(id)).await
}

async fn with_characters(admin: &Admin, who: Who) -> Reply<Record> {
    let record = Record::from(admin.realm.ask::<Account>(Request::FindAccount(who)).await?);
    let owned: Vec<_> = admin.realm.ask(Request::CharactersOf(Who::Id(record.id))).await?;
    Ok(Json(Record {
        characters: Some(
            owned.into_iter().map(|it| characters::show(&admin.rulebook().load(), it)).collect(),
        ),
        ..record
    }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewAccount {
    name: String,
}

/// The player sets the password with the code, so that neither operator nor server sees it.
async fn create(State(admin): State<Arc<Admin>>, Body(new): Body<NewAccount>) -> Reply<Record> {
    let request = Request::Register { name: new.name, credential: Vec::new() };
    let account: Account = admin.realm.ask(request).await?;
    info!(account = account.login.account, name = ?account.name, "account made");
    Ok(with_reset_code(&admin, account))
}

async fn reset(State(admin): State<Arc<Admin>>, Id(id): Id) -> Reply<Record> {
    let account = admin.realm.ask(Request::ResetCredential(Who::Id(id))).await?;
    info!(account = id, "password reset");
    Ok(with_reset_code(&admin, account))
}

fn with_reset_code(admin: &Admin, account: Account) -> Json<Record> {
    let (code, expires_s) = admin.keys.issue(Purpose::Reset, account.login);
    Json(Record { reset: Some(ResetCode { code, expires_s }), ..account.into() })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewBan {
    reason: String,
    seconds: Option<std::num::NonZeroU32>,
}

async fn ban(
    State(admin): State<Arc<Admin>>,
    Id(id): Id,
    Body(NewBan { reason, seconds }): Body<NewBan>,
) -> Reply<Record> {
    let until_s = seconds.map(|seconds| unix_s() + u64::from(seconds.get()));
    let request = Request::SetBan(Who::Id(id), Some(Ban { until_s, reason: reason.clone() }));
    let account: Account = admin.realm.ask(request).await?;
    info!(account = id, until_s, ?reason, "account banned");
    Ok(Json(account.into()))
}

async fn unban(State(admin): State<Arc<Admin>>, Id(id): Id) -> Reply<Record> {
    let account: Account = admin.realm.ask(Request::SetBan(Who::Id(id), None)).await?;
    info!(account = id, "ban lifted");
    Ok(Json(account.into()))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewRole {
    role: String,
}

async fn set_role(
    State(admin): State<Arc<Admin>>,
    Id(id): Id,
    Body(NewRole { role }): Body<NewRole>,
) -> Reply<Record> {
    let unknown = |cure| Failure::bad_request(format!("there is no role {role:?}; {cure}"));
    let request = Request::SetRole(Who::Id(id), role.parse().map_err(unknown)?);
    let account: Account = admin.realm.ask(request).await?;
    info!(account = id, role, "role set");
    Ok(Json(account.into()))
}
