//! `throng bench overload`: twice the players that one core can serve, and then their departure.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde_json::{Value, json};
use throng_client::bots::Plan;
use throng_shards::Counter;

use super::scenario::Workload;
use super::stretch::Stretch;
use crate::admin::stats::Stats;
use crate::bots::{self, Fleet};
use crate::child::Server;
use crate::report::{ms, rounded};

/// Long enough for views to fill and memory to reach its working size.
const WARM_UP: Duration = Duration::from_secs(5);

const POLL: Duration = Duration::from_millis(100);
const RECOVERY_PATIENCE: Duration = Duration::from_secs(30);

/// Full service must last this long to count.
const STEADY: Duration = Duration::from_secs(2);

/// The workload's players stay throughout. What they cost tells how many more make twice a core's
/// worth; those see more of each other, so the load is rather more than twice.
pub(super) fn run(
    server: &Server,
    workload: &Workload,
    seconds: u64,
    cores: usize,
) -> Result<Value> {
    let (address, regulars) = (server.minter.node.local_addr, workload.players);
    eprintln!("joining {regulars} bots");
    let mut fleet = Fleet::launch(Plan::new(address, 0..regulars), &server.minter, cores)?;
    bots::check_joined(&fleet.wait_until_joined(regulars)?, regulars)?;
    sleep(WARM_UP);
    let calm = Stretch::measure(server, &mut fleet, WARM_UP)?;
    if calm.per_s(Counter::ShedTicks) > 0.0 {
        bail!("{regulars} players overload this machine already; use fewer --players");
    }

    let capacity = regulars as f64 * workload.shards as f64 / calm.busy();
    let total = ((2.0 * capacity) as u64).min(Workload::MAX_OVERLOAD * regulars);
    eprintln!("{capacity:.0} would fill the server; joining {} more", total - regulars);
    let mut rush = Fleet::launch(Plan::new(address, regulars..total), &server.minter, cores)?;
    let start = Instant::now();
    while server.admin.stats()?.total(Counter::Joins) < total && start.elapsed() < RECOVERY_PATIENCE
    {
        sleep(POLL);
    }
    sleep(WARM_UP);
    eprintln!("holding for {seconds} s (server pid {})", server.pid());
    let held = Stretch::measure(server, &mut fleet, Duration::from_secs(seconds))?;
    let rush_failures = rush.take_tally()?.failed;

    eprintln!("the rush leaves");
    rush.finish()?;
    let recovery = time_to_full_service(server)?;
    let after = Stretch::measure(server, &mut fleet, STEADY)?;
    fleet.finish()?;

    let mb = |stats: &Stats| stats.rss_bytes.map(|bytes| rounded(bytes as f64 / 1e6, 1));
    let input_p99_ms = |it: &Stretch| ms(it.tally.input_delays_us.value_at_quantile(0.99));
    let stretches = [&calm, &held, &after];
    Ok(json!({
        "players": regulars,
        "seconds": rounded(held.seconds, 1),
        "shards": workload.shards,
        "io": held.after.io,
        "capacity_players": capacity.round() as u64,
        "offered_players": total,
        "playing": held.after.total(Counter::Players),
        "queued": held.after.total(Counter::Queued),
        "busy": rounded(held.busy() / workload.shards as f64, 2),
        "shedding": held.after.total(Counter::Shedding),
        "inputs_per_s": held.per_s(Counter::InputDatagrams).round() as u64,
        "ticks_per_s": rounded((held.per_s(Counter::Tick) - held.per_s(Counter::SkippedTicks)) / workload.shards as f64, 1),
        "snapshot_hz": stretches.map(Stretch::snapshot_hz),
        "input_p99_ms": stretches.map(input_p99_ms),
        "rss_mb": [mb(&held.before), mb(&held.after)],
        "dropped_connections": held.after.total(Counter::Leaves).max(rush_failures + held.tally.failed) + after.tally.failed,
        "recovery_s": rounded(recovery.as_secs_f64(), 2),
    }))
}

/// Until the last tick in which anything was shed.
fn time_to_full_service(server: &Server) -> Result<Duration> {
    let (start, mut shed_ticks, mut last_shed) = (Instant::now(), 0, Duration::ZERO);
    while start.elapsed() < last_shed + STEADY {
        let total = server.admin.stats()?.total(Counter::ShedTicks);
        if std::mem::replace(&mut shed_ticks, total) != total {
            last_shed = start.elapsed();
        }
        if last_shed > RECOVERY_PATIENCE {
            bail!("the server still sheds {} s after the load has ended", last_shed.as_secs());
        }
        sleep(POLL);
    }
    Ok(last_shed)
}
