//! Beginning, showing and ending a session.

use std::sync::Arc;

use axum::Json;
use axum::extract::{FromRequestParts, State};
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use throng_codec::login::{Grant, Profile};
use throng_realm::{Account, Login, Request};

use super::Portal;
use super::passes::Purpose;
use crate::http::{Failure, Reply};

/// A session that this server granted and that has not expired. Whether it still is its account's
/// newest, the realm checks with each request.
pub(super) struct Session(pub Login);

impl FromRequestParts<Arc<Portal>> for Session {
    type Rejection = Failure;

    async fn from_request_parts(head: &mut Parts, portal: &Arc<Portal>) -> Result<Self, Failure> {
        let header = head.headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok());
        let login = header
            .and_then(|header| header.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .and_then(|(_, pass)| portal.keys.open(Purpose::Session, pass.trim()))
            .ok_or_else(|| {
                Failure::unauthorized("bad_session", "the session is missing or expired; log in")
            })?;
        portal.requests_by_session.take((login.account, login.serial))?;
        Ok(Self(login))
    }
}

impl Portal {
    /// Grants the session that `request` begins.
    pub(super) async fn begin(&self, request: Request) -> Result<Grant, Failure> {
        let account: Account = self.realm.ask(request).await?;
        tracing::debug!(account = account.login.account, "logged in");
        let (session, expires_s) = self.keys.issue(Purpose::Session, account.login);
        Ok(Grant::new(session, expires_s, show(account), Vec::new(), None))
    }
}

pub(super) async fn profile(
    State(portal): State<Arc<Portal>>,
    Session(login): Session,
) -> Reply<Profile> {
    Ok(Json(show(portal.realm.ask(Request::Me(login)).await?)))
}

pub(super) async fn log_out(
    State(portal): State<Arc<Portal>>,
    Session(login): Session,
) -> Reply<Profile> {
    Ok(Json(show(portal.realm.ask(Request::LogOut(login)).await?)))
}

fn show(account: Account) -> Profile {
    Profile::new(account.login.account, account.name, account.role.to_string(), account.is_guest)
}
