//! `throng status`. It exits as monitoring plug-ins do.

use std::process::ExitCode;

use anyhow::Result;
use serde_json::json;

use crate::admin::health::Status;
use crate::admin_client::Target;
use crate::cluster::View;
use crate::cluster::member::Member;
use crate::diagnosis::Level;
use crate::report::{one_line, print, table};

/// Beside 0 for healthy, 1 for degraded and 2 for critical.
pub(crate) const UNKNOWN: u8 = 3;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// Show every check against its threshold
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    target: Target,
}

pub(crate) fn run(Flags { all, target }: &Flags) -> Result<ExitCode> {
    let status: Status = match target.connect().and_then(|admin| admin.fetch("status")) {
        Ok(status) => status,
        Err(error) => {
            crate::cli::complain(&error);
            return Ok(UNKNOWN.into());
        }
    };
    print(&if target.is_json() { json!(status).to_string() } else { describe(&status, *all) })?;
    Ok(if status.is_blind() { UNKNOWN } else { status.health as u8 }.into())
}

pub(crate) fn describe(status: &Status, all: bool) -> String {
    let Status { health, players, entry, uptime_s, content, version, checks, forecasts, .. } =
        status;
    let verdict = if status.is_blind() { "unknown".into() } else { health.to_string() };
    let players = status.cluster.as_ref().map_or(*players, View::players);
    let mut lines = vec![format!(
        "{verdict}: {players} players, {entry}, up for {} min, throng {version}, content {content}",
        uptime_s / 60
    )];
    for check in checks.iter().filter(|it| it.level > Level::Healthy) {
        lines.push(format!("  {:8}  {}: {}", check.level, check.name, one_line(&check.evidence)));
    }
    if *health > Level::Healthy {
        lines.push("  docs/operate/runbooks.md says what to do about each".into());
    } else if checks.is_empty() {
        lines.push(
            "  nothing is checked: the server has only just started, or telemetry is off".into(),
        );
    }
    lines.extend(forecasts.iter().map(|it| format!("  {it}")));
    if let Some(View { nodes, .. }) = &status.cluster {
        let row = |it: &Member| {
            let cells = [
                it.name.clone(),
                it.role.to_string(),
                it.state(),
                it.players.to_string(),
                it.version.clone(),
                it.duty(),
            ];
            cells.map(|it| one_line(&it)).into()
        };
        let head = ["node", "role", "state", "players", "version", "duty"].map(Into::into).into();
        lines.push(format!(
            "\n{}",
            table([head].into_iter().chain(nodes.iter().map(row)).collect())
        ));
    }
    if all {
        let row = |it: &crate::diagnosis::Check| {
            vec![
                it.name.clone(),
                it.level.to_string(),
                it.value.to_string(),
                format!("{} {}", it.threshold, it.unit),
            ]
        };
        let head = ["check", "level", "value", "threshold"].map(Into::into).into();
        lines.push(format!(
            "\n{}",
            table([head].into_iter().chain(checks.iter().map(row)).collect())
        ));
    }
    lines.join("\n")
}
