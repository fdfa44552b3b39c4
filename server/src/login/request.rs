//! Takes a request in: its bounded body and its source.

use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::body::to_bytes;
use axum::extract::{Request, State};
use axum::http::header::CACHE_CONTROL;
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::Response;

use super::Portal;
use super::limits::BODY_BYTES;
use crate::http::Failure;

/// The other end of the connection. The listener puts it into each request.
#[derive(Clone, Copy)]
pub(super) struct Peer(pub IpAddr);

/// An IPv4 address or an IPv6 /64, which is what one subscriber has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Source(IpAddr);

impl Source {
    pub(super) fn address(self) -> IpAddr {
        self.0
    }
}

impl From<IpAddr> for Source {
    fn from(address: IpAddr) -> Self {
        Self(match address.to_canonical() {
            IpAddr::V6(ip) => IpAddr::V6((ip.to_bits() >> 64 << 64).into()),
            ip => ip,
        })
    }
}

pub(super) async fn receive(
    State(portal): State<Arc<Portal>>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let (mut head, body) = request.into_parts();
    let body = tokio::time::timeout(portal.settings.timeout, to_bytes(body, BODY_BYTES)).await;
    let body = body.map_err(|_| {
        let message = "the body did not arrive in time; send it again";
        Failure::new(StatusCode::REQUEST_TIMEOUT, "timed_out", message)
    })?;
    let body = body.map_err(|_| {
        let message = format!("the body is too long or cut short; send up to {BODY_BYTES} bytes");
        Failure::new(StatusCode::PAYLOAD_TOO_LARGE, "bad_request", message)
    })?;
    let &Peer(peer) = head.extensions.get().expect("the listener names the peer");
    let source = Source::from(portal.settings.proxies.client(peer, &head.headers));
    head.extensions.insert(source);
    let mut response = next.run(Request::from_parts(head, body.into())).await;
    response.headers_mut().entry(CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    Ok(response)
}

/// No table of the login role is left half changed by a panic, so one route's must not stop the rest.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
