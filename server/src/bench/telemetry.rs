//! `throng bench telemetry`: what it costs to time the ticks, to sample, to diagnose and to be scraped.
//!
//! One server runs the workload of `world` while its telemetry is switched off and on, many times over.

use std::thread::sleep;
use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};
use throng_client::bots::Plan;
use ureq::http::Method;

use super::scenario::Workload;
use super::stretch::Stretch;
use crate::admin_client::Call;
use crate::bots::{self, Fleet};
use crate::child::Server;
use crate::report::rounded;

const PAIRS: usize = 16;

/// Until the sampler has followed the switch.
const SETTLE: Duration = Duration::from_millis(1200);

pub(super) fn run(
    server: &Server,
    workload: &Workload,
    seconds: u64,
    cores: usize,
) -> Result<Value> {
    let (players, node) = (workload.players, &server.minter.node);
    let mut fleet = Fleet::launch(Plan::new(node.local_addr, 0..players), &server.minter, cores)?;
    bots::check_joined(&fleet.wait_until_joined(players)?, players)?;
    sleep(3 * SETTLE);

    eprintln!("measuring {PAIRS} pairs of {seconds} s (server pid {})", server.pid());
    let (agent, mut sides) = (
        ureq::Agent::from(ureq::Agent::config_builder().proxy(None).build()),
        [Vec::new(), Vec::new()],
    );
    // Off, on, on, off: a drift then favours neither.
    for is_on in (0..2 * PAIRS).map(|turn| matches!(turn % 4, 1 | 2)) {
        server.admin.send(&Call::new(Method::PATCH, "settings", json!({ "telemetry": is_on })))?;
        sleep(SETTLE);
        let stretch = Stretch::during(server, &mut fleet, || {
            (0..seconds).try_for_each(|_| {
                if is_on {
                    agent
                        .get(format!("http://{}/metrics", node.admin_addr))
                        .call()?
                        .body_mut()
                        .read_to_vec()?;
                }
                sleep(Duration::from_secs(1));
                Ok(())
            })
        })?;
        bots::check(&stretch.tally, players)?;
        let cpu_us = (stretch.after.cpu_us - stretch.before.cpu_us) as f64;
        sides[usize::from(is_on)].push(cpu_us / stretch.seconds / players as f64);
    }
    fleet.finish()?;

    let mean = |values: &[f64]| values.iter().sum::<f64>() / PAIRS as f64;
    let added = Vec::from_iter(sides[0].iter().zip(&sides[1]).map(|(off, on)| on / off - 1.0));
    let variance =
        added.iter().map(|it| (it - mean(&added)).powi(2)).sum::<f64>() / (PAIRS - 1) as f64;
    Ok(json!({
        "players": players,
        "added": rounded(mean(&added), 4),
        "standard_error": rounded((variance / PAIRS as f64).sqrt(), 4),
        "server_cpu_us_per_player_s": { "off": rounded(mean(&sides[0]), 1), "on": rounded(mean(&sides[1]), 1) },
    }))
}
