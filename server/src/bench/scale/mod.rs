//! `throng bench scale`: a projection of `full` to a core for each shard.
//!
//! The shards take turns on one core, and their datagrams pass through memory. A shard's tick is
//! its own CPU time, plus what the floor says that the kernel would charge for its players.

mod stage;

use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use throng_shards::Counter;

use self::stage::{Stage, Turn};
use super::floor::{self, Flow, Traffic};
use super::quantile::quantile;
use super::scenario::{TICK_HZ, Workload};
use super::{Flags, Placement};
use crate::report::rounded;
use crate::{bots, cores};

/// Long enough for the views to fill, and for the borders to find their places.
const SETTLING_S: u64 = 4;
const JOINING_S: u64 = 120;
const FLOOR_TIME: Duration = Duration::from_secs(5);

pub(super) fn run(flags: &Flags, workload: &Workload, placement: &Placement) -> Result<Value> {
    let (players, tick_hz) = (workload.players, u64::from(TICK_HZ));
    cores::confine_to(&placement.server)?;
    let mut stage = Stage::new(workload)?;
    eprintln!("joining {players} bots");
    let mut joined = stage.bots.take_tally();
    for _ in 0..JOINING_S * tick_hz {
        stage.tick()?;
        joined.merge(&stage.bots.take_tally());
        if joined.joined + joined.failed >= players {
            break;
        }
    }
    bots::check_joined(&joined, players)?;
    (0..SETTLING_S * tick_hz).try_for_each(|_| stage.tick().map(drop))?;
    bots::check(&stage.bots.take_tally(), players)?;

    eprintln!("measuring {} ticks", flags.seconds * tick_hz);
    let before = stage.totals();
    let ticks = (0..flags.seconds * tick_hz).map(|_| stage.tick()).collect::<Result<Vec<_>>>()?;
    let (after, tally) = (stage.totals(), stage.bots.take_tally());
    bots::check(&tally, players)?;
    drop(stage);
    let grown = |counter: Counter| after[counter as usize] - before[counter as usize];
    let per_s = |count: u64| count as f64 / flags.seconds as f64;
    ensure!(grown(Counter::DatagramsOut) > 0, "the shards have sent nothing");

    eprintln!("measuring the floor");
    let flow = |datagrams, bytes| Flow {
        datagrams_per_s: per_s(grown(datagrams)) / workload.shards as f64,
        bytes_each: (grown(bytes) / grown(datagrams)) as usize,
    };
    let traffic = Traffic {
        players: players.div_ceil(workload.shards as u64),
        witnesses: 0,
        shards: 1,
        inbound: flow(Counter::DatagramsIn, Counter::BytesIn),
        outbound: flow(Counter::DatagramsOut, Counter::BytesOut),
        duration: FLOOR_TIME,
    };
    cores::confine_to(&placement.bots)?;
    let floor_us = floor::measure(traffic, placement)? / traffic.players as f64;
    let own_us = per_s(grown(Counter::CostUs)) / players as f64;

    let tick_ms = |share: f64| {
        let shards = (0..workload.shards).map(|shard| {
            let with_floor =
                |it: Turn| it.cost_us as f64 + floor_us * it.players as f64 / tick_hz as f64;
            let times = Vec::from_iter(ticks.iter().map(|turns| with_floor(turns[shard])));
            quantile(&times, share) / 1000.0
        });
        rounded(shards.fold(0.0, f64::max), 2)
    };
    Ok(json!({
        "projection": true,
        "players": players,
        "seconds": flags.seconds,
        "shards": workload.shards,
        "inputs_sent": tally.inputs,
        "inputs_applied": grown(Counter::InputsApplied),
        "snapshots_per_s": per_s(tally.snapshots).round() as u64,
        "bytes_out_per_player_s": (per_s(tally.bytes_in) / players as f64).round() as u64,
        "tick_p50_ms": tick_ms(0.5),
        "tick_p99_ms": tick_ms(0.99),
        "shards_cpu_us_per_player_s": rounded(own_us, 1),
        "floor_us_per_player_s": rounded(floor_us, 1),
        "handoffs": grown(Counter::Handoffs),
        "border_moves": grown(Counter::BorderMoves),
        "shed_ticks": grown(Counter::ShedTicks),
    }))
}
