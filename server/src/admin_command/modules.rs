//! `throng admin modules`.

use anyhow::Result;
use serde_json::{Value, json};

use crate::admin::modules::{Listing, Status};
use crate::admin_client::{Call, encoded};

#[derive(clap::Subcommand)]
pub(super) enum Action {
    /// Switch a module on, until the server stops
    On { module: String },
    /// Switch a module off, until the server stops. Its data stays
    Off { module: String },
    /// Give a module one of its commands
    Run {
        module: String,
        command: String,
        #[arg(allow_negative_numbers = true)]
        arguments: Vec<String>,
    },
}

pub(super) fn call(action: Option<&Action>) -> Call {
    match action {
        None => Call::get("modules"),
        Some(action @ (Action::On { module } | Action::Off { module })) => Call::put(
            format!("modules/{}", encoded(module)),
            json!({ "enabled": matches!(action, Action::On { .. }) }),
        ),
        Some(Action::Run { module, command, arguments }) => Call::post(
            format!("modules/{}/commands", encoded(module)),
            json!({ "command": command, "arguments": arguments }),
        ),
    }
}

pub(super) fn render(action: Option<&Action>, answer: Value) -> Result<String> {
    Ok(match action {
        None => table(&serde_json::from_value::<Listing>(answer)?.modules),
        Some(Action::Run { .. }) => {
            answer["output"].as_str().filter(|it| !it.is_empty()).unwrap_or("done").into()
        }
        Some(_) => {
            let Status { name, enabled, .. } = serde_json::from_value(answer)?;
            format!("{name} is {}", if enabled { "on" } else { "off" })
        }
    })
}

fn table(modules: &[Status]) -> String {
    let width = modules.iter().map(|it| it.name.len()).max().unwrap_or(0).max("module".len());
    let mut lines =
        vec![format!("{:width$}  state      tick_us  budget_us  errors  counts", "module")];
    for Status { name, state, tick_cost_us, budget_us, errors, counts, .. } in modules {
        let counts =
            Vec::from_iter(counts.iter().map(|(name, count)| format!("{name}={count}"))).join(" ");
        lines.push(format!(
            "{name:width$}  {state:9}  {tick_cost_us:7.1}  {budget_us:9}  {errors:6}  {counts}"
        ));
    }
    lines.push("\nCommands, for `throng admin modules run`:".into());
    for Status { name, commands, .. } in modules {
        lines.extend(
            commands
                .iter()
                .map(|(command, usage)| format!("  {:24}  {usage}", format!("{name} {command}"))),
        );
    }
    lines.join("\n")
}
