//! The login role: the player address, where players prove who they are and pick a character.
//!
//! It decides who is asking, and the realm keeps the result. `docs/reference/login.md` is its protocol.

pub(crate) mod characters;
mod creation;
mod expiring;
mod familiar;
mod guests;
pub(crate) mod keys;
mod limiter;
mod limits;
mod listener;
pub(crate) mod origins;
pub(crate) mod passes;
mod passwords;
mod proxies;
mod realms;
mod relay;
pub(crate) mod request;
pub(crate) mod seats;
mod sessions;
mod settings;
pub(crate) mod srp;
mod tickets;
mod tls;

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::Result;
use axum::Router;
use axum::http::StatusCode;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::{delete, get, patch, post};
use throng_codec::login::PREFIX;
use throng_shards::Monitor;

use self::keys::Keys;
use self::limiter::Limiter;
pub(crate) use self::listener::Serving;
use self::passwords::Passwords;
pub(crate) use self::settings::{Registration, Settings};
use self::tickets::Tickets;
use crate::cluster::Cluster;
use crate::gateway::Gateway;
use crate::http::Failure;
use crate::live::Live;
use crate::node::Minter;
use crate::realm::RealmHandle;
use crate::site::Site;

/// Where players go once they have picked a character.
#[allow(clippy::large_enum_variant, reason = "a process has one")]
pub(crate) enum World {
    Own { minter: Minter, monitors: Vec<Arc<Monitor>>, address: SocketAddr },
    Cluster(Arc<Cluster>),
}

/// What the routes share.
pub(crate) struct Portal {
    settings: Settings,
    keys: Arc<Keys>,
    realm: RealmHandle,
    world: Arc<World>,
    live: Arc<Live>,
    passwords: Passwords,
    tickets: Tickets,
    logins_by_source: Limiter,
    registrations_by_source: Limiter,
    failures_by_name: Limiter,
    requests_by_session: Limiter,
}

impl Portal {
    pub fn new(
        settings: Settings,
        keys: Arc<Keys>,
        realm: RealmHandle,
        world: World,
        live: Arc<Live>,
    ) -> Result<Self> {
        Ok(Self {
            passwords: Passwords::new(keys.salt_key())?,
            tickets: Tickets::new(),
            logins_by_source: Limiter::new(settings.logins),
            registrations_by_source: Limiter::new(settings.registrations),
            failures_by_name: Limiter::new(settings.failures),
            requests_by_session: Limiter::new(settings.requests),
            world: world.into(),
            settings,
            keys,
            realm,
            live,
        })
    }
}

/// What needs a realm's keys, limits and database. In a cluster it runs on the realm's node.
fn dealings() -> Router<Arc<Portal>> {
    Router::new()
        .route("/accounts", post(passwords::register))
        .route("/challenges", post(passwords::challenge))
        .route("/guests", post(guests::register))
        .route("/sessions/password", post(passwords::log_in))
        .route("/sessions/reset", post(passwords::reset))
        .route("/sessions/guest", post(guests::log_in))
        .route("/sessions/ticket", post(tickets::log_in))
        .route("/service/tickets", post(tickets::issue))
        .route("/session", delete(sessions::log_out))
        .route("/account", get(sessions::profile))
        .route("/account/password", post(passwords::change))
        .route("/account/name", post(passwords::take_name))
        .route("/characters", get(characters::list).post(characters::create))
        .route("/characters/{id}", patch(characters::rename).delete(characters::delete))
        .route("/characters/{id}/restore", post(characters::restore))
        .route("/characters/{id}/select", post(characters::select))
}

fn routes(portal: Arc<Portal>, gateway: Gateway) -> Router {
    let api = (dealings().route_layer(from_fn_with_state(Arc::clone(&portal), relay::pass_on)))
        .route("/realms", get(realms::list))
        .route("/creation", get(creation::list));
    let unrouted = |status| {
        let message = "no route has that method and path; docs/reference/login.md lists them";
        move || async move { Failure::new(status, "no_such_route", message) }
    };
    let routes = Router::new()
        .nest(PREFIX, api.fallback(unrouted(StatusCode::NOT_FOUND)))
        .layer(from_fn(crate::telemetry::traces::trace_request))
        .with_state(Arc::clone(&portal))
        .merge(gateway.routes())
        .merge(
            Site::new(
                portal.settings.client.clone(),
                portal.settings.updates.clone(),
                portal.realm.clone(),
            )
            .routes(),
        )
        .method_not_allowed_fallback(unrouted(StatusCode::METHOD_NOT_ALLOWED))
        .layer(from_fn_with_state(Arc::clone(&portal), request::receive))
        .layer(from_fn_with_state(Arc::clone(&portal), origins::check));
    match *portal.world {
        World::Own { .. } => routes,
        World::Cluster(_) => {
            Router::new().fallback_service(routes).layer(from_fn(relay::choose_realm))
        }
    }
}
