//! The server, and PostgreSQL too, are killed at random moments while bots fight, loot and deal.
//!
//! `THRONG_TEST_KILLS` sets how often, and `THRONG_TEST_SEED` the bots' and the killer's choices.

mod market;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use fastrand::Rng;
use rustix::process::Signal;
use throng_realm::store::sql::Database;

use self::market::Market;
use crate::rig::{Server, command, report};
use crate::storage::postgres::Postgres;
use crate::storage::site::texts;

const CONFIG: &str =
    "world = 'world'\nshards = 2\nstarting_gold = 1000\nrequests_per_session_per_min = 100000";

/// Each of these is confirmed before the last kill.
const TRAFFIC: [&str; 12] = [
    "gifts",
    "loots",
    "purchases",
    "sales",
    "crafts",
    "trades",
    "mails",
    "mails_taken",
    "listings",
    "bids",
    "guild_transfers",
    "quests_completed",
];

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

#[test]
fn on_sqlite_every_confirmed_transaction_survives_sigkill_and_none_is_doubled() {
    trade_under_kills("127.77.0.1", None);
}

#[test]
fn on_postgresql_every_confirmed_transaction_survives_sigkill_of_either_and_none_is_doubled() {
    if let Some(postgres) = Postgres::new() {
        trade_under_kills("127.77.0.2", Some(postgres));
    }
}

/// Nothing else binds to `host`, so the ports stay free between two runs.
fn trade_under_kills(host: &str, mut postgres: Option<Postgres>) {
    let (folder, kills) = (tempfile::tempdir().unwrap(), setting("THRONG_TEST_KILLS", 6));
    let (folder, mut random) = (folder.path(), Rng::with_seed(setting("THRONG_TEST_SEED", 1)));
    let (url, any_port) = (postgres.as_ref().map(Postgres::url), format!("{host}:0"));
    let flags = |listen, http| {
        let database = url.iter().flat_map(|url| ["--database", url]);
        ["--listen", listen, "--http", http].into_iter().chain(database).collect::<Vec<_>>()
    };
    write_world(&folder.join("world"));
    let database =
        Database::parse(url.as_deref().unwrap_or("sqlite"), &folder.join("throng-data")).unwrap();
    let mut server = Server::start(folder, CONFIG, &flags(&any_port, &any_port));
    let (listen, http) = (server.address().to_owned(), server.http_address().to_owned());
    let flags = flags(&listen, &http);
    let mut market = Market::open(&server, random.fork());
    let (mut database_kills, mut kills_at_start, mut unheard) = (0, 0, 0);

    for kill in 0..kills {
        market.trade_until_most_are_served();
        if kill == kills - 1 {
            market.trade_until_it_has_seen(&TRAFFIC);
        }
        market.trade_for(Duration::from_micros(random.u64(..300_000)));
        // In turn: the server alone, both at once, and the database first, which the server outlives.
        if let Some(postgres) = postgres.as_mut().filter(|_| kill % 3 > 0) {
            postgres.kill();
            database_kills += 1;
            if kill % 3 == 2 {
                market.trade_for(Duration::from_millis(random.u64(..300)));
                postgres.start();
                market.trade_until_most_are_served();
            }
        }
        server.signal(Signal::KILL);
        market.trade_for(Duration::from_millis(20));

        postgres.iter_mut().filter(|_| kill % 3 == 1).for_each(Postgres::start);
        if kill % 5 == 4 {
            kill_at_start(folder, &flags, Duration::from_micros(random.u64(..60_000)));
            kills_at_start += 1;
        }
        server = Server::start(folder, CONFIG, &flags);
        // These will be asked for again.
        unheard += committed(folder, &database).len().checked_sub(market.confirmed.len()).unwrap();
    }

    market.close(&server);
    server.signal(Signal::KILL);
    market.confirmed.sort_unstable();
    assert!(
        committed(folder, &database) == market.confirmed,
        "the journal differs from the outcomes"
    );
    let (confirmed, kinds) = (market.confirmed.len(), &market.kinds);
    let engine = if postgres.is_some() { "PostgreSQL" } else { "SQLite" };
    let summary = format!(
        "{engine}: {kills} kills under trade, {kills_at_start} at start and {database_kills} of the database; \
         {confirmed} transactions confirmed, each there once; {unheard} were committed and unconfirmed at a kill; {kinds:?}\n"
    );
    // The test harness would swallow `eprintln!`.
    std::io::stderr().write_all(summary.as_bytes()).unwrap();
}

fn write_world(folder: &Path) {
    let rows = (".".repeat(64) + "\n").repeat(64);
    fs::create_dir(folder).unwrap();
    fs::write(folder.join("world.toml"), include_str!("world.toml")).unwrap();
    fs::write(folder.join("yard.map"), format!("type octile\nheight 64\nwidth 64\nmap\n{rows}"))
        .unwrap();
}

/// The players' transactions in the books, which must balance.
fn committed(folder: &Path, database: &Database) -> Vec<String> {
    assert_eq!(report(folder, &["db", "verify"])["problems"], 0);
    let mut all =
        texts(database, "SELECT id || ' ' || number FROM transactions WHERE id LIKE 'player/%'");
    all.sort_unstable();
    all
}

/// While it opens the database, and recovers it.
fn kill_at_start(folder: &Path, flags: &[&str], after: Duration) {
    let mut command =
        command(folder, &["serve", "--config", "throng.toml", "--admin", "127.0.0.1:0"]);
    let mut child =
        command.args(flags).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    std::thread::sleep(after);
    child.kill().unwrap();
    child.wait().unwrap();
}
