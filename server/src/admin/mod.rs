//! The admin address: health checks, metrics, the console, and an API for whoever has a token.
//!
//! `routes.rs` lists the API, with the role that each route needs.

pub(crate) mod access;
mod accounts;
mod audit;
mod bodies;
pub(crate) mod census;
mod chat;
mod console;
pub(crate) mod content;
pub(crate) mod course;
pub(crate) mod deploys;
mod editor;
mod faults;
mod game_masters;
pub(crate) mod health;
mod keys;
mod ledger;
mod levers;
mod map;
pub(crate) mod modules;
pub(crate) mod nodes;
mod players;
mod privacy;
mod reading;
mod routes;
mod settings;
pub(crate) mod stats;
mod teleport;

use std::io;
use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use throng_codec::{EntityId, Message};
use throng_core::{Action, Game};
use throng_realm::StaffCommand;
use throng_shards::{Counter, Io, Monitor};
use tokio::runtime::Handle;
use tokio::sync::mpsc;

use self::access::Access;
use self::course::Course;
use crate::cluster::http::Service;
use crate::cluster::{Cluster, member, mirror};
use crate::config::Config;
use crate::faults::Faults;
use crate::http::Failure;
use crate::live::Live;
use crate::login::keys::Keys;
use crate::realm::RealmHandle;
use crate::supervision::Launch;
use crate::telemetry::timeline::Kind;
use crate::telemetry::{self, Telemetry};

/// The running server, as operators reach it.
pub(crate) struct Admin {
    pub config: Config,
    pub game: Arc<Game>,
    pub monitors: Vec<Arc<Monitor>>,
    pub io: Io,
    /// It is new at each start.
    pub run: String,
    pub realm: RealmHandle,
    pub cluster: Option<Arc<Cluster>>,
    pub keys: Arc<Keys>,
    pub live: Arc<Live>,
    pub access: Access,
    pub launch: Arc<Launch>,
    pub telemetry: Telemetry,
    pub faults: Faults,
    pub course: Course,
    pub desk: editor::Desk,
    /// A shard takes one census at a time.
    pub census_turn: tokio::sync::Mutex<()>,
}

impl Admin {
    /// Answers requests, and commands from chat, on the current runtime until that ends.
    pub fn serve(
        self: &Arc<Self>,
        listener: std::net::TcpListener,
        commands: mpsc::Receiver<StaffCommand>,
    ) -> io::Result<()> {
        let (api, description) = routes::api(self);
        let routes = Router::new()
            .route("/healthz", get("ok\n"))
            .route("/readyz", get(ready))
            .route("/metrics", get(metrics))
            .route("/openapi.json", get(Json(description)))
            .merge(console::routes())
            .nest(routes::PREFIX, api)
            .with_state(Arc::clone(self));
        tokio::spawn(game_masters::obey(Arc::clone(self), routes.clone(), commands));
        if let Some(cluster) = &self.cluster {
            cluster.serve(Service::Admin, routes.clone(), Handle::current());
            cluster.serve(Service::Mirror, mirror::routes(Arc::clone(self)), Handle::current());
            tokio::spawn(mirror::follow(Arc::clone(self), Arc::clone(cluster)));
            tokio::spawn(member::describe(Arc::clone(self), Arc::clone(cluster)));
        }
        listener.set_nonblocking(true)?;
        let listener = tokio::net::TcpListener::from_std(listener)?;
        tokio::spawn(axum::serve(listener, routes).into_future());
        Ok(())
    }

    /// Those in its world, or in its realm.
    pub fn players(&self) -> u64 {
        match self.cluster.as_ref().map(|it| it.roster()).filter(|it| it.own.term().is_some()) {
            Some(roster) => roster.worlds(roster.own.realms[0]).map(|it| it.1).sum(),
            None => self.monitors.iter().map(|it| it.get(Counter::Players)).sum(),
        }
    }

    /// Adds to the timeline.
    pub fn note(&self, kind: Kind, text: String) {
        self.telemetry.lock().timeline.add(kind, text);
    }

    /// The answer says only that the action is on its way. One for an entity that does not exist
    /// is counted as missed.
    pub fn act<'m>(
        &self,
        target: EntityId,
        message: &impl Message<'m>,
    ) -> Result<StatusCode, Failure> {
        // Any shard can send it, and the target's home knows best where to.
        let home =
            &self.monitors[usize::from(throng_core::Ids::home(target)) % self.monitors.len()];
        if Action::new(target, message).is_some_and(|action| home.act(action)) {
            return Ok(StatusCode::ACCEPTED);
        }
        let message = "too many requests wait for the shard; try again";
        Err(Failure::new(StatusCode::SERVICE_UNAVAILABLE, "busy", message))
    }
}

async fn ready(State(admin): State<Arc<Admin>>) -> (StatusCode, String) {
    let is_starting = admin.monitors.iter().any(|monitor| monitor.get(Counter::Tick) == 0);
    match admin.course.trouble().or(is_starting.then(|| "starting".into())) {
        Some(trouble) => (StatusCode::SERVICE_UNAVAILABLE, format!("{trouble}\n")),
        None => (StatusCode::OK, "ready\n".into()),
    }
}

async fn metrics(State(admin): State<Arc<Admin>>) -> impl IntoResponse {
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(CONTENT_TYPE, kind)], telemetry::metrics::render(admin))
}
