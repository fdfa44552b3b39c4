//! Whether the server's memory stays level in a long battle, while players come and go.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use throng_client::bots::Tally;
use throng_shards::Counter;

use super::super::measure::make_battle;
use super::{enrol, join};
use crate::bots;
use crate::child::Server;
use crate::report::rounded;

/// One player in so many stays only for a visit.
const VISITOR_ODDS: u64 = 10;
const VISIT: Duration = Duration::from_secs(10);

/// The groups that take turns at visiting.
const GROUPS: u64 = 3;

/// The readings of the server's memory, evenly spread over the run.
const READINGS: u32 = 10;

pub(in crate::bench) fn run(server: &Server, players: u64, seconds: u64) -> Result<Value> {
    ensure!(players >= 2, "--players: this workload needs one who stays and one who visits");
    let visitors = players.div_ceil(VISITOR_ODDS);
    let residents = players - visitors;
    let troupe = enrol(server, residents + GROUPS * visitors)?;
    eprintln!("joining {residents} bots that stay");
    let mut staying = join(server, &troupe, 0..residents, make_battle)?;

    eprintln!("measuring for {seconds} s (server pid {})", server.pid());
    let (before, start) = (server.admin.stats()?, Instant::now());
    let (interval, mut tally) = (Duration::from_secs(seconds) / READINGS, Tally::default());
    let mut rss_mb = Vec::new();
    for first in (0..GROUPS).cycle().map(|group| residents + group * visitors) {
        let mut visiting = join(server, &troupe, first..first + visitors, make_battle)?;
        sleep(VISIT.min(interval));
        while rss_mb.len() < READINGS as usize
            && start.elapsed() >= interval * (rss_mb.len() as u32 + 1)
        {
            let bytes = server.admin.stats()?.rss_bytes.context("the server has no /proc")?;
            rss_mb.push(rounded(bytes as f64 / 1e6, 1));
        }
        tally.merge(&visiting.take_tally()?);
        tally.merge(&staying.take_tally()?);
        bots::check(&tally, players)?;
        visiting.finish()?;
        if rss_mb.len() == READINGS as usize {
            break;
        }
    }
    let (after, elapsed) = (server.admin.stats()?, start.elapsed());
    staying.finish()?;
    server.verify()?;

    let grown = |counter| after.total(counter) - before.total(counter);
    let mut report = json!({
        "players": players,
        "seconds": rounded(elapsed.as_secs_f64(), 1),
        "joins": grown(Counter::Joins),
        "leaves": grown(Counter::Leaves),
        "rss_mb": rss_mb,
        "shed_ticks": grown(Counter::ShedTicks),
    });
    bots::report_play(&tally, &["loots"], &mut report);
    Ok(report)
}
