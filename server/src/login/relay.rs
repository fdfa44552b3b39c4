//! In a cluster a login node passes on what needs a realm. It so holds no key and no state: any
//! request can go to any login node, and a ticket or a limit is one however many there are.

use std::io;
use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Extension, Router};
use throng_codec::login::PREFIX;

use super::listener::{self, Serving};
use super::request::Source;
use super::{Portal, World, dealings};
use crate::cluster::Cluster;
use crate::cluster::http::{Principal, Service, unnested};
use crate::http::Failure;
use crate::telemetry::traces::trace_request;

const REALMS: &str = "/realms/";

/// The realm that a request's path has begun with.
#[derive(Clone, Copy)]
pub(super) struct Chosen(u8);

pub(super) fn path_of(realm: u8) -> String {
    format!("{REALMS}{realm}")
}

/// Below each realm's path the whole player address is there again.
pub(super) async fn choose_realm(mut request: Request, next: Next) -> Response {
    let target = request.uri().path_and_query().map_or("", |it| it.as_str());
    let below = target.strip_prefix(REALMS).map(|it| it.split_at(it.find('/').unwrap_or(it.len())));
    match below.and_then(|(number, rest)| Some((number.parse::<u8>().ok()?, rest.parse().ok()))) {
        Some((realm, None)) => return Redirect::permanent(&format!("{realm}/")).into_response(),
        Some((realm, Some(uri))) => {
            request.extensions_mut().insert(Chosen(realm));
            *request.uri_mut() = uri;
        }
        None => {}
    }
    next.run(request).await
}

pub(super) async fn pass_on(
    State(portal): State<Arc<Portal>>,
    Extension(source): Extension<Source>,
    chosen: Option<Extension<Chosen>>,
    mut request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let World::Cluster(cluster) = &*portal.world else { return Ok(next.run(request).await) };
    let run = {
        let roster = cluster.roster();
        let realm = chosen.map_or(roster.usual_realm(&roster.own), |it| it.0.0);
        if !roster.own.realms.is_empty() && !roster.own.realms.contains(&realm) {
            return Err(Failure::not_found(
                "this address has no such realm; /api/v1/realms lists them",
            ));
        }
        let away = || Failure::unavailable(format!("realm {realm} is offline; try again"));
        roster.active(realm).ok_or_else(away)?.run
    };
    *request.uri_mut() = unnested(PREFIX, request.uri())?;
    cluster.call(run, (Service::Login, source.address().to_string()), request).await
}

impl Portal {
    /// Answers what login nodes pass on.
    pub fn serve_nodes(self, cluster: &Cluster) -> io::Result<Serving> {
        let routes = Router::new().nest(PREFIX, dealings()).layer(from_fn(trace_request));
        let routes = routes.layer(from_fn(take_source)).with_state(Arc::new(self));
        listener::run(|runtime| {
            cluster.serve(Service::Login, routes, runtime.handle().clone());
            Ok(())
        })
    }
}

async fn take_source(
    Extension(Principal(address)): Extension<Principal>,
    mut request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let address: IpAddr = address.parse().map_err(Failure::internal)?;
    request.extensions_mut().insert(Source::from(address));
    Ok(next.run(request).await)
}
