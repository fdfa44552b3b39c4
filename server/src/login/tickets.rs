//! Tickets, with which a studio's back end vouches for a player.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use hex::FromHex;
use throng_codec::Refusal;
use throng_codec::login::{
    Grant, SIGNATURE_HEADER, TIMESTAMP_HEADER, Ticket, TicketRequest, signed_bytes,
};
use throng_realm::limits::TEXT_BYTES;
use throng_realm::{Proof, Request};

use super::Portal;
use super::expiring::{Expiring, Id};
use super::limits::{SIGNATURE_AGE, SIGNATURE_LEAD, TICKET_LIFETIME, TICKETS};
use super::request::lock;
use crate::http::{Body, Failure, Reply, parse};
use crate::node::entropy;

pub(super) struct Tickets {
    /// With the studio's id that each is for.
    unspent: Mutex<Expiring<String>>,
    /// Each is remembered until its timestamp is too old.
    signatures: Mutex<Expiring<()>>,
}

impl Tickets {
    pub fn new() -> Self {
        Self {
            unspent: Mutex::new(Expiring::new(TICKET_LIFETIME, TICKETS)),
            signatures: Mutex::new(Expiring::new(SIGNATURE_AGE + 2 * SIGNATURE_LEAD, TICKETS)),
        }
    }

    fn issue(&self, signature: Id, external_id: String) -> Result<Id, Failure> {
        let (now, ticket) = (Instant::now(), entropy()?);
        let (mut signatures, mut unspent) = (lock(&self.signatures), lock(&self.unspent));
        if signatures.contains(&signature) {
            let message = "that request has been answered; sign a new one, with another nonce";
            return Err(Failure::unauthorized("replayed", message));
        } else if !signatures.has_room(now) || !unspent.has_room(now) {
            let message = "too many tickets have been issued in the last minute; try again";
            return Err(Failure::new(StatusCode::SERVICE_UNAVAILABLE, "busy", message));
        }
        signatures.insert(now, signature, ());
        unspent.insert(now, ticket, external_id);
        Ok(ticket)
    }
}

pub(super) async fn issue(
    State(portal): State<Arc<Portal>>,
    headers: HeaderMap,
    body: Bytes,
) -> Reply<Ticket> {
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or("");
    let timestamp = header(TIMESTAMP_HEADER);
    let message = signed_bytes(timestamp, &body);
    let signature = Id::from_hex(header(SIGNATURE_HEADER))
        .ok()
        .filter(|signature| portal.keys.is_signed_by_service(&message, signature))
        .ok_or_else(|| {
            let message =
                "the signature is wrong; sign with service.key as docs/operate/accounts.md shows";
            Failure::unauthorized("bad_signature", message)
        })?;
    check_timestamp(timestamp, portal.keys.loaded_at, SystemTime::now())?;
    let TicketRequest { external_id, .. } = parse(&body)?;
    if !(1..=TEXT_BYTES).contains(&external_id.len()) || external_id.contains(char::is_control) {
        return Err(Refusal::BAD_TEXT.into());
    }
    Ok(Json(Ticket::new(hex::encode(portal.tickets.issue(signature, external_id)?))))
}

pub(super) async fn log_in(
    State(portal): State<Arc<Portal>>,
    Body(Ticket { ticket, .. }): Body<Ticket>,
) -> Reply<Grant> {
    let take = |ticket| lock(&portal.tickets.unspent).take(Instant::now(), &ticket);
    let external_id = Id::from_hex(ticket).ok().and_then(take).ok_or_else(|| {
        Failure::unauthorized("bad_ticket", "the ticket is wrong, used or expired; get a new one")
    })?;
    portal.begin(Request::LogIn(Proof::External(external_id))).await.map(Json)
}

fn check_timestamp(timestamp: &str, started: SystemTime, now: SystemTime) -> Result<(), Failure> {
    let signed_at = (timestamp.parse().ok())
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .and_then(|since| SystemTime::UNIX_EPOCH.checked_add(since))
        .filter(|signed_at| (now - SIGNATURE_AGE..=now + SIGNATURE_LEAD).contains(signed_at));
    match signed_at {
        None => Err(Failure::unauthorized(
            "bad_timestamp",
            "the timestamp is not the present; send seconds since 1970, and check both clocks",
        )),
        // An earlier run may have answered it.
        Some(signed_at) if signed_at < started => Err(Failure::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "starting",
            "the request was signed before the server started; sign a new one",
        )),
        Some(_) => Ok(()),
    }
}
