//! `throng bench logins`: half as many players again log in with their passwords, all at once.

use std::net::Ipv4Addr;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use throng_client::bots::Plan;
use throng_client::login::Secret;
use throng_shards::Counter;

use super::{WARM_UP, enrol, join};
use crate::bench::stretch::Stretch;
use crate::bots::{self, Fleet, fetch_ahead, in_parallel};
use crate::child::Server;
use crate::report::{ms, rounded};

pub(in crate::bench) fn newcomers(players: u64) -> u64 {
    players.div_ceil(2)
}

pub(in crate::bench) fn run(server: &Server, players: u64, seconds: u64) -> Result<Value> {
    let (troupe, portal, newcomers) =
        (enrol(server, players)?, server.portal()?, newcomers(players));
    eprintln!("registering {newcomers} more, with passwords");
    // Stretching is each client's own work. Each has its own address, as a proxy would report it.
    let secret = Secret::new("a password for a benchmark")?;
    let visitor = |number: u32| {
        (
            portal.forwarding_for(Ipv4Addr::from_bits(0xc612_0000 + number).into()),
            format!("Newcomer {number}"),
        )
    };
    let visitors: Vec<_> = (0..newcomers as u32).map(visitor).collect();
    in_parallel(&visitors, |(portal, name)| {
        Ok(portal.register_with_secret(name, &secret)?.create(name)?)
    })?;

    let mut fleet = join(server, &troupe, 0..players, |_| {})?;
    sleep(WARM_UP);
    let calm = Stretch::measure(server, &mut fleet, Duration::from_secs(seconds))?;
    eprintln!("logging them in (server pid {})", server.pid());
    let mut others = None;
    let rush = Stretch::during(server, &mut fleet, || {
        let tokens = fetch_ahead(visitors, move |(portal, name)| {
            let account = portal.log_in_with_secret(name, &secret)?;
            portal.realms()?;
            Ok(account.select(account.characters()?.first().context("it has no character")?.id)?)
        });
        let plan = Plan::new(server.minter.node.local_addr, players..players + newcomers);
        let others = others.insert(Fleet::launch_with(&plan, tokens, 1)?);
        bots::check_joined(&others.wait_until_joined(newcomers)?, newcomers)
    })?;
    let full = Stretch::measure(server, &mut fleet, Duration::from_secs(seconds))?;
    let stretches = [&calm, &rush, &full];
    stretches.iter().try_for_each(|stretch| bots::check(&stretch.tally, players))?;
    fleet.finish()?;
    others.as_mut().map(Fleet::finish).transpose()?;

    Ok(json!({
        "players": players,
        "logins": newcomers,
        "logins_s": rounded(rush.seconds, 2),
        "login_cores": rounded(rush.busy_beside_shards(), 2),
        "input_p99_ms": stretches.map(|it| ms(it.tally.input_delays_us.value_at_quantile(0.99))),
        "tick_p99_ms": stretches.map(Stretch::tick_p99_ms),
        "snapshots_per_player_s": stretches.map(|it| rounded(it.tally.snapshots as f64 / it.seconds / players as f64, 1)),
        "corrections": stretches.map(|it| it.tally.corrections),
        "shed_ticks": stretches.map(|it| it.grown(Counter::ShedTicks)),
    }))
}
