//! `throng bench`: the real server in one process, bots in this one, and then the floor.

mod flood;
mod floor;
mod measure;
mod overload;
mod scenario;
mod server;
mod summary;
mod verify;

use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;
use throng_shards::Io;

use self::scenario::{Scenario, TICK_HZ, Workload};
use self::server::Server;
use crate::bots::MAX_BOTS;
use crate::cores;
use crate::report::Format;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The workload
    scenario: Scenario,
    /// How many bots; the generated map and the creatures scale with them
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_BOTS))]
    players: Option<u64>,
    /// How long to measure, once all have joined
    #[arg(long, value_name = "S", default_value_t = 10, value_parser = value_parser!(u64).range(1..=3600))]
    seconds: u64,
    /// The server's shards
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=*throng_shards::limits::SHARDS.end() as i64))]
    shards: Option<u8>,
    /// The server's I/O back end
    #[arg(long, value_name = "auto|uring|portable", default_value_t)]
    io: Io,
    /// A Moving AI or Tiled map in place of the generated one
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

/// Who runs where. The bots share the server's cores only if there are no others.
struct Placement {
    server: Vec<usize>,
    bots: Vec<usize>,
}

pub(crate) fn run(flags: &Flags) -> Result<()> {
    let available = cores::available()?;
    let workload = Workload::new(flags, available.len())?;
    let (server, rest) = available.split_at(workload.shards.min(available.len()));
    let placement = Placement {
        server: server.into(),
        bots: if rest.is_empty() { server } else { rest }.into(),
    };

    cores::confine_to(&placement.server)?;
    let server = Server::start(&workload.config(flags.io))?;
    cores::confine_to(&placement.bots)?;
    if flags.scenario == Scenario::Overload {
        return flags.format.print(&overload::run(
            &server,
            &workload,
            flags.seconds,
            placement.bots.len(),
        )?);
    }
    let run = measure::run(&server, &workload, flags.seconds, placement.bots.len())?;
    drop(server);

    let pace = run.tally.inputs as f64
        / (workload.players as f64 * run.elapsed.as_secs_f64() * f64::from(TICK_HZ));
    if pace < 0.99 {
        eprintln!(
            "warning: the bots reached only {:.0}% of their rate, so this was a lighter load; use fewer --players",
            pace * 100.0
        );
    }
    eprintln!("measuring the floor");
    let floor_us_per_s = floor::measure(summary::traffic(&run, &workload), &placement)?;
    flags.format.print(&summary::report(&run, &workload, floor_us_per_s))
}
