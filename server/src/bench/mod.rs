//! `throng bench`: the real server in one process, bots in this one, and then the floor.

mod cluster;
mod flood;
mod floor;
mod frames;
mod measure;
mod median;
mod overload;
mod quantile;
mod realm;
mod scale;
mod scenario;
mod sleepers;
mod stretch;
mod summary;
mod telemetry;
mod verify;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::value_parser;
use serde_json::{Value, json};
use throng_shards::Io;

use self::scenario::{Scenario, TICK_HZ, Workload};
use crate::bots::MAX_BOTS;
use crate::child::Server;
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
    /// Repeat it, each time with a new server and floor, and report the medians
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..=25), conflicts_with = "database")]
    runs: u8,
    /// The server's shards
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=*throng_shards::limits::SHARDS.end() as i64))]
    shards: Option<u8>,
    /// The server's I/O back end
    #[arg(long, value_name = "auto|uring|portable", default_value_t)]
    io: Io,
    /// A Moving AI or Tiled map in place of the generated one
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// An empty PostgreSQL database, which gets the bots' accounts; `ledger` reports it beside SQLite
    #[arg(long, value_name = "URL")]
    database: Option<String>,
    /// A NATS server, for `cluster`
    #[arg(long, value_name = "URL")]
    nats: Option<String>,
    #[command(flatten)]
    format: Format,
}

/// Who runs where. The bots share the server's cores only if there are no others.
struct Placement {
    server: Vec<usize>,
    bots: Vec<usize>,
}

impl Placement {
    /// Leaves this thread on the bots' cores.
    fn start(&self, config: &toml::Table) -> Result<Server> {
        cores::confine_to(&self.server)?;
        let server = Server::start(config)?;
        cores::confine_to(&self.bots)?;
        Ok(server)
    }
}

pub(crate) fn run(flags: &Flags) -> Result<()> {
    let available = cores::available()?;
    let reports = (0..flags.runs).map(|_| run_once(flags, &available));
    let reports = reports.collect::<Result<Vec<_>>>()?;
    flags.format.print(&median::of(&Vec::from_iter(&reports)))
}

fn run_once(flags: &Flags, available: &[usize]) -> Result<Value> {
    let workload = Workload::new(flags, flags.players, available.len())?;
    if flags.scenario == Scenario::Cluster {
        ensure!(
            flags.shards.is_none() && flags.map.is_none(),
            "cluster runs the starter world, with one shard a node; drop --shards and --map"
        );
        return cluster::run(flags, workload.players, available);
    }
    ensure!(flags.nats.is_none(), "--nats: this workload has one process; use cluster");
    let cores = if flags.scenario == Scenario::Scale { 1 } else { workload.shards };
    let (server, rest) = available.split_at(cores.min(available.len()));
    let placement = Placement {
        server: server.into(),
        bots: if rest.is_empty() { server } else { rest }.into(),
    };

    if flags.scenario.has_accounts() {
        return run_with_accounts(flags, &workload, &placement);
    }
    ensure!(
        flags.database.is_none(),
        "--database: this workload has no accounts; use battle, churn, market, modules, ledger, saves, logins or restart"
    );
    let start = || placement.start(&workload.config(flags.io));
    Ok(match flags.scenario {
        Scenario::Overload => {
            overload::run(&start()?, &workload, flags.seconds, placement.bots.len())?
        }
        Scenario::Telemetry => {
            telemetry::run(&start()?, &workload, flags.seconds, placement.bots.len())?
        }
        Scenario::Scale => scale::run(flags, &workload, &placement)?,
        Scenario::Sleepers => sleepers::run(flags, &workload, &placement)?,
        _ => measure_world(flags, &workload, &placement, start()?, |_| Ok(()))?,
    })
}

/// One run and its floor. `inspect` sees the run.
fn measure_world(
    flags: &Flags,
    workload: &Workload,
    placement: &Placement,
    server: Server,
    inspect: impl FnOnce(&measure::Run) -> Result<()>,
) -> Result<Value> {
    let run = measure::run(&server, workload, flags.seconds, placement.bots.len())?;
    drop(server);
    inspect(&run)?;

    let pace = run.tally.inputs as f64
        / (workload.players as f64 * run.elapsed.as_secs_f64() * f64::from(TICK_HZ));
    if pace < 0.99 {
        eprintln!(
            "warning: the bots reached only {:.0}% of their rate, so this was a lighter load; use fewer --players",
            pace * 100.0
        );
    }
    eprintln!("measuring the floor");
    let floor_us_per_s = floor::measure(summary::traffic(&run, workload), placement)?;
    Ok(summary::report(&run, workload, floor_us_per_s))
}

/// The shards keep their cores. The realm, the login role and the bots share the others.
fn run_with_accounts(flags: &Flags, workload: &Workload, placement: &Placement) -> Result<Value> {
    let start_with = |mut config: toml::Table, database: Option<&str>| {
        let shard_cores: Vec<_> = placement.server.iter().map(|&core| core as i64).collect();
        config.insert("cores".into(), shard_cores.into());
        config.extend(database.map(|url| ("database".into(), url.into())));
        cores::confine_to(&[&placement.server[..], &placement.bots].concat())?;
        let server = Server::start(&config)?;
        cores::confine_to(&placement.bots)?;
        ensure!(
            server.verify()?["accounts"] == 0,
            "--database: it has accounts; give the benchmark an empty database, which it fills with its bots"
        );
        Ok(server)
    };
    let start = |database: Option<&str>| start_with(workload.config(flags.io), database);
    let start_in_world = |workload: &Workload, rules: &str, database: Option<&str>| {
        let mut config = workload.config(flags.io);
        // The server has read it by the time that it has started.
        let _folder = workload.add_world(&mut config, rules)?;
        start_with(config, database)
    };
    let (database, players, seconds) = (flags.database.as_deref(), workload.players, flags.seconds);
    match flags.scenario {
        Scenario::Battle | Scenario::Churn => {
            let rules = include_str!("worlds/battle.toml").to_owned()
                + &workload.spawn("beast", workload.creatures);
            let server = start_in_world(workload, &rules, database)?;
            if flags.scenario == Scenario::Churn {
                return realm::churn::run(&server, players, seconds);
            }
            measure_world(flags, workload, placement, server, |_| Ok(()))
        }
        Scenario::Market | Scenario::Modules => {
            let run = |workload: &Workload, database| {
                if flags.scenario == Scenario::Modules {
                    let server =
                        start_in_world(workload, &realm::modules::rules(workload), database)?;
                    return realm::modules::run(&server, workload, seconds);
                }
                let server = start_in_world(workload, &realm::market::rules(workload), database)?;
                realm::market::run(&server, workload.players, seconds)
            };
            let tenth = Workload::new(flags, Some(players.div_ceil(10)), placement.server.len())?;
            let (tenth, mut report) = (run(&tenth, None)?, run(workload, database)?);
            report["tenth"] = tenth;
            Ok(report)
        }
        Scenario::Saves => realm::saves::run(&start(database)?, players, seconds),
        Scenario::Restart => realm::restart::run(&start(database)?, players, seconds),
        Scenario::Logins => realm::logins::run(&start(database)?, players, seconds),
        _ => {
            let mut report = json!({ "players": players, "seconds": seconds, "disk": realm::ledger::sync_times()? });
            let postgresql = database
                .map(|url| realm::ledger::run(&start(Some(url))?, players, seconds))
                .transpose()?;
            report["sqlite"] = realm::ledger::run(&start(None)?, players, seconds)?;
            postgresql.into_iter().for_each(|figures| report["postgresql"] = figures);
            Ok(report)
        }
    }
}
