//! Which web pages may use the player address: its own, and those that the operator names.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_METHODS, ACCESS_CONTROL_ALLOW_ORIGIN,
    ACCESS_CONTROL_EXPOSE_HEADERS, ACCESS_CONTROL_MAX_AGE, HOST, ORIGIN, VARY,
};
use axum::http::{HeaderValue, Method, Uri};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::Portal;

/// Marks a request from any other page. Browsers keep HTTP answers from such a page, but a
/// WebSocket has to be refused.
#[derive(Clone, Copy)]
pub(crate) struct Foreign;

/// An origin as browsers write it, unless `text` is none.
pub(super) fn normal(text: &str) -> Option<String> {
    let uri: Uri = text.to_ascii_lowercase().parse().ok()?;
    let (scheme, host) = (uri.scheme_str()?, uri.authority()?.as_str());
    let usual_port = if scheme == "https" { ":443" } else { ":80" };
    (uri.path_and_query()? == "/" && !host.contains(['*', '@']))
        .then(|| format!("{scheme}://{}", host.strip_suffix(usual_port).unwrap_or(host)))
}

pub(super) async fn check(
    State(portal): State<Arc<Portal>>,
    mut request: Request,
    next: Next,
) -> Response {
    let origin = request.headers().get(ORIGIN).cloned();
    let allowed = origin.clone().filter(|it| portal.settings.origins.iter().any(|one| it == one));
    if allowed.is_none() && origin.is_some_and(|origin| !is_own(&origin, &request)) {
        request.extensions_mut().insert(Foreign);
    }
    let mut response = if allowed.is_some() && request.method() == Method::OPTIONS {
        [
            (ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PATCH, DELETE"),
            (ACCESS_CONTROL_ALLOW_HEADERS, "authorization, content-type"),
            (ACCESS_CONTROL_MAX_AGE, "7200"),
        ]
        .into_response()
    } else {
        next.run(request).await
    };
    let headers = response.headers_mut();
    if !portal.settings.origins.is_empty() {
        headers.append(VARY, HeaderValue::from_static("origin"));
    }
    if let Some(origin) = allowed {
        headers.insert(ACCESS_CONTROL_ALLOW_ORIGIN, origin);
        headers.insert(ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static("retry-after"));
    }
    response
}

/// The scheme is not compared, because a proxy may have taken TLS off.
fn is_own(origin: &HeaderValue, request: &Request) -> bool {
    let named = origin.to_str().ok().and_then(|it| it.split_once("://"));
    (named.zip(request.headers().get(HOST)))
        .is_some_and(|((_, named), host)| named.as_bytes().eq_ignore_ascii_case(host.as_bytes()))
}
