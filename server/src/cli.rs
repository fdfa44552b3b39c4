//! The command line.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand};

use crate::admin_client::{Call, Target};
use crate::data_folder::{DEFAULT_FOLDER, DataFolder};
use crate::report::{Format, harmless, print};
use crate::*;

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
    /// Say whether a running server is healthy (exit status 0), degraded (1) or critical (2), and why
    Status(status::Flags),
    /// Watch a running server in the terminal
    Top(top::Flags),
    /// Sum up a server's log, and name what has gone wrong
    Logs(logs::command::Flags),
    /// Inflict a fault on a server that allows it, to rehearse
    Fault(faults::command::Flags),
    /// Take a changed world or settings through a canary, or restart in a new binary
    Deploy(deploy::command::Flags),
    /// Check how this machine is set up for a server. It changes nothing
    Host(host::Flags),
    /// Watch a bad patch being caught and a good one being promoted, on a server of its own
    Demo(demo::Flags),
    /// Write the starter world into a folder, to build on
    Init(world_files::Flags),
    /// List every mistake in a world's files, or test a pack that is named instead
    Check(world_files::Flags),
    /// Build a signed pack of a world, for a server or for players
    Pack(packs::Flags),
    /// Update a game from the players' pack, and start it
    Launch(packs::launch::Flags),
    /// Work with map files
    #[command(subcommand)]
    Map(MapCommand),
    /// Have a running server read its world's files again
    Reload(Target),
    /// Print a connect token for a running server, in hex
    Token {
        /// The player's id
        #[arg(long, value_name = "ID", default_value_t = 1)]
        player: u64,
        /// The server's data folder
        #[arg(long, value_name = "DIR", default_value = DEFAULT_FOLDER)]
        data: PathBuf,
    },
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Write the man pages into a folder
    Man {
        /// It is made if need be
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

#[derive(Subcommand)]
enum MapCommand {
    /// Turn a heightmap and collision meshes into a map of several floors
    Bake(bake::Flags),
    /// Report a map's size, walkable cells, warps and spawns
    Info {
        /// A Moving AI (.map), Tiled (.tmx, .tmj) or baked (.grid) map
        file: PathBuf,
        #[command(flatten)]
        format: Format,
    },
    /// Report the length of the shortest path for each problem of a scenario
    Paths {
        /// A Moving AI (.map), Tiled (.tmx, .tmj) or baked (.grid) map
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
            // To whatever runs `status`, 2 would mean a critical server.
            let is_status = std::env::args_os().nth(1).is_some_and(|it| it == "status");
            return ExitCode::from(if is_status { status::UNKNOWN } else { 2 });
        }
        Err(help) => help.exit(),
    };
    let command = arguments.command.unwrap_or(Command::Serve(arguments.serve));
    logs::start().and_then(|()| run(command)).unwrap_or_else(|error| {
        complain(&error);
        ExitCode::FAILURE
    })
}

pub(crate) fn complain(error: &anyhow::Error) {
    eprintln!("error: {}", harmless(&format!("{error:#}").replace(char::is_control, " ")));
}

fn run(command: Command) -> Result<ExitCode> {
    let done = match command {
        Command::Serve(flags) => serve::run(flags),
        Command::Status(flags) => return status::run(&flags),
        Command::Top(flags) => top::run(&flags),
        Command::Logs(flags) => logs::command::run(&flags),
        Command::Fault(flags) => faults::command::run(&flags),
        Command::Deploy(flags) => deploy::command::run(&flags),
        Command::Host(flags) => host::run(&flags),
        Command::Demo(flags) => demo::run(&flags),
        Command::Bots(flags) => bots::run(&flags),
        Command::Bench(flags) => bench::run(&flags),
        Command::Sim(flags) => sim::run(&flags),
        Command::Db(flags) => db::run(&flags),
        Command::Admin(flags) => admin_command::run(&flags),
        Command::Init(flags) => world_files::init(&flags),
        Command::Check(flags) => world_files::check(&flags),
        Command::Pack(flags) => packs::build(&flags),
        Command::Launch(flags) => packs::launch::run(&flags),
        Command::Map(MapCommand::Bake(flags)) => bake::run(&flags),
        Command::Map(MapCommand::Info { file, format }) => map_info::run(&file, format),
        Command::Reload(target) => target
            .format
            .print(&target.connect()?.send(&Call::post("content/reload", Default::default()))?),
        Command::Map(MapCommand::Paths { file, scenario, format }) => {
            map_paths::run(&file, &scenario, format)
        }
        Command::Token { player, data } => {
            let token = DataFolder::new(data).minter()?.mint(player, None)?;
            print(&hex::encode(token.to_bytes()))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "throng", &mut script);
            print(&String::from_utf8_lossy(&script))
        }
        Command::Man { folder } => std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(Arguments::command(), &folder))
            .with_context(|| format!("{}: name a folder that you may write to", folder.display())),
    };
    done.map(|()| ExitCode::SUCCESS)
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
