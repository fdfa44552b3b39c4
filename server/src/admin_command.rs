//! `throng admin`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use crate::admin::modules::Status;
use crate::admin_client::AdminClient;
use crate::data_folder::{DEFAULT_FOLDER, DataFolder};
use crate::report::print;

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(subcommand)]
    command: Command,
    /// The server's data folder
    #[arg(long, global = true, value_name = "DIR", default_value = DEFAULT_FOLDER)]
    data: PathBuf,
    /// Print one JSON object
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show each module's state, cost, errors and counts, or steer one
    Modules {
        #[command(subcommand)]
        action: Option<Action>,
    },
}

#[derive(clap::Subcommand)]
enum Action {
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

pub(crate) fn run(flags: &Flags) -> Result<()> {
    let (admin, Command::Modules { action }) =
        (AdminClient::new(&DataFolder::new(flags.data.clone()))?, &flags.command);
    let (report, text) = match action {
        None => {
            let listing = admin.modules()?;
            (json!(listing), table(&listing.modules))
        }
        Some(action @ (Action::On { module } | Action::Off { module })) => {
            let status = admin.switch_module(module, matches!(action, Action::On { .. }))?;
            (
                json!(status),
                format!("{} is {}", status.name, if status.enabled { "on" } else { "off" }),
            )
        }
        Some(Action::Run { module, command, arguments }) => {
            let answer = admin.command_module(module, command, arguments)?;
            let text = answer.output.replace(|it: char| it.is_control() && it != '\n', " ");
            (json!(answer), if text.is_empty() { "done".into() } else { text })
        }
    };
    print(&if flags.json { report.to_string() } else { text })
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
