//! `/api/v1/modules`: how the modules are doing, their switches and their commands.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::{get, post, put};
use axum::{Json, Router};
use serde::{Deserialize, Serialize};
use throng_core::module::{self, Installed};
use throng_realm::{Reply, Request};
use tracing::info;

use super::{Admin, Refusal};
use crate::realm::Unanswered;
use crate::report::rounded;

#[derive(Serialize, Deserialize)]
pub(crate) struct Listing {
    pub modules: Vec<Status>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Status {
    pub name: String,
    pub purpose: String,
    pub enabled: bool,
    /// `on`, `throttled`, `shed`, `off` or `failed`.
    pub state: String,
    pub budget_us: u32,
    /// Lately, on the shard where that is most.
    pub tick_cost_us: f64,
    pub cost_s: f64,
    pub calls: u64,
    pub errors: u64,
    pub throttled_ticks: u64,
    pub counts: BTreeMap<String, u64>,
    /// With their usage.
    pub commands: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Output {
    pub output: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Switch {
    enabled: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Command {
    command: String,
    #[serde(default)]
    arguments: Vec<String>,
}

pub(super) fn routes() -> Router<Arc<Admin>> {
    Router::new()
        .route("/modules", get(list))
        .route("/modules/{name}", put(switch))
        .route("/modules/{name}/commands", post(command))
}

impl Status {
    fn of(installed: &Installed) -> Self {
        let (manifest, report) = (&installed.manifest, installed.report());
        let state = match report.state {
            module::State::On if report.shedding_shards > 0 => "shed",
            module::State::On if report.throttling_shards > 0 => "throttled",
            module::State::On => "on",
            module::State::Off => "off",
            _ => "failed",
        };
        Self {
            name: manifest.name.into(),
            purpose: manifest.purpose.into(),
            enabled: report.state == module::State::On,
            state: state.into(),
            budget_us: manifest.budget_us,
            tick_cost_us: rounded(report.tick_cost_ns as f64 / 1e3, 1),
            cost_s: rounded(report.cost_ns as f64 / 1e9, 6),
            calls: report.calls,
            errors: report.errors,
            throttled_ticks: report.throttled_ticks,
            counts: report
                .metrics
                .iter()
                .map(|(metric, value)| (metric.name.into(), *value))
                .collect(),
            commands: installed
                .commands()
                .iter()
                .map(|it| (it.name.into(), it.usage.into()))
                .collect(),
        }
    }
}

async fn list(State(admin): State<Arc<Admin>>) -> Json<Listing> {
    Json(Listing { modules: admin.game.modules().iter().map(|it| Status::of(it)).collect() })
}

async fn switch(
    State(admin): State<Arc<Admin>>,
    Path(name): Path<String>,
    Json(Switch { enabled }): Json<Switch>,
) -> Result<Json<Status>, Refusal> {
    let installed = find(&admin, &name)?;
    installed.switch(enabled);
    info!(module = name, enabled, "a module is switched");
    Ok(Json(Status::of(installed)))
}

async fn command(
    State(admin): State<Arc<Admin>>,
    Path(module): Path<String>,
    Json(Command { command, arguments }): Json<Command>,
) -> Result<Json<Output>, Refusal> {
    let installed = find(&admin, &module)?;
    let names = Vec::from_iter(installed.commands().iter().map(|it| it.name));
    if !names.contains(&command.as_str()) {
        let cure = format!("{module} has no command {command:?}; choose from {names:?}\n");
        return Err((StatusCode::NOT_FOUND, cure));
    }
    info!(module, command, ?arguments, "a module is given a command");
    match admin.realm.ask(Request::Command { module, name: command, arguments }).await {
        Ok(Reply { 0: Ok(output), .. }) => Ok(Json(Output { output })),
        Ok(Reply { 0: Err(problem), .. }) => Err((StatusCode::BAD_REQUEST, problem + "\n")),
        // Not 503, after which a client would ask again.
        Err(pending @ Unanswered::Pending) => {
            Err((StatusCode::GATEWAY_TIMEOUT, format!("{pending}\n")))
        }
        Err(refused) => Err((StatusCode::CONFLICT, format!("{refused}\n"))),
    }
}

fn find<'a>(admin: &'a Admin, name: &str) -> Result<&'a Installed, Refusal> {
    admin.game.module(name).map(|it| &**it).ok_or_else(|| {
        let names =
            Vec::from_iter(admin.game.modules().iter().map(|it| it.manifest.name)).join(", ");
        (
            StatusCode::NOT_FOUND,
            format!("this server has no module {name:?}; choose from {names}\n"),
        )
    })
}
