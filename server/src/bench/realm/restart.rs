//! `throng bench restart`: how long players are away when the server goes on in a new binary, and
//! whether the books then have each gift that was confirmed, once.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use throng_client::bots::Trade;

use super::{enrol, join};
use crate::bots;
use crate::child::Server;
use crate::report::{ms, rounded};

const PATIENCE: Duration = Duration::from_secs(60);

pub(in crate::bench) fn run(server: &Server, players: u64, seconds: u64) -> Result<Value> {
    let troupe = enrol(server, players)?;
    let mut fleet =
        join(server, &troupe, 0..players, |plan| plan.selector = Some(troupe.selector()))?;
    let transactions = || anyhow::Ok(server.verify()?["transactions"].as_u64().unwrap_or(0));
    let (before, half) = (transactions()?, Duration::from_secs(seconds) / 2);
    fleet.set_trade(Some(Trade::new(troupe.names.clone(), 1.0)))?;
    sleep(half);

    eprintln!("restarting");
    let (mut tally, start) = (fleet.take_tally()?, Instant::now());
    server.admin.post("restart", &Value::Null)?;
    while tally.resumed < players && tally.failed == 0 && start.elapsed() < PATIENCE {
        sleep(Duration::from_millis(10));
        tally.merge(&fleet.take_tally()?);
    }
    let all_back = start.elapsed();
    sleep(half);
    fleet.settle_gifts(&mut tally)?;
    fleet.finish()?;
    bots::check(&tally, players)?;

    let (committed, open) =
        (transactions()? - before, tally.gifts - tally.transfers - tally.transfers_refused);
    ensure!(tally.resumed == players, "only {} of {players} bots have resumed", tally.resumed);
    ensure!(
        open == 0 && committed == tally.transfers,
        "{} gifts were confirmed, {committed} committed, and {open} not answered",
        tally.transfers
    );
    Ok(json!({
        "players": players,
        "resumed": tally.resumed,
        "all_playing_after_s": rounded(all_back.as_secs_f64(), 2),
        "absence_p50_ms": ms(tally.absences_us.value_at_quantile(0.5)),
        "absence_max_ms": ms(tally.absences_us.max()),
        "gifts_confirmed": tally.transfers,
        "gifts_committed": committed,
    }))
}
