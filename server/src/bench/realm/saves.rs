//! `throng bench saves`: what it adds to a tick to save 10,000 characters.
//!
//! Those who do not play have dropped out, and wait in an instance of their own. One server runs
//! with its periodic saves paused and then with them on, several times over.

use std::collections::BTreeSet;
use std::thread::sleep;
use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};
use throng_client::bots::Swarm;
use throng_shards::Counter;

use super::{WARM_UP, enrol, join};
use crate::admin::census::Census;
use crate::bench::stretch::Stretch;
use crate::bots::{self, Troupe, in_parallel};
use crate::child::Server;
use crate::report::rounded;

const PAIRS: usize = 5;

/// So many of the absent are in the world at once before they drop out.
const BATCH: u64 = 1000;

/// Until the saves that were under way at a switch have been committed.
const SETTLE: Duration = Duration::from_millis(500);

/// The characters for so many players: 10,000 for 1,500.
pub(in crate::bench) fn characters(players: u64) -> u64 {
    players * 20 / 3
}

pub(in crate::bench) fn run(server: &Server, players: u64, seconds: u64) -> Result<Value> {
    let characters = characters(players);
    let troupe = enrol(server, characters)?;
    eprintln!("letting {} of them in, to drop out", characters - players);
    for first in (players..characters).step_by(BATCH as usize) {
        park(server, &troupe, first..characters.min(first + BATCH))?;
    }
    let mut fleet = join(server, &troupe, 0..players, |_| {})?;
    sleep(2 * WARM_UP);

    eprintln!("measuring {PAIRS} pairs of {seconds} s (server pid {})", server.pid());
    let mut sides = [Vec::new(), Vec::new()];
    for turn in 0..2 * PAIRS {
        server.admin.put("saves", &json!({ "paused": turn % 2 == 0 }))?;
        sleep(SETTLE);
        let stretch = Stretch::measure(server, &mut fleet, Duration::from_secs(seconds))?;
        bots::check(&stretch.tally, players)?;
        sides[turn % 2].push(stretch);
    }
    fleet.finish()?;

    let [paused, saving] = &sides;
    let each =
        |side: &[Stretch], figure: fn(&Stretch) -> f64| side.iter().map(figure).collect::<Vec<_>>();
    let mean = |side, figure| rounded(each(side, figure).iter().sum::<f64>() / PAIRS as f64, 3);
    let mut added: Vec<_> =
        paused.iter().zip(saving).map(|(it, then)| then.tick_p99_ms() - it.tick_p99_ms()).collect();
    added.sort_by(f64::total_cmp);
    Ok(json!({
        "players": players,
        "characters": saving[PAIRS - 1].after.total(Counter::Characters),
        "saves_per_s": mean(saving, |it| (it.after.realm.saves - it.before.realm.saves) as f64 / it.seconds).round(),
        "tick_p99_added_ms": rounded(added[PAIRS / 2], 1),
        "tick_p99_ms_paused": each(paused, Stretch::tick_p99_ms),
        "tick_p99_ms_saving": each(saving, Stretch::tick_p99_ms),
        "shard_cores_paused": mean(paused, Stretch::busy),
        "shard_cores_saving": mean(saving, Stretch::busy),
        "realm_cores_paused": mean(paused, Stretch::busy_beside_shards),
        "realm_cores_saving": mean(saving, Stretch::busy_beside_shards),
        "shed_ticks": sides.iter().flatten().map(|it| it.grown(Counter::ShedTicks)).sum::<u64>(),
    }))
}

fn park(server: &Server, troupe: &Troupe, members: std::ops::Range<u64>) -> Result<()> {
    let mut fleet = join(server, troupe, members, |plan| plan.witnesses = 0)?;
    fleet.each(Swarm::vanish)?;
    fleet.finish()?;
    let census: Census = serde_json::from_slice(&server.census(None)?)?;
    let newcomers = census.shards.into_iter().flat_map(|shard| shard.entities);
    let newcomers: BTreeSet<_> = newcomers
        .filter(|it| it.player.is_some() && it.copy == 0)
        .map(|it| (it.id, it.map))
        .collect();
    in_parallel(&Vec::from_iter(newcomers), |(entity, map)| {
        server.admin.post("teleport", &json!({ "entity": entity, "map": map, "copy": 1 }))
    })?;
    // Until their connections have timed out, they are sent snapshots like anybody.
    sleep(WARM_UP / 2);
    Ok(())
}
