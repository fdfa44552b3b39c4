//! Accounts without a name, whose players keep a random key.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use sha2::{Digest, Sha256};
use throng_codec::Refusal;
use throng_codec::login::{Grant, Guest};
use throng_realm::{Proof, Request};

use super::Portal;
use super::request::Source;
use crate::http::{Body, Failure, Reply};
use crate::node::entropy;

pub(super) async fn register(
    State(portal): State<Arc<Portal>>,
    Extension(source): Extension<Source>,
) -> Reply<Grant> {
    require_guests(&portal)?;
    portal.registrations_by_source.take(source)?;
    let guest_key = hex::encode(entropy::<32>()?);
    let mut grant = portal.begin(request(&guest_key, true)).await?;
    grant.guest_key = Some(guest_key);
    Ok(Json(grant))
}

pub(super) async fn log_in(
    State(portal): State<Arc<Portal>>,
    Extension(source): Extension<Source>,
    Body(guest): Body<Guest>,
) -> Reply<Grant> {
    require_guests(&portal)?;
    portal.logins_by_source.take(source)?;
    let unknown = || {
        let message = "no guest has that key; if the account has taken a name, log in with that";
        Failure::unauthorized("bad_guest_key", message)
    };
    let begun = portal.begin(request(&guest.guest_key, false)).await;
    begun.map(Json).map_err(|failure| failure.replacing(Refusal::NO_SUCH_ACCOUNT, unknown))
}

fn require_guests(portal: &Portal) -> Result<(), Failure> {
    if portal.live.settings().guests {
        return Ok(());
    }
    let message = "this server takes no guests; log in with an account";
    Err(Failure::new(StatusCode::FORBIDDEN, "guests_closed", message))
}

/// The key is too random to guess, so a plain hash keeps it from whoever reads the database.
fn request(guest_key: &str, is_new: bool) -> Request {
    Request::LogIn(Proof::Guest { key: hex::encode(Sha256::digest(guest_key)), is_new })
}
