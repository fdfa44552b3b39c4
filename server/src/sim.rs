//! `throng sim`.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use clap::value_parser;
use serde_json::{Map, Value, json};
use throng_sim::{Activity, ClusterFault, Failure, Fault, Report};

use crate::report::{Format, rounded};

/// In a long run, every so many seeds are run twice and their traces compared.
const REPEATED_EVERY: u64 = 10;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many seeds, counting up
    #[arg(long, value_name = "COUNT", default_value_t = 1, value_parser = value_parser!(u64).range(1..=1 << 32))]
    seeds: u64,
    /// Go on after a failure, and list all of them
    #[arg(long)]
    keep_going: bool,
    /// Instead, have this many players walk to one spot on eight shards
    #[arg(long, value_name = "PLAYERS", conflicts_with = "seeds", value_parser = value_parser!(u16).range(64..=10_000))]
    crowd: Option<u16>,
    /// Instead, run a cluster: world nodes, realms with standbys, and a bus that is partitioned
    #[arg(long, conflicts_with = "crowd")]
    cluster: bool,
    #[command(flatten)]
    format: Format,
}

pub(crate) fn run(flags: &Flags) -> Result<()> {
    let start = Instant::now();
    let (report, more) = match flags.crowd {
        Some(players) => {
            let crowd = throng_sim::run_crowd(flags.seed, players.into())?;
            let more = json!({
                "players_by_shard": crowd.players,
                "busy_by_shard": crowd.busy.iter().map(|&busy| rounded(busy, 4)).collect::<Vec<_>>(),
                "busiest_to_mean": rounded(crowd.imbalance, 2),
                "radius_m": rounded(crowd.radius_m.into(), 2),
            });
            (crowd.report, more)
        }
        None => (sweep(flags)?, json!({})),
    };
    let mut keys = keys(flags, &report, start.elapsed().as_secs_f64());
    keys.extend(more.as_object().cloned().unwrap_or_default());
    flags.format.print(&keys.into())
}

/// Each run has one thread, and as many run at once as there are cores.
fn sweep(flags: &Flags) -> Result<Report> {
    let last = flags.seed.checked_add(flags.seeds - 1);
    last.context("the seeds would pass 2^64; use a lower --seed or fewer --seeds")?;
    let (begun, has_failed) = (AtomicU64::new(0), AtomicBool::new(false));
    let work = || {
        let (mut total, mut failures) = (Report::default(), Vec::new());
        while flags.keep_going || !has_failed.load(Relaxed) {
            let index = begun.fetch_add(1, Relaxed);
            if index >= flags.seeds {
                break;
            } else if index > 0 && index.is_multiple_of(100) {
                eprintln!("at seed {}", flags.seed + index);
            }
            let run = match (flags.cluster, index.is_multiple_of(REPEATED_EVERY)) {
                (true, true) => throng_sim::verify_cluster,
                (true, false) => throng_sim::run_cluster,
                (false, true) => throng_sim::verify,
                (false, false) => throng_sim::run,
            };
            match run(flags.seed + index) {
                Ok(report) => total += report,
                Err(failure) => {
                    has_failed.store(true, Relaxed);
                    failures.push(failure);
                }
            }
        }
        (total, failures)
    };
    let threads = crate::cores::available()?.len();
    let (reports, failures): (Vec<_>, Vec<_>) = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        threads.into_iter().map(|thread| thread.join().expect("a run catches its panics")).unzip()
    });

    let mut failures: Vec<Failure> = failures.concat();
    failures.sort_by_key(|failure| failure.seed);
    match &failures[..] {
        [] => Ok(reports.into_iter().sum()),
        [_, _, ..] if flags.keep_going => {
            failures.iter().for_each(|failure| eprintln!("{failure}"));
            bail!("{} of {} seeds failed", failures.len(), flags.seeds)
        }
        [first, ..] => Err(first.clone().into()),
    }
}

fn keys(flags: &Flags, report: &Report, seconds: f64) -> Map<String, Value> {
    let mut keys = Map::from_iter(
        [
            ("seed", json!(flags.seed)),
            ("seeds", json!(report.runs)),
            ("seconds", json!(rounded(seconds, 1))),
            ("virtual_seconds", json!(rounded(report.virtual_s, 1))),
            ("most_shards", json!(report.shards)),
            ("trace_hash", json!(format!("{:016x}", report.trace_hash))),
            ("handoffs", json!(report.handoffs)),
            ("faults", json!(report.faults)),
        ]
        .map(|(key, value)| (key.to_owned(), value)),
    );
    let (activities, faults): (Vec<_>, Vec<_>) = if flags.cluster {
        (
            report.activity_counts.iter().map(|it| it.0).collect(),
            ClusterFault::ALL.iter().map(|it| it.name()).collect(),
        )
    } else {
        (
            Activity::ALL.iter().map(|it| it.name()).collect(),
            Fault::ALL.iter().map(|it| it.name()).collect(),
        )
    };
    let activities = activities.into_iter().map(|it| (it.into(), report.activity_counts.get(it)));
    let faults = faults.into_iter().map(|it| (format!("fault_{it}"), report.fault_counts.get(it)));
    let coverage = report.coverage.iter().map(|(name, count)| (name.into(), count));
    keys.extend(activities.chain(faults).chain(coverage).map(|(key, count)| (key, count.into())));
    keys
}
