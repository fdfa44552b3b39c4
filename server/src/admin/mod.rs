//! The admin address: health checks, and an API for whoever holds the admin token.

pub(crate) mod census;
pub(crate) mod stats;

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, put};
use axum::{Json, Router};
use serde::Deserialize;
use subtle::ConstantTimeEq;
use throng_shards::{Counter, Io, Monitor};

pub(crate) struct Admin {
    token: String,
    monitors: Vec<Arc<Monitor>>,
    io: Io,
    tick_hz: u16,
    stopping: AtomicBool,
    /// A shard takes one census at a time.
    census_turn: tokio::sync::Mutex<()>,
}

impl Admin {
    pub fn new(token: String, monitors: Vec<Arc<Monitor>>, io: Io, tick_hz: u16) -> Arc<Self> {
        Arc::new(Self {
            token,
            monitors,
            io,
            tick_hz,
            stopping: AtomicBool::new(false),
            census_turn: Default::default(),
        })
    }

    /// Answers requests on the current runtime until that ends.
    pub fn serve(self: &Arc<Self>, listener: std::net::TcpListener) -> io::Result<()> {
        let api = Router::new()
            .route("/stats", get(stats::get))
            .route("/census", get(census::get))
            .route("/creatures", put(put_creatures))
            .layer(from_fn_with_state(Arc::clone(self), require_token));
        let routes = Router::new()
            .route("/healthz", get("ok\n"))
            .route("/readyz", get(ready))
            .nest("/api/v1", api);
        listener.set_nonblocking(true)?;
        let listener = tokio::net::TcpListener::from_std(listener)?;
        tokio::spawn(axum::serve(listener, routes.with_state(Arc::clone(self))).into_future());
        Ok(())
    }

    pub fn set_stopping(&self) {
        self.stopping.store(true, Relaxed);
    }
}

async fn ready(State(admin): State<Arc<Admin>>) -> (StatusCode, &'static str) {
    if admin.stopping.load(Relaxed) {
        (StatusCode::SERVICE_UNAVAILABLE, "stopping\n")
    } else if admin.monitors.iter().any(|monitor| monitor.get(Counter::Tick) == 0) {
        (StatusCode::SERVICE_UNAVAILABLE, "starting\n")
    } else {
        (StatusCode::OK, "ready\n")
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
