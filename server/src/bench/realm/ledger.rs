//! `throng bench ledger`: players give each other gold and items as fast as it is confirmed.

use std::io::Write;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use throng_client::bots::Trade;
use throng_shards::Counter;

use super::{WARM_UP, enrol, join};
use crate::bench::quantile::quantile;
use crate::bench::stretch::Stretch;
use crate::bots;
use crate::child::Server;
use crate::report::{ms, rounded};

/// What each bot asks for in a second, unless its outcomes fall behind.
const GIFTS_PER_S: f64 = 20.0;

const SYNCS: usize = 500;
const TMPFS_MAGIC: rustix::fs::FsWord = 0x0102_1994;

/// The time that the disk under the temporary folder takes to make one appended page durable.
pub(in crate::bench) fn sync_times() -> Result<Value> {
    let mut file = tempfile::tempfile().context("cannot make a temporary file")?;
    ensure!(
        rustix::fs::fstatfs(&file)?.f_type != TMPFS_MAGIC,
        "the temporary folder is in memory, where nothing is durable; set TMPDIR to a folder on a disk"
    );
    let sync = |_| {
        let start = Instant::now();
        file.write_all(&[1; 4096]).and_then(|()| file.sync_data()).map(|()| start.elapsed())
    };
    let times = (0..SYNCS).map(sync).collect::<Result<Vec<_>, _>>()?;
    let [median, p99] =
        [0.5, 0.99].map(|it| rounded(quantile(&times, it).as_secs_f64() * 1000.0, 2));
    Ok(json!({ "sync_p50_ms": median, "sync_p99_ms": p99 }))
}

pub(in crate::bench) fn run(server: &Server, players: u64, seconds: u64) -> Result<Value> {
    let troupe = enrol(server, players)?;
    let mut fleet = join(server, &troupe, 0..players, |_| {})?;
    fleet.set_trade(Some(Trade::new(troupe.names.clone(), GIFTS_PER_S)))?;
    sleep(WARM_UP);
    eprintln!("trading for {seconds} s (server pid {})", server.pid());
    let run = Stretch::measure(server, &mut fleet, Duration::from_secs(seconds))?;
    bots::check(&run.tally, players)?;
    fleet.finish()?;

    eprintln!("checking the books");
    let (books, tally) = (server.verify()?, &run.tally);
    let (before, after) = (run.before.realm, run.after.realm);
    let per_s = |count: u64| (count as f64 / run.seconds).round() as u64;
    Ok(json!({
        "transfers_per_s": per_s(tally.transfers),
        "with_an_item_per_s": per_s(tally.items_given),
        "refused_per_s": per_s(tally.transfers_refused),
        "commits_per_s": per_s(after.commits - before.commits),
        "transfer_p50_ms": ms(tally.transfer_times_us.value_at_quantile(0.5)),
        "transfer_p99_ms": ms(tally.transfer_times_us.value_at_quantile(0.99)),
        "realm_cores": rounded(run.busy_beside_shards(), 2),
        "tick_p99_ms": run.tick_p99_ms(),
        "shed_ticks": run.grown(Counter::ShedTicks),
        "transactions_verified": books["transactions"],
    }))
}
