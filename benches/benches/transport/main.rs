//! One workload on Throng, `renet` and `rusty_enet`, beside the floor: bare socket calls.
//!
//! `workload` says what is sent and `harness` how it is measured. Each transport has a file with
//! its server and its clients.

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

    let floor = row("floor", false, floor::measure)?;
    let uring = match throng::probe_uring() {
        Ok(()) => Some(row("Throng, io_uring", true, throng::measure_uring)?),
        Err(error) => {
            println!("Throng on io_uring is left out, because io_uring is unavailable: {error}");
            None
        }
    };
    let portable = row("Throng, portable", true, throng::measure_portable)?;
    let enet = row("rusty_enet", false, enet::measure)?;
    let renet = row("renet", true, renet::measure)?;

    let rows: Vec<_> = [floor].into_iter().chain(uring).chain([portable, enet, renet]).collect();
    table::print(&rows, &floor.measurement, &renet.measurement);
    for Row { name, measurement, .. } in rows {
        let share = measurement.delivered_in.min(measurement.delivered_out);
        ensure!(share >= MIN_DELIVERED_SHARE, "{name} delivered too little for its row to count");
    }
    Ok(())
}

fn row(name: &'static str, encrypted: bool, measure: fn() -> Result<Measurement>) -> Result<Row> {
    let measurement = measure().with_context(|| format!("cannot measure {name}"))?;
    Ok(Row { name, encrypted, measurement })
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
