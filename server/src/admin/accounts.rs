//! `/api/v1/accounts`: what operators do to accounts.

use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{FromRequestParts, Path, Query, State};
use axum::http::StatusCode;
use axum::http::request::Parts;
use serde::{Deserialize, Serialize};
use throng_codec::login;
use throng_realm::{Account, Ban, Request, Who};
use tracing::info;
use utoipa::{IntoParams, ToSchema};

use super::Admin;
use super::access::{Operator, Role};
use crate::http::{Body, Failure, Id, Reply};
use crate::login::passes::Purpose;
use crate::login::{characters, srp};
use crate::node::unix_s;

/// The account that a path names.
#[derive(IntoParams)]
#[into_params(names("id"), parameter_in = Path)]
pub(super) struct AccountId(
    /// An account's id, or `player:` and a character's name.
    #[param(value_type = String)]
    pub u64,
);

impl FromRequestParts<Arc<Admin>> for AccountId {
    type Rejection = Failure;

    async fn from_request_parts(head: &mut Parts, admin: &Arc<Admin>) -> Result<Self, Failure> {
        let text = Path::<String>::from_request_parts(head, admin)
            .await
            .map(|it| it.0)
            .unwrap_or_default();
        let id = match text.strip_prefix("player:") {
            Some(player) => super::players::find(admin, player).await?.account,
            None => Id::from_request_parts(head, admin).await?.0,
        };
        // Or a game master could thaw their own account, and ban those above them.
        let role = head.extensions.get::<Operator>().map(|it| it.role);
        if !head.method.is_safe() && role < Some(Role::Administrator) {
            let account: Account = admin.realm.ask(Request::FindAccount(Who::Id(id))).await?;
            if account.role > throng_realm::Role::Player {
                let problem = "that account is staff's, which only an administrator may change";
                return Err(Failure::new(StatusCode::FORBIDDEN, "forbidden", problem));
            }
        }
        Ok(Self(id))
    }
}

/// An account without its credential.
#[derive(Serialize, ToSchema)]
#[schema(as = Account)]
pub(super) struct Record {
    id: u64,
    name: Option<String>,
    external_id: Option<String>,
    is_guest: bool,
    has_password: bool,
    role: String,
    #[schema(value_type = Option<Object>)]
    ban: Option<login::Ban>,
    frozen: bool,
    created_s: u64,
    logged_in_s: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<Object>>)]
    characters: Option<Vec<login::Character>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reset: Option<ResetCode>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct ResetCode {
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
            frozen: account.is_frozen,
            created_s: account.created_s,
            logged_in_s: Some(account.logged_in_s).filter(|&at_s| at_s > 0),
            characters: None,
            reset: None,
        }
    }
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Search {
    name: Option<String>,
    external_id: Option<String>,
}

/// Find an account by its name or its external id
#[utoipa::path(get, path = "/accounts", params(Search), responses((status = 200, body = Record)))]
pub(super) async fn search(
    State(admin): State<Arc<Admin>>,
    search: Result<Query<Search>, QueryRejection>,
) -> Reply<Record> {
    match search.map(|Query(search)| (search.name, search.external_id)) {
        Ok((Some(name), None)) => with_characters(&admin, Who::Name(name)).await,
        Ok((None, Some(id))) => with_characters(&admin, Who::External(id)).await,
        _ => Err(Failure::bad_request("no one account is named; add ?name= or ?external_id=")),
    }
}

/// An account and its characters
#[utoipa::path(get, path = "/accounts/{id}", params(AccountId), responses((status = 200, body = Record)))]
pub(super) async fn find(
    State(admin): State<Arc<Admin>>,
    AccountId(id): AccountId,
) -> Reply<Record> {
    with_characters(&admin, Who::Id(id)).await
}

pub(super) async fn with_characters(admin: &Admin, who: Who) -> Reply<Record> {
    let record = Record::from(admin.realm.ask::<Account>(Request::FindAccount(who)).await?);
    let owned: Vec<_> = admin.realm.ask(Request::CharactersOf(Who::Id(record.id))).await?;
    Ok(Json(Record {
        characters: Some(
            owned.into_iter().map(|it| characters::show(&admin.realm.book.load(), it)).collect(),
        ),
        ..record
    }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct NewAccount {
    name: String,
}

/// Make an account
///
/// The player sets the password with the code, so that neither operator nor server sees it.
#[utoipa::path(post, path = "/accounts", request_body = NewAccount, responses((status = 200, body = Record)))]
pub(super) async fn create(
    State(admin): State<Arc<Admin>>,
    Body(new): Body<NewAccount>,
) -> Reply<Record> {
    let request = Request::Register { name: new.name, credential: Vec::new() };
    let account: Account = admin.realm.ask(request).await?;
    info!(account = account.login.account, name = ?account.name, "account made");
    Ok(with_reset_code(&admin, account))
}

/// Void the password, and get a code for a new one
#[utoipa::path(post, path = "/accounts/{id}/reset", params(AccountId), responses((status = 200, body = Record)))]
pub(super) async fn reset(
    State(admin): State<Arc<Admin>>,
    AccountId(id): AccountId,
) -> Reply<Record> {
    let account = admin.realm.ask(Request::ResetCredential(Who::Id(id))).await?;
    info!(account = id, "password reset");
    Ok(with_reset_code(&admin, account))
}

fn with_reset_code(admin: &Admin, account: Account) -> Json<Record> {
    let (code, expires_s) = admin.keys.issue(Purpose::Reset, account.login);
    Json(Record { reset: Some(ResetCode { code, expires_s }), ..account.into() })
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct NewBan {
    reason: String,
    /// Without them it lasts until it is lifted.
    #[schema(value_type = Option<u32>, minimum = 1)]
    seconds: Option<std::num::NonZeroU32>,
}

/// Ban an account
#[utoipa::path(put, path = "/accounts/{id}/ban", params(AccountId), request_body = NewBan, responses((status = 200, body = Record)))]
pub(super) async fn ban(
    State(admin): State<Arc<Admin>>,
    AccountId(id): AccountId,
    Body(NewBan { reason, seconds }): Body<NewBan>,
) -> Reply<Record> {
    let until_s = seconds.map(|seconds| unix_s() + u64::from(seconds.get()));
    let request = Request::SetBan(Who::Id(id), Some(Ban { until_s, reason: reason.clone() }));
    let account: Account = admin.realm.ask(request).await?;
    info!(account = id, until_s, ?reason, "account banned");
    Ok(Json(account.into()))
}

/// Lift a ban
#[utoipa::path(delete, path = "/accounts/{id}/ban", params(AccountId), responses((status = 200, body = Record)))]
pub(super) async fn unban(
    State(admin): State<Arc<Admin>>,
    AccountId(id): AccountId,
) -> Reply<Record> {
    let account: Account = admin.realm.ask(Request::SetBan(Who::Id(id), None)).await?;
    info!(account = id, "ban lifted");
    Ok(Json(account.into()))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct NewRole {
    role: String,
}

/// Make an account a player, a game_master or an administrator
#[utoipa::path(put, path = "/accounts/{id}/role", params(AccountId), request_body = NewRole, responses((status = 200, body = Record)))]
pub(super) async fn set_role(
    State(admin): State<Arc<Admin>>,
    AccountId(id): AccountId,
    Body(NewRole { role }): Body<NewRole>,
) -> Reply<Record> {
    let unknown = |cure| Failure::bad_request(format!("there is no role {role:?}; {cure}"));
    let request = Request::SetRole(Who::Id(id), role.parse().map_err(unknown)?);
    let account: Account = admin.realm.ask(request).await?;
    info!(account = id, role, "role set");
    Ok(Json(account.into()))
}

/// Keep all that an account has from changing hands
#[utoipa::path(put, path = "/accounts/{id}/freeze", params(AccountId), responses((status = 200, body = Record)))]
pub(super) async fn freeze(
    State(admin): State<Arc<Admin>>,
    AccountId(id): AccountId,
) -> Reply<Record> {
    set_frozen(&admin, id, true).await
}

/// End a freeze
#[utoipa::path(delete, path = "/accounts/{id}/freeze", params(AccountId), responses((status = 200, body = Record)))]
pub(super) async fn thaw(
    State(admin): State<Arc<Admin>>,
    AccountId(id): AccountId,
) -> Reply<Record> {
    set_frozen(&admin, id, false).await
}

async fn set_frozen(admin: &Admin, id: u64, is_frozen: bool) -> Reply<Record> {
    let account: Account = admin.realm.ask(Request::SetFrozen(Who::Id(id), is_frozen)).await?;
    info!(account = id, is_frozen, "account frozen or thawed");
    Ok(Json(account.into()))
}
