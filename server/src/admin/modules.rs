//! `/api/v1/modules`: how the modules are doing, their switches and their commands.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use throng_core::hosting;
use throng_core::hosting::Installed;
use throng_realm::{Reply, Request};
use tracing::info;
use utoipa::ToSchema;

use super::Admin;
use crate::http::{Body, Failure};
use crate::realm::Unanswered;
use crate::report::rounded;

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct Listing {
    pub modules: Vec<Status>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[schema(as = Module)]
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

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct Output {
    pub output: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Switch {
    enabled: bool,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Command {
    command: String,
    #[serde(default)]
    arguments: Vec<String>,
}

impl Status {
    fn of(installed: &Installed) -> Self {
        let (manifest, report) = (&installed.manifest, installed.report());
        let state = match report.state {
            hosting::State::On if report.shedding_shards > 0 => "shed",
            hosting::State::On if report.throttling_shards > 0 => "throttled",
            hosting::State::On => "on",
            hosting::State::Off => "off",
            _ => "failed",
        };
        Self {
            name: manifest.name.into(),
            purpose: manifest.purpose.into(),
            enabled: report.state == hosting::State::On,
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

/// Each module's state, cost, errors and counts
#[utoipa::path(get, path = "/modules", responses((status = 200, body = Listing)))]
pub(super) async fn list(State(admin): State<Arc<Admin>>) -> Json<Listing> {
    Json(Listing { modules: admin.game.modules().iter().map(|it| Status::of(it)).collect() })
}

/// Switch a module, until the server stops
#[utoipa::path(put, path = "/modules/{name}", params(("name" = String, Path)), request_body = Switch, responses((status = 200, body = Status)))]
pub(super) async fn switch(
    State(admin): State<Arc<Admin>>,
    Path(name): Path<String>,
    Body(Switch { enabled }): Body<Switch>,
) -> Result<Json<Status>, Failure> {
    let installed = find(&admin, &name)?;
    installed.switch(enabled);
    info!(module = name, enabled, "a module is switched");
    Ok(Json(Status::of(installed)))
}

/// Give a module one of its commands
#[utoipa::path(post, path = "/modules/{name}/commands", params(("name" = String, Path)), request_body = Command, responses((status = 200, body = Output)))]
pub(super) async fn command(
    State(admin): State<Arc<Admin>>,
    Path(module): Path<String>,
    Body(Command { command, arguments }): Body<Command>,
) -> Result<Json<Output>, Failure> {
    let installed = find(&admin, &module)?;
    let names = Vec::from_iter(installed.commands().iter().map(|it| it.name));
    if !names.contains(&command.as_str()) {
        let cure = format!("{module} has no command {command:?}; choose from {names:?}");
        return Err(Failure::not_found(cure));
    }
    info!(module, command, ?arguments, "a module is given a command");
    match admin.realm.ask(Request::Command { module, name: command, arguments }).await {
        Ok(Reply { 0: Ok(output), .. }) => Ok(Json(Output { output })),
        Ok(Reply { 0: Err(problem), .. }) => Err(Failure::bad_request(problem)),
        // Not 503, after which a client would ask again.
        Err(pending @ Unanswered::Pending) => {
            Err(Failure::new(StatusCode::GATEWAY_TIMEOUT, "pending", pending.to_string()))
        }
        Err(refused) => Err(Failure::conflict(refused.to_string())),
    }
}

fn find<'a>(admin: &'a Admin, name: &str) -> Result<&'a Installed, Failure> {
    admin.game.module(name).map(|it| &**it).ok_or_else(|| {
        let names =
            Vec::from_iter(admin.game.modules().iter().map(|it| it.manifest.name)).join(", ");
        Failure::not_found(format!("this server has no module {name:?}; choose from {names}"))
    })
}
