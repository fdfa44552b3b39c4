//! One run of a workload: join, measure, then stand still and compare views.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::Result;
use throng_client::bots::{Plan, Swarm, Tally};
use throng_shards::Counter;

use super::scenario::{TICK_HZ, Workload};
use super::server::Server;
use super::verify::{Verdict, check_samples, check_views};
use crate::admin::stats::Stats;
use crate::bots::{self, Fleet};

const WARM_UP: Duration = Duration::from_secs(2);

/// Long enough for the inputs in flight to be applied.
const DRAIN: Duration = Duration::from_millis(400);

/// It shares no factor with a snapshot interval, so the samples come from all witnesses in turn.
const SAMPLE_EVERY_TICKS: u64 = 47;

/// The most ticks that are compared, spread over the run. A census costs the server CPU time.
const CENSUSES: usize = 5;

/// Views must be right within this many snapshots of the world standing still, plus three seconds.
const SETTLING_SNAPSHOTS: u32 = 12;

pub(super) struct Run {
    pub elapsed: Duration,
    pub before: Stats,
    /// At the end of the measured time.
    pub after: Stats,
    /// Once the inputs that were then in flight have arrived.
    pub drained: Stats,
    pub tally: Tally,
    /// Up to the same moment as `drained`.
    pub inputs_sent: u64,
    pub samples: Verdict,
    pub views: Verdict,
}

pub(super) fn run(server: &Server, workload: &Workload, seconds: u64, cores: usize) -> Result<Run> {
    let mut plan = Plan::new(server.minter.node.local_addr, 0..workload.players);
    (plan.pen, plan.sample_every_ticks) = (workload.pen, Some(SAMPLE_EVERY_TICKS));
    eprintln!("joining {} bots", workload.players);
    let mut fleet = Fleet::launch(plan, &server.minter, cores)?;
    bots::check(&fleet.wait_until_joined(workload.players)?, workload.players)?;
    sleep(WARM_UP);

    // The bots fall silent at both ends, so that every input is counted on both sides or neither.
    fleet.each(|swarm| swarm.set_muted(true))?;
    sleep(DRAIN);
    bots::check(&fleet.take_tally()?, workload.players)?;
    // The witnesses go on. Their inputs count as sent from a little earlier, which errs against us.
    sleep(Duration::from_secs(1) / TICK_HZ.into());
    let (before, early) = (server.stats()?, fleet.take_tally()?);
    fleet.each(|swarm| swarm.set_muted(false))?;
    let (start, duration) = (Instant::now(), Duration::from_secs(seconds));
    eprintln!("measuring for {seconds} s (server pid {})", server.pid());

    let first_tick = before.total(Counter::Tick) / workload.shards as u64;
    let ticks = first_tick + 6..first_tick + seconds * u64::from(TICK_HZ) - 6;
    let ticks: Vec<_> = ticks.filter(|tick| tick.is_multiple_of(SAMPLE_EVERY_TICKS)).collect();
    let mut censuses = Vec::new();
    for &tick in ticks.iter().step_by(ticks.len().div_ceil(CENSUSES).max(1)) {
        let due = Duration::from_secs(tick - first_tick) / TICK_HZ.into();
        sleep(due.saturating_sub(start.elapsed() + Duration::from_millis(500)));
        censuses.push(server.census(Some(tick))?);
    }
    sleep(duration.saturating_sub(start.elapsed()));

    fleet.each(|swarm| swarm.set_muted(true))?;
    let (elapsed, tally, after) = (start.elapsed(), fleet.take_tally()?, server.stats()?);
    sleep(DRAIN);
    let (drained, late) = (server.stats()?, fleet.take_tally()?);
    fleet.each(|swarm| swarm.set_muted(false))?;
    let samples = fleet.each(Swarm::take_samples)?.concat();

    eprintln!("comparing the witnesses' views with the server's");
    let views = settle(server, &mut fleet, workload)?;
    for tally in [&early, &tally, &late, &fleet.take_tally()?] {
        bots::check(tally, workload.players)?;
    }
    fleet.finish()?;
    let censuses =
        censuses.iter().map(|json| serde_json::from_slice(json)).collect::<Result<Vec<_>, _>>()?;
    let (samples, inputs_sent) =
        (check_samples(&samples, &censuses), early.inputs + tally.inputs + late.inputs);
    Ok(Run { elapsed, before, after, drained, tally, inputs_sent, samples, views })
}

fn settle(server: &Server, fleet: &mut Fleet, workload: &Workload) -> Result<Verdict> {
    server.rest_creatures()?;
    fleet.each(Swarm::stand_still)?;
    let snapshots = Duration::from_secs(1) * SETTLING_SNAPSHOTS / workload.snapshot_hz.into();
    let deadline = Instant::now() + snapshots + Duration::from_secs(3);
    loop {
        sleep(Duration::from_secs(1));
        let census = serde_json::from_slice(&server.census(None)?)?;
        let verdict = check_views(&fleet.each(|swarm| swarm.testimonies())?.concat(), &census);
        if verdict.errors == 0 || Instant::now() > deadline {
            return Ok(verdict);
        }
    }
}
