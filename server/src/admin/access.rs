//! Who may use the API: tokens, and their roles.

use std::fmt;
use std::sync::Arc;

use anyhow::Result;
use arc_swap::ArcSwap;
use axum::extract::{Path, Request, State};
use axum::http::StatusCode;
use axum::http::header::AUTHORIZATION;
use axum::middleware::Next;
use axum::response::Response;
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use utoipa::ToSchema;

use super::Admin;
use crate::cluster::http::{Principal, Service};
use crate::data_folder::{DataFolder, Secret};
use crate::http::{Body, Failure, Reply};

const FILE: &str = "operators.json";
const MAX_TOKENS: usize = 1000;

/// The name of whoever has the data folder's own token.
const OWNER: &str = "admin";

/// Each may do all that those before it may.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    ToSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub(crate) enum Role {
    /// Sees how the server is doing
    Viewer,
    /// Also inspects and moderates players
    GameMaster,
    /// Also grants, refunds, exports and erases
    Support,
    /// Also steers the server
    Administrator,
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(serde_json::json!(self).as_str().unwrap_or_default())
    }
}

/// Who makes a request.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Operator {
    pub name: String,
    pub role: Role,
}

impl Operator {
    /// For a call to another node on its behalf.
    pub fn abroad(&self) -> (Service, String) {
        (Service::Admin, serde_json::json!(self).to_string())
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Tokens {
    tokens: Vec<Token>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Token {
    operator: Operator,
    #[serde(with = "hex")]
    sha256: [u8; 32],
}

pub(crate) struct Access {
    owner: Token,
    others: ArcSwap<Tokens>,
    /// It is held while they change.
    folder: tokio::sync::Mutex<DataFolder>,
    pub(super) audit: super::audit::Log,
}

impl Access {
    pub fn load(folder: &DataFolder) -> Result<Self> {
        let operator = Operator { name: OWNER.into(), role: Role::Administrator };
        Ok(Self {
            owner: Token { operator, sha256: Sha256::digest(folder.admin_token()?).into() },
            others: ArcSwap::from_pointee(
                folder.load_json(FILE, "to revoke all tokens but admin.token")?,
            ),
            folder: folder.clone().into(),
            audit: super::audit::Log::new(folder),
        })
    }

    fn find(&self, presented: &[u8]) -> Option<Operator> {
        let (sha256, others) = (Sha256::digest(presented), self.others.load());
        let mut all = others.tokens.iter().chain([&self.owner]);
        all.find(|it| it.sha256[..].ct_eq(&sha256[..]).into()).map(|it| it.operator.clone())
    }

    async fn change(
        &self,
        change: impl FnOnce(&mut Vec<Token>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let folder = self.folder.lock().await;
        let mut others = Tokens::clone(&self.others.load());
        change(&mut others.tokens)?;
        let (place, copy) = (folder.clone(), others.clone());
        let stored = tokio::task::spawn_blocking(move || place.store_json(FILE, &copy)).await;
        stored.map_err(Failure::internal)?.map_err(Failure::not_stored)?;
        self.others.store(others.into());
        Ok(())
    }
}

/// A command from chat or from another node comes with its operator. Nothing from the admin address can.
pub(super) async fn identify(
    State(admin): State<Arc<Admin>>,
    mut request: Request,
    next: Next,
) -> Result<Response, Failure> {
    if let Some(Principal(json)) = request.extensions().get() {
        let operator: Operator = serde_json::from_str(json).map_err(Failure::internal)?;
        request.extensions_mut().insert(operator);
    } else if request.extensions().get::<Operator>().is_none() {
        let header = request.headers().get(AUTHORIZATION);
        let operator =
            header.and_then(|it| admin.access.find(it.as_bytes().strip_prefix(b"Bearer ")?));
        let cure = "send the data folder's admin.token, or one from `throng admin tokens`, as `Authorization: Bearer TOKEN`";
        request
            .extensions_mut()
            .insert(operator.ok_or_else(|| Failure::unauthorized("bad_token", cure))?);
    }
    Ok(next.run(request).await)
}

pub(super) async fn require(
    State(least): State<Role>,
    Extension(Operator { role, .. }): Extension<Operator>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    if role < least {
        return Err(Failure::new(
            StatusCode::FORBIDDEN,
            "forbidden",
            format!("that takes the role {least}, and you are a {role}"),
        ));
    }
    Ok(next.run(request).await)
}

/// Whose the token is
#[utoipa::path(get, path = "/me", responses((status = 200, body = Operator)))]
pub(super) async fn me(Extension(operator): Extension<Operator>) -> Json<Operator> {
    Json(operator)
}

#[derive(Serialize, ToSchema)]
pub(super) struct Operators {
    tokens: Vec<Operator>,
}

/// List the tokens' names and roles
#[utoipa::path(get, path = "/tokens", responses((status = 200, body = Operators)))]
pub(super) async fn list(State(admin): State<Arc<Admin>>) -> Json<Operators> {
    let others = admin.access.others.load();
    let all = [&admin.access.owner].into_iter().chain(&others.tokens);
    Json(Operators { tokens: all.map(|it| it.operator.clone()).collect() })
}

#[derive(Serialize, ToSchema)]
pub(super) struct NewToken {
    name: String,
    role: Role,
    /// It is shown only this once.
    token: String,
}

/// Make a token
#[utoipa::path(post, path = "/tokens", request_body = Operator, responses((status = 200, body = NewToken)))]
pub(super) async fn create(
    State(admin): State<Arc<Admin>>,
    Body(operator): Body<Operator>,
) -> Reply<NewToken> {
    let (Operator { name, role }, token) = (operator.clone(), Secret::random()?.text());
    if !(1..=64).contains(&name.len())
        || !name.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_.@".contains(&it))
    {
        return Err(Failure::bad_request("a token's name has 1 to 64 of a-z A-Z 0-9 - _ . @"));
    }
    let add = |tokens: &mut Vec<Token>| {
        if name == OWNER || tokens.iter().any(|it| it.operator.name == name) {
            return Err(Failure::conflict("a token has that name; revoke it, or choose another"));
        } else if tokens.len() == MAX_TOKENS {
            return Err(Failure::conflict(format!("there are {MAX_TOKENS} tokens; revoke one")));
        }
        tokens.push(Token { operator, sha256: Sha256::digest(&token).into() });
        Ok(())
    };
    admin.access.change(add).await?;
    Ok(Json(NewToken { name, role, token }))
}

/// Revoke a token
#[utoipa::path(delete, path = "/tokens/{name}", params(("name" = String, Path)), responses((status = 200, body = Operators)))]
pub(super) async fn revoke(
    State(admin): State<Arc<Admin>>,
    Path(name): Path<String>,
) -> Reply<Operators> {
    let remove = |tokens: &mut Vec<Token>| {
        let cure = if name == OWNER {
            "delete admin.token and restart to replace that one"
        } else {
            "no token has that name"
        };
        let place = tokens
            .iter()
            .position(|it| it.operator.name == name)
            .ok_or_else(|| Failure::not_found(cure))?;
        tokens.remove(place);
        Ok(())
    };
    admin.access.change(remove).await?;
    Ok(list(State(admin)).await)
}
