//! One run of a workload: join, measure, then stand still and compare views.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::Result;
use throng_client::bots::{Plan, Pursuit, Swarm, Tally};
use throng_client::login::Portal;
use throng_shards::Counter;

use super::flood::Flood;
use super::realm::enrol;
use super::scenario::{Scenario, TICK_HZ, Workload};
use super::verify::{Verdict, check_samples, check_views};
use crate::admin::stats::Stats;
use crate::bots::{self, CHAT_GAP_US, Fleet};
use crate::child::Server;

const WARM_UP: Duration = Duration::from_secs(2);

/// By then fighters kill and loot, and the first creatures that they killed are back. A short run
/// waits for less.
const FIGHTS_BEGIN: Duration = Duration::from_secs(20);

/// Once the fighters stand still, the last fight ends and its creature is back within this.
const FIGHTS_END: Duration = Duration::from_secs(60);

/// Long enough for the inputs in flight to be applied.
const DRAIN: Duration = Duration::from_millis(400);

/// Witnesses catch up on a pause, so theirs is short.
const WITNESS_PAUSE: Duration = Duration::from_millis(70);

/// It shares no factor with a snapshot interval, so the samples come from all witnesses in turn.
const SAMPLE_EVERY_TICKS: u64 = 47;

/// The most ticks that are compared, spread over the run. A census costs the server CPU time.
const CENSUSES: usize = 5;

/// Views must be right within this many snapshots of the world standing still, plus three seconds.
const SETTLING_SNAPSHOTS: u32 = 12;

pub(super) struct Run {
    pub elapsed: Duration,
    pub witnesses: u64,
    /// Before anyone has joined.
    pub empty: Stats,
    pub before: Stats,
    /// At the end of the measured time.
    pub after: Stats,
    /// Once the inputs that were then in flight have arrived.
    pub drained: Stats,
    pub tally: Tally,
    pub junk_per_s: Option<u64>,

    pub samples: Verdict,
    pub views: Verdict,
}

pub(super) fn run(server: &Server, workload: &Workload, seconds: u64, cores: usize) -> Result<Run> {
    let (plan, empty) = (plan(server, workload)?, server.admin.stats()?);
    let (witnesses, mut fleet) = (plan.witnesses, join(server, workload, plan, cores)?);
    let is_battle = workload.scenario == Scenario::Battle;
    sleep(if is_battle { FIGHTS_BEGIN.min(2 * Duration::from_secs(seconds)) } else { WARM_UP });

    let flood = (workload.scenario == Scenario::Flood)
        .then(|| Flood::start(server.minter.node.local_addr, workload.players))
        .transpose()?;

    // The bots fall silent at both ends, so that every input is counted on both sides or neither.
    fleet.each(|swarm| swarm.set_muted(true))?;
    sleep(DRAIN - WITNESS_PAUSE);
    fleet.each(silence(true))?;
    sleep(WITNESS_PAUSE);
    bots::check(&fleet.take_tally()?, workload.players)?;
    let before = server.admin.stats()?;
    fleet.each(silence(false))?;
    let (start, duration) = (Instant::now(), Duration::from_secs(seconds));
    eprintln!("measuring for {seconds} s (server pid {})", server.pid());

    // The first delays are those of the pause.
    sleep(2 * WITNESS_PAUSE);
    let mut tally = fleet.take_tally()?;
    tally.input_delays_us.reset();
    tally.reply_times_us.reset();
    tally.deal_times_us.reset();

    let first_tick = before.total(Counter::Tick) / workload.shards as u64;
    let ticks = first_tick + 18..first_tick + seconds * u64::from(TICK_HZ) - 6;
    let ticks: Vec<_> = ticks.filter(|tick| tick.is_multiple_of(SAMPLE_EVERY_TICKS)).collect();
    let mut censuses = Vec::new();
    for &tick in ticks.iter().step_by(ticks.len().div_ceil(CENSUSES).max(1)) {
        let due = Duration::from_secs(tick - first_tick) / TICK_HZ.into();
        sleep(due.saturating_sub(start.elapsed() + Duration::from_millis(500)));
        censuses.push(server.census(Some(tick))?);
    }
    sleep(duration.saturating_sub(start.elapsed()));

    fleet.each(silence(true))?;
    tally.merge(&fleet.take_tally()?);
    let (elapsed, after) = (start.elapsed(), server.admin.stats()?);
    let junk_per_s = flood.map(Flood::stop).transpose()?;
    sleep(DRAIN);
    let drained = server.admin.stats()?;
    fleet.each(silence(false))?;
    let samples = fleet.each(Swarm::take_samples)?.concat();

    eprintln!("comparing the witnesses' views with the server's");
    let views = settle(server, &mut fleet, workload)?;
    for tally in [&tally, &fleet.take_tally()?] {
        bots::check(tally, workload.players)?;
    }
    fleet.finish()?;
    workload.scenario.has_accounts().then(|| server.verify()).transpose()?;
    let censuses =
        censuses.iter().map(|json| serde_json::from_slice(json)).collect::<Result<Vec<_>, _>>()?;
    let samples = check_samples(&samples, &censuses);
    Ok(Run { elapsed, witnesses, empty, before, after, drained, tally, junk_per_s, samples, views })
}

fn plan(server: &Server, workload: &Workload) -> Result<Plan> {
    let mut plan = Plan::new(server.minter.node.local_addr, 0..workload.players);
    (plan.pen, plan.sample_every_ticks) = (workload.pen, Some(SAMPLE_EVERY_TICKS));
    if workload.scenario == Scenario::Battle {
        make_battle(&mut plan);
    } else if workload.scenario == Scenario::Gateway {
        let portal = Portal::direct(&format!("http://{}", server.minter.node.http_addr))?;
        plan.gateway = Some(portal.gateway().clone());
    }
    Ok(plan)
}

/// A third of the bots fight, and all chat.
pub(super) fn make_battle(plan: &mut Plan) {
    let fighters = (plan.players.end - plan.players.start).div_ceil(3);
    (plan.pursuit, plan.witnesses) = (Some(Pursuit::Hunt), fighters);
    plan.chat_gap_us = Some(CHAT_GAP_US);
}

fn join(server: &Server, workload: &Workload, plan: Plan, cores: usize) -> Result<Fleet> {
    let players = workload.players;
    let troupe = workload.scenario.has_accounts().then(|| enrol(server, players)).transpose()?;
    eprintln!("joining {players} bots");
    let mut fleet = match troupe {
        Some(troupe) => Fleet::launch_with(&plan, troupe.tokens(0..players as usize), cores)?,
        None => Fleet::launch(plan, &server.minter, cores)?,
    };
    bots::check_joined(&fleet.wait_until_joined(players)?, players)?;
    Ok(fleet)
}

fn silence(silent: bool) -> impl Fn(&mut Swarm) + Clone {
    move |swarm| {
        swarm.set_muted(silent);
        swarm.set_witnesses_paused(silent);
    }
}

fn settle(server: &Server, fleet: &mut Fleet, workload: &Workload) -> Result<Verdict> {
    server.admin.put("creatures", &serde_json::json!({ "resting": true }))?;
    fleet.each(Swarm::stand_still)?;
    let snapshots = Duration::from_secs(1) * SETTLING_SNAPSHOTS / workload.snapshot_hz.into();
    let fights = if workload.scenario == Scenario::Battle { FIGHTS_END } else { Duration::ZERO };
    let deadline = Instant::now() + fights + snapshots + Duration::from_secs(3);
    loop {
        sleep(Duration::from_secs(1));
        let census = serde_json::from_slice(&server.census(None)?)?;
        let verdict = check_views(&fleet.each(|swarm| swarm.testimonies())?.concat(), &census);
        if verdict.errors == 0 || Instant::now() > deadline {
            return Ok(verdict);
        }
    }
}
