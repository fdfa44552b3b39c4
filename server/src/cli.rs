//! The command line.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::{Parser, Subcommand};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use crate::admin_client::AdminClient;
use crate::data_folder::{DEFAULT_FOLDER, DataFolder};
use crate::report::{Format, print};
use crate::{admin_command, bench, bots, config, db, map_info, map_paths, serve, sim, world_files};

/// An authoritative MMORPG server. Without a command it runs `serve`.
#[derive(Parser)]
#[command(name = "throng", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: config::Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Run the world
    Serve(config::Flags),
    /// Connect load bots to a running server
    Bots(bots::Flags),
    /// Measure a workload against the kernel's floor
    Bench(bench::Flags),
    /// Run shards and clients under faults, in virtual time
    Sim(sim::Flags),
    /// Check, back up, restore or move the realm's database
    Db(db::Flags),
    /// Inspect and steer a running server
    Admin(admin_command::Flags),
    /// Write the starter world into a folder, to build on
    Init(world_files::Flags),
    /// List every mistake in a world's files
    Check(world_files::Flags),
    /// Work with map files
    #[command(subcommand)]
    Map(MapCommand),
    /// Have a running server read its world's files again
    Reload {
        /// The server's data folder
        #[arg(long, value_name = "DIR", default_value = DEFAULT_FOLDER)]
        data: PathBuf,
        #[command(flatten)]
        format: Format,
    },
    /// Print a connect token for a running server, in hex
    Token {
        /// The player's id
        #[arg(long, value_name = "ID", default_value_t = 1)]
        player: u64,
        /// The server's data folder
        #[arg(long, value_name = "DIR", default_value = DEFAULT_FOLDER)]
        data: PathBuf,
    },
}

#[derive(Subcommand)]
enum MapCommand {
    /// Report a map's size, walkable cells, warps and spawns
    Info {
        /// A Moving AI (.map) or Tiled (.tmx, .tmj) map
        file: PathBuf,
        #[command(flatten)]
        format: Format,
    },
    /// Report the length of the shortest path for each problem of a scenario
    Paths {
        /// A Moving AI (.map) or Tiled (.tmx, .tmj) map
        file: PathBuf,
        /// A Moving AI scenario (.scen) for that map
        #[arg(value_name = "SCEN")]
        scenario: PathBuf,
        #[command(flatten)]
        format: Format,
    },
}

/// Runs the `throng` command with the process's arguments.
pub(crate) fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() && error.to_string().starts_with("error:") => {
            eprintln!("{}; see `throng --help`", one_line(&error));
            return ExitCode::from(2);
        }
        Err(help) => help.exit(),
    };
    match start_logs()
        .and_then(|()| run(arguments.command.unwrap_or(Command::Serve(arguments.serve))))
    {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", format!("{error:#}").replace(char::is_control, " "));
            ExitCode::FAILURE
        }
    }
}

fn start_logs() -> Result<()> {
    let level = match std::env::var("THRONG_LOG").ok().filter(|name| !name.is_empty()) {
        None => LevelFilter::INFO,
        Some(name) => name.parse().map_err(|_| {
            anyhow!("THRONG_LOG cannot be {name:?}; use off, error, warn, info, debug or trace")
        })?,
    };
    // Glommio warns of disk buffers that it could not register, which we never use.
    // sqlx warns with lines of the password file in the message.
    let quiet = ["glommio", "sqlx"].map(|target| (target, level.min(LevelFilter::ERROR)));
    let filter = Targets::new().with_default(level).with_targets(quiet);
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        // Reporting that the log's disk is full, to the same log, would panic.
        .log_internal_errors(false)
        .with_ansi(std::io::stderr().is_terminal());
    Ok(tracing_subscriber::registry().with(lines.with_target(false)).with(filter).try_init()?)
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Serve(flags) => serve::run(&config::Config::load(flags)?),
        Command::Bots(flags) => bots::run(&flags),
        Command::Bench(flags) => bench::run(&flags),
        Command::Sim(flags) => sim::run(&flags),
        Command::Db(flags) => db::run(&flags),
        Command::Admin(flags) => admin_command::run(&flags),
        Command::Init(flags) => world_files::init(&flags),
        Command::Check(flags) => world_files::check(&flags),
        Command::Map(MapCommand::Info { file, format }) => map_info::run(&file, format),
        Command::Reload { data, format } => format
            .print(&serde_json::to_value(AdminClient::new(&DataFolder::new(data))?.reload()?)?),
        Command::Map(MapCommand::Paths { file, scenario, format }) => {
            map_paths::run(&file, &scenario, format)
        }
        Command::Token { player, data } => {
            let token = DataFolder::new(data).minter()?.mint(player, None)?;
            print(&hex::encode(token.to_bytes()))
        }
    }
}

/// Clap's cause and tips, without its usage text.
fn one_line(error: &clap::Error) -> String {
    let text = error.to_string();
    let parts = text
        .split("\n\n")
        .take_while(|part| !part.starts_with("Usage:") && !part.starts_with("For more"));
    parts
        .map(|part| part.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect::<Vec<_>>()
        .join("; ")
}
