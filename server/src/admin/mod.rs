//! The admin address: health checks, and an API for whoever holds the admin token.

mod accounts;
pub(crate) mod census;
mod chat;
pub(crate) mod content;
pub(crate) mod faults;
mod keys;
mod ledger;
mod metrics;
pub(crate) mod modules;
mod saves;
pub(crate) mod stats;
mod teleport;

use std::io;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post, put};
use axum::{Json, Router};
use serde::Deserialize;
use subtle::ConstantTimeEq;
use throng_codec::{EntityId, Message};
use throng_core::{Action, Game};
use throng_shards::{Counter, Io, Monitor, Running};
use tokio::sync::watch;

use self::content::Library;
use crate::config::Config;
use crate::login::keys::Keys;
use crate::realm::RealmHandle;

/// A status and a line that says why.
type Refusal = (StatusCode, String);

pub(crate) struct Admin {
    token: String,
    monitors: Vec<Arc<Monitor>>,
    io: Io,
    realm: RealmHandle,
    keys: Arc<Keys>,
    game: Arc<Game>,
    library: Library,
    allows_faults: bool,
    /// Why the server should get no new players, if it should not.
    trouble: watch::Sender<Option<String>>,
    /// A shard takes one census at a time.
    census_turn: tokio::sync::Mutex<()>,
}

impl Admin {
    pub fn new(
        token: String,
        running: &Running,
        realm: RealmHandle,
        keys: Arc<Keys>,
        game: Arc<Game>,
        config: &Config,
    ) -> Arc<Self> {
        Arc::new(Self {
            token,
            monitors: running.monitors().into(),
            io: running.io(),
            library: Library::new(config.world.clone(), Arc::clone(&realm.book)),
            realm,
            keys,
            game,
            allows_faults: config.allow_faults,
            trouble: watch::Sender::new(None),
            census_turn: Default::default(),
        })
    }

    /// Answers requests on the current runtime until that ends.
    pub fn serve(self: &Arc<Self>, listener: std::net::TcpListener) -> io::Result<()> {
        let api = Router::new()
            .route("/stats", get(stats::get))
            .route("/census", get(census::get))
            .route("/content/reload", post(content::reload))
            .route("/creatures", put(put_creatures))
            .route("/teleport", post(teleport::post))
            .route("/faults", post(faults::post))
            .merge(accounts::routes())
            .merge(chat::routes())
            .merge(keys::routes())
            .merge(ledger::routes())
            .merge(modules::routes())
            .merge(saves::routes())
            .layer(from_fn_with_state(Arc::clone(self), require_token));
        let routes = Router::new()
            .route("/healthz", get("ok\n"))
            .route("/readyz", get(ready))
            .route("/metrics", get(metrics::get))
            .nest("/api/v1", api);
        listener.set_nonblocking(true)?;
        let listener = tokio::net::TcpListener::from_std(listener)?;
        tokio::spawn(axum::serve(listener, routes.with_state(Arc::clone(self))).into_future());
        Ok(())
    }

    /// The content in force.
    pub fn rulebook(&self) -> Arc<arc_swap::ArcSwap<throng_core::Rulebook>> {
        Arc::clone(&self.library.current)
    }

    pub fn set_trouble(&self, trouble: Option<String>) {
        self.trouble.send_replace(trouble);
    }

    /// The answer says only that the action is on its way. One for an entity that does not exist
    /// is counted as missed.
    fn act<'m>(&self, target: EntityId, message: &impl Message<'m>) -> Result<StatusCode, Refusal> {
        // Any shard can send it, and the target's home knows best where to.
        let home =
            &self.monitors[usize::from(throng_core::Ids::home(target)) % self.monitors.len()];
        if Action::new(target, message).is_some_and(|action| home.act(action)) {
            return Ok(StatusCode::ACCEPTED);
        }
        Err((
            StatusCode::SERVICE_UNAVAILABLE,
            "too many requests wait for the shard; try again\n".into(),
        ))
    }
}

async fn ready(State(admin): State<Arc<Admin>>) -> (StatusCode, String) {
    let is_starting = admin.monitors.iter().any(|monitor| monitor.get(Counter::Tick) == 0);
    match admin.trouble.borrow().as_deref().or(is_starting.then_some("starting")) {
        Some(trouble) => (StatusCode::SERVICE_UNAVAILABLE, format!("{trouble}\n")),
        None => (StatusCode::OK, "ready\n".into()),
    }
}

async fn require_token(State(admin): State<Arc<Admin>>, request: Request, next: Next) -> Response {
    let presented = request
        .headers()
        .get(AUTHORIZATION)
        .and_then(|value| value.as_bytes().strip_prefix(b"Bearer "));
    if presented.is_some_and(|token| token.ct_eq(admin.token.as_bytes()).into()) {
        return next.run(request).await;
    }
    let cure = "send the data folder's admin.token as `Authorization: Bearer TOKEN`\n";
    (StatusCode::UNAUTHORIZED, [(WWW_AUTHENTICATE, "Bearer")], cure).into_response()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Creatures {
    resting: bool,
}

async fn put_creatures(
    State(admin): State<Arc<Admin>>,
    Json(creatures): Json<Creatures>,
) -> StatusCode {
    tracing::info!(resting = creatures.resting, "creatures switched");
    admin.monitors.iter().for_each(|monitor| monitor.set_creatures_resting(creatures.resting));
    StatusCode::NO_CONTENT
}
