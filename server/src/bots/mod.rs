//! `throng bots`, and the bots of `throng bench`.

mod fleet;
mod troupe;

use std::net::ToSocketAddrs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use clap::value_parser;
use serde_json::{Value, json};
use throng_client::CloseReason;
use throng_client::bots::{Plan, Tally, Trade, Wish};
use throng_client::login::Portal;

pub(crate) use self::fleet::Fleet;
pub(crate) use self::troupe::{Troupe, fetch_ahead, in_parallel};
use crate::admin::health::Status;
use crate::admin_client::AdminClient;
use crate::cluster::Role;
use crate::data_folder::{DEFAULT_FOLDER, DataFolder};
use crate::node::entropy;
use crate::report::{Format, ms, rounded};

pub(crate) const MAX_BOTS: u64 = 200_000;
pub(crate) const MAX_SECONDS: u64 = 86_400;

/// What each bot that plays gives away in a second.
const GIFTS_PER_S: f64 = 1.0;

/// Each also says a line to those nearby about this often.
pub(crate) const CHAT_GAP_US: u64 = 30_000_000;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("over_http").multiple(true))]
pub(crate) struct Flags {
    /// How many bots
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u64).range(1..=MAX_BOTS))]
    players: u64,
    /// How long they walk once all have joined
    #[arg(long, value_name = "S", default_value_t = 10, value_parser = value_parser!(u64).range(..=MAX_SECONDS))]
    seconds: u64,
    /// The server's UDP address [default: from the data folder]
    #[arg(long, value_name = "ADDR")]
    server: Option<String>,
    /// Log in to accounts and play characters, who fight, loot, craft, trade, mail, bid, chat and group
    #[arg(long, group = "over_http")]
    play: bool,
    /// Connect through the WebSocket gateway, in place of UDP
    #[arg(long, group = "over_http")]
    gateway: bool,
    /// Where they log in, and find the gateway: a host and a port, or a URL [default: from the data folder]
    #[arg(long, value_name = "ADDR", requires = "over_http")]
    http: Option<String>,
    /// A PEM file with further root certificates to trust there
    #[arg(long, value_name = "FILE", requires = "over_http")]
    roots: Option<PathBuf>,
    /// Play the characters that an earlier run under this name has left [default: new ones]
    #[arg(long, value_name = "NAME", requires = "play", value_parser = troupe_name)]
    troupe: Option<String>,
    /// The server's data folder, whose keys let the bots in
    #[arg(long, value_name = "DIR", default_value = DEFAULT_FOLDER)]
    data: PathBuf,
    #[command(flatten)]
    format: Format,
}

pub(crate) fn run(flags: &Flags) -> Result<()> {
    let folder = DataFolder::new(flags.data.clone());
    let node = folder.node()?;
    let server = match &flags.server {
        None => node.local_addr,
        Some(text) => (text.to_socket_addrs().ok().and_then(|mut addresses| addresses.next()))
            .with_context(|| format!("--server: cannot find {text:?}; write a host and a port, such as 127.0.0.1:3565"))?,
    };
    // Bots of two commands must not be taken for the same players, nor for real ones.
    let first = 1 << 62 | u64::from(u32::from_le_bytes(entropy()?)) << 24;
    let (mut plan, cores) =
        (Plan::new(server, first..first + flags.players), crate::cores::available()?.len());
    if flags.gateway {
        plan.gateway = Some(portal(flags, &folder)?.gateway().clone());
    }
    let (mut fleet, trade) = if flags.play {
        let name = flags.troupe.clone().unwrap_or(hex::encode(entropy::<4>()?));
        let troupe = Troupe::enrol(&portal(flags, &folder)?, &folder, &name, flags.players)?;
        (plan.build, plan.follows_tokens) = (node.min_build, node.role.is_some());
        plan.play();
        (plan.chat_gap_us, plan.selector) = (Some(CHAT_GAP_US), Some(troupe.selector()));
        let fleet = Fleet::launch_with(&plan, troupe.tokens(0..troupe.names.len()), cores)?;
        (fleet, Some(Trade::new(troupe.names, GIFTS_PER_S)))
    } else {
        (Fleet::launch(plan, &folder.minter()?, cores)?, None)
    };

    let mut tally = fleet.wait_until_joined(flags.players)?;
    let (joined, start) = (tally.joined, Instant::now());
    if joined == flags.players {
        let verb = if flags.play { "playing" } else { "walking" };
        let place = if node.role.is_some() { "the cluster".into() } else { server.to_string() };
        eprintln!("{joined} bots joined {place}; {verb} for {} s", flags.seconds);
        fleet.set_trade(trade)?;
    }
    while joined == flags.players && tally.failed == 0 && start.elapsed().as_secs() < flags.seconds
    {
        std::thread::sleep(Duration::from_millis(100));
        tally.merge(&fleet.take_tally()?);
    }
    fleet.settle_gifts(&mut tally)?;
    // A server that has died shows only when the bots time out, so wait for a last sign of life.
    let heard = tally.snapshots;
    while tally.failed == 0
        && (tally.snapshots < heard + joined || tally.resumed < tally.interrupted)
    {
        std::thread::sleep(Duration::from_millis(20));
        tally.merge(&fleet.take_tally()?);
    }
    fleet.finish()?;

    let mut report = json!({
        "players": flags.players,
        "joined": joined,
        "queued": tally.queued,
        "failed": tally.failed,
        "seconds": rounded(start.elapsed().as_secs_f64(), 1),
        "inputs": tally.inputs,
        "snapshots": tally.snapshots,
        "handoffs": tally.handoffs,
        "pings": tally.reply_times_us.len(),
        "mean_in_view": rounded(tally.witnessed_in_view as f64 / tally.witnessed_snapshots.max(1) as f64, 1),
        "input_p99_ms": ms(tally.input_delays_us.value_at_quantile(0.99)),
        "reply_p99_ms": ms(tally.reply_times_us.value_at_quantile(0.99)),
    });
    if flags.play {
        report_play(&tally, &Wish::KINDS, &mut report);
        report["interrupted"] = tally.interrupted.into();
        report["resumed"] = tally.resumed.into();
        report["longest_absence_ms"] = ms(tally.absences_us.max()).into();
        report["node_transfers"] = tally.passages_us.len().into();
        report["node_transfer_p99_ms"] = ms(tally.passages_us.value_at_quantile(0.99)).into();
        report["transfers"] = tally.transfers.into();
        report["items_given"] = tally.items_given.into();
        report["transfers_refused"] = tally.transfers_refused.into();
        report["transfer_p99_ms"] = ms(tally.transfer_times_us.value_at_quantile(0.99)).into();
    }
    flags.format.print(&report)?;
    check_joined(&tally, flags.players)?;
    let open = tally.gifts - tally.transfers - tally.transfers_refused;
    ensure!(open == 0, "{open} transfers got no answer; see the server's log for its database");
    Ok(())
}

/// Adds what the bots did in fights and chat, and their granted wishes of these kinds.
pub(crate) fn report_play(tally: &Tally, kinds: &[&str], report: &mut Value) {
    let Tally { attacks, casts, hits, kills, deaths, levels, lines, lines_heard, .. } = *tally;
    let counts = json!({ "attacks": attacks, "casts": casts, "hits": hits, "kills": kills, "deaths": deaths,
        "levels": levels, "lines": lines, "lines_heard": lines_heard, "deals_refused": tally.deals_refused,
        "deal_p99_ms": ms(tally.deal_times_us.value_at_quantile(0.99)) });
    counts.as_object().into_iter().flatten().for_each(|(key, count)| report[key] = count.clone());
    kinds
        .iter()
        .for_each(|&kind| report[kind] = tally.deals.get(kind).copied().unwrap_or(0).into());
}

fn troupe_name(name: &str) -> Result<String, &'static str> {
    let is_good =
        (1..=12).contains(&name.len()) && name.bytes().all(|it| it.is_ascii_alphanumeric());
    if is_good { Ok(name.to_ascii_lowercase()) } else { Err("use 1 to 12 letters and digits") }
}

fn portal(flags: &Flags, folder: &DataFolder) -> Result<Portal> {
    let node = folder.node()?;
    let address = match (flags.http.clone(), node.role) {
        (_, Some(role @ (Role::Login | Role::World))) if flags.play => {
            bail!(
                "a {role} node has no realm's service key; give --data the folder of a realm node"
            )
        }
        (Some(address), _) => address,
        (None, Some(_)) => login_url(folder)?,
        (None, None) => node.http_addr.to_string(),
    };
    let scheme = if node.https { "https" } else { "http" };
    let url = if address.contains("://") { address } else { format!("{scheme}://{address}") };
    let Some(file) = &flags.roots else { return Portal::new(&url).context("--http") };
    let roots = std::fs::read_to_string(file)
        .with_context(|| format!("--roots: cannot read {}", file.display()))?;
    Ok(Portal::with_roots(&url, &roots)?)
}

/// That of the folder's realm, on any login node.
pub(crate) fn login_url(folder: &DataFolder) -> Result<String> {
    let view = AdminClient::new(folder)?
        .fetch::<Status>("status")?
        .cluster
        .context("it is in no cluster")?;
    let realm = view.nodes.iter().find(|it| it.name == view.node).and_then(|it| it.realms.first());
    let login = view.nodes.iter().find(|it| it.role == Role::Login && it.is_ready());
    let url = login
        .and_then(|it| it.addresses.first())
        .context("the cluster has no login node; start one")?;
    Ok(format!("{url}/realms/{}", realm.unwrap_or(&0)))
}

/// Fails unless all of `players` bots have joined and stayed.
pub(crate) fn check_joined(tally: &Tally, players: u64) -> Result<()> {
    check(tally, players)?;
    let cure = match tally.queued {
        0 => "see the server's log",
        _ => "the rest waited in the login queue, as the server is full or overloaded",
    };
    ensure!(tally.joined == players, "only {} of {players} bots joined; {cure}", tally.joined);
    Ok(())
}

/// Fails if any of `players` bots did.
pub(crate) fn check(tally: &Tally, players: u64) -> Result<()> {
    match tally.first_failure {
        Some(close) if close.reason == CloseReason::TIMED_OUT => bail!(
            "{} of {players} bots timed out; check that the server runs, and that its UDP port or its gateway can be reached",
            tally.failed
        ),
        Some(close) => {
            bail!("{} of {players} bots could not join or were disconnected: {close}", tally.failed)
        }
        None => Ok(()),
    }
}
