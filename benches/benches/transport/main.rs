//! One workload on Throng, `renet` and `rusty_enet`, beside the floor: bare socket calls.
//!
//! `workload` says what is sent and `harness` how it is measured. Each transport has a file with
//! its server and its clients.

mod chart;
mod enet;
mod floor;
mod harness;
mod renet;
mod table;
mod throng;
mod workload;

use anyhow::{Context, Result, ensure};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::harness::Measurement;
use crate::table::Row;

/// Its name, whether it encrypts, and one run of it.
type Transport = (&'static str, bool, fn() -> Result<Measurement>);

/// The transports take turns, and each is given its median.
const RUNS: usize = 5;

/// A transport that delivers less has not done the same work as the others.
const MIN_DELIVERED_SHARE: f64 = 0.9;

/// The options of cargo's and criterion's harnesses whose next argument is no filter.
const OPTIONS_WITH_VALUES: &[&str] = &[
    "--baseline",
    "--color",
    "--format",
    "--load-baseline",
    "--measurement-time",
    "--output-format",
    "--sample-size",
    "--save-baseline",
    "--warm-up-time",
];

fn main() -> Result<()> {
    if !is_wanted(std::env::args().skip(1)) {
        return Ok(());
    }
    // Each client has a socket, which is more than the usual soft limit leaves room for.
    let maximum = getrlimit(Resource::Nofile).maximum;
    setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum })?;

    let mut transports: Vec<Transport> = vec![
        ("floor", false, floor::measure),
        ("Throng, portable", true, throng::measure_portable),
        ("rusty_enet", false, enet::measure),
        ("renet", true, renet::measure),
    ];
    match throng::probe_uring() {
        Ok(()) => transports.insert(1, ("Throng, io_uring", true, throng::measure_uring)),
        Err(error) => {
            println!("Throng on io_uring is left out, because io_uring is unavailable: {error}");
        }
    }
    let mut runs = vec![Vec::new(); transports.len()];
    for _ in 0..RUNS {
        for (&transport, rows) in transports.iter().zip(&mut runs) {
            rows.push(row(transport)?);
        }
    }

    let rows = Vec::from_iter(runs.into_iter().map(median));
    table::print(&rows, &rows[0].measurement, &rows[rows.len() - 1].measurement);
    let file = concat!(env!("CARGO_TARGET_TMPDIR"), "/transport.svg");
    std::fs::write(file, chart::draw(&rows)).with_context(|| format!("cannot write {file}"))?;
    println!("The chart is in {file}.");
    Ok(())
}

fn row((name, encrypted, measure): Transport) -> Result<Row> {
    let measurement = measure().with_context(|| format!("cannot measure {name}"))?;
    let share = measurement.delivered_in.min(measurement.delivered_out);
    ensure!(share >= MIN_DELIVERED_SHARE, "{name} delivered too little for its row to count");
    Ok(Row { name, encrypted, measurement })
}

fn median(mut runs: Vec<Row>) -> Row {
    let cost = |row: &Row| row.measurement.cpu_us_per_player_s;
    runs.sort_by(|one, other| cost(one).total_cmp(&cost(other)));
    runs[runs.len() / 2]
}

/// `cargo bench` passes `--bench` and the user's filter; `cargo test` passes no `--bench`.
fn is_wanted(mut arguments: impl Iterator<Item = String>) -> bool {
    let (mut benching, mut matches) = (false, None);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--bench" => benching = true,
            "--list" | "--test" => return false,
            option if OPTIONS_WITH_VALUES.contains(&option) => _ = arguments.next(),
            option if option.starts_with('-') => {}
            filter => *matches.get_or_insert(false) |= "transport".contains(filter),
        }
    }
    benching && matches.unwrap_or(true)
}
