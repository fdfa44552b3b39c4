//! `throng bench cluster`: a realm, a login node and three world nodes in the starter world.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use throng_client::bots::{Plan, Tally, Trade};
use throng_client::{Client, Event, Input, Options};
use throng_shards::{Counter, Io};

use super::Flags;
use super::frames::FRAME;
use super::quantile::quantile;
use crate::admin::health::Status;
use crate::admin::stats::Stats;
use crate::bots::{self, CHAT_GAP_US, Fleet, Troupe};
use crate::child::Server;
use crate::node::entropy;
use crate::report::{ms, rounded};

/// The first world node has the one, and the second the other.
const MAPS: [&str; 2] = ["vale", "arena"];
const TRAVELLERS: usize = 4;
const JOURNEYS: usize = 100;
const IDLE: Duration = Duration::from_secs(3);
const PATIENCE: Duration = Duration::from_secs(60);

/// They stop in this order.
struct Nodes {
    worlds: Vec<Server>,
    login: Server,
    realm: Server,
}

pub(super) fn run(flags: &Flags, players: u64, cores: &[usize]) -> Result<Value> {
    let links = flags.nats.as_deref().zip(flags.database.as_deref());
    let mut nodes = Nodes::start(
        links.context("a cluster needs --nats, and an empty PostgreSQL --database")?,
        cores,
        flags.io,
    )?;
    let idle = nodes.measure(IDLE)?;

    eprintln!("making {players} accounts");
    let troupe = Troupe::enrol(&nodes.login.portal()?, &nodes.realm.data, "bench", players)?;
    let mut plan = Plan::new(nodes.worlds[0].minter.node.local_addr, 0..players);
    plan.play();
    (plan.follows_tokens, plan.chat_gap_us, plan.selector) =
        (true, Some(CHAT_GAP_US), Some(troupe.selector()));
    let mut fleet = Fleet::launch_with(&plan, troupe.tokens(0..troupe.names.len()), 1)?;
    bots::check_joined(&fleet.wait_until_joined(players)?, players)?;
    fleet.set_trade(Some(Trade::new(troupe.names.clone(), 0.1)))?;
    sleep(IDLE);
    eprintln!("playing for {} s", flags.seconds);
    let busy = nodes.measure(Duration::from_secs(flags.seconds))?;

    eprintln!("travelling");
    let journeys = nodes.travel()?;
    let journey_ms = |share| ms(quantile(&journeys, share).as_micros() as u64);

    eprintln!("killing the node that has the players");
    // Some have found their way to other nodes, and the travellers leave meanwhile.
    sleep(Duration::from_secs(1));
    let stats = nodes.worlds[0].admin.stats()?;
    let stranded = stats.total(Counter::Characters) - stats.total(Counter::Absent);
    let (mut tally, start) = (fleet.take_tally()?, Instant::now());
    nodes.worlds[0].kill()?;
    let all_back = await_return(&mut fleet, &mut tally, stranded).map(|()| start.elapsed())?;
    fleet.settle_gifts(&mut tally)?;
    fleet.finish()?;
    bots::check(&tally, players)?;
    let open = tally.gifts - tally.transfers - tally.transfers_refused;
    ensure!(open == 0, "{open} gifts were not answered");

    let mut report = json!({
        "players": players,
        "transfers": journeys.len(),
        "transfer_p50_ms": journey_ms(0.5),
        "transfer_p99_ms": journey_ms(0.99),
        "transfer_max_ms": journey_ms(1.0),
        "players_on_dead_node": stranded,
        "all_playing_after_s": rounded(all_back.as_secs_f64(), 1),
        "transactions_verified": nodes.realm.verify()?["transactions"],
        "idle_per_s": {},
        "per_player_s": {},
    });
    for ((name, idle), (_, busy)) in idle.into_iter().zip(busy) {
        report["idle_per_s"][name] = rounded(idle, 1).into();
        report["per_player_s"][name] = rounded((busy - idle) / players as f64, 2).into();
    }
    Ok(report)
}

fn await_return(fleet: &mut Fleet, tally: &mut Tally, players: u64) -> Result<()> {
    let (start, before) = (Instant::now(), tally.resumed);
    while tally.resumed < before + players {
        bots::check(tally, players)?;
        ensure!(
            start.elapsed() < PATIENCE,
            "only {} of {players} bots have resumed",
            tally.resumed - before
        );
        sleep(Duration::from_millis(10));
        tally.merge(&fleet.take_tally()?);
    }
    Ok(())
}

impl Nodes {
    fn start((nats, database): (&str, &str), cores: &[usize], io: Io) -> Result<Self> {
        let cluster = format!("bench-{}", hex::encode(entropy::<4>()?));
        let start = |role: &str, more: toml::Table| {
            let (cluster, free) = (cluster.clone(), "127.0.0.1:0");
            let mut config = toml::toml! { data = "data" role = role nats = nats cluster = cluster listen = free http = free admin = free };
            config.extend(more);
            Server::start(&config)
        };
        let realm = start("realm", toml::toml! { database = database })?;
        let worlds = [&MAPS[..1], &MAPS[1..], &[]].into_iter().zip(cores.iter().cycle());
        let worlds = worlds.map(|(maps, &core)| {
            let (maps, cores, io) = (maps.to_vec(), vec![core as i64], io.to_string());
            start("world", toml::toml! { node_maps = maps cores = cores io = io })
        });
        let nodes = Self {
            worlds: worlds.collect::<Result<_>>()?,
            login: start("login", toml::Table::new())?,
            realm,
        };
        let start = Instant::now();
        while !nodes.is_ready()? {
            ensure!(
                start.elapsed() < PATIENCE,
                "the nodes have not found each other; check --nats and --database"
            );
            sleep(Duration::from_millis(100));
        }
        ensure!(
            nodes.realm.verify()?["accounts"] == 0,
            "--database: it has accounts; give the benchmark an empty database"
        );
        Ok(nodes)
    }

    fn is_ready(&self) -> Result<bool> {
        let nodes =
            self.login.admin.fetch::<Status>("status")?.cluster.into_iter().flat_map(|it| it.nodes);
        Ok(nodes.filter(|it| it.is_ready()).count() == self.worlds.len() + 2)
    }

    /// What each of these grows by in a second.
    fn measure(&self, time: Duration) -> Result<Vec<(&'static str, f64)>> {
        let totals = || -> Result<_> {
            let servers = [&self.realm, &self.login].into_iter().chain(&self.worlds);
            let stats = servers.map(|it| it.admin.stats()).collect::<Result<Vec<_>>>()?;
            let sum = |from: usize, figure: fn(&Stats) -> u64| {
                stats[from..].iter().map(figure).sum::<u64>()
            };
            Ok([
                ("realm_us", stats[0].cpu_us),
                ("login_us", stats[1].cpu_us),
                ("worlds_us", sum(2, |it| it.cpu_us)),
                ("shards_us", sum(2, |it| it.total(Counter::CostUs))),
                ("bus_messages", sum(0, |it| it.bus_messages)),
                ("bus_bytes", sum(0, |it| it.bus_bytes)),
                ("commits", stats[0].realm.commits),
                ("transactions", stats[0].realm.transactions),
                ("saves", stats[0].realm.saves),
            ])
        };
        let (before, start) = (totals()?, Instant::now());
        sleep(time);
        let (after, seconds) = (totals()?, start.elapsed().as_secs_f64());
        Ok(before
            .into_iter()
            .zip(after)
            .map(|((name, before), (_, after))| (name, (after - before) as f64 / seconds))
            .collect())
    }

    /// The times from telling a node to send a player to the other's map until its client has a
    /// snapshot from there.
    fn travel(&self) -> Result<Vec<Duration>> {
        let (portal, key) =
            (self.login.portal()?, self.realm.data.secret(crate::data_folder::SERVICE_KEY)?.text());
        let traveller = |number: usize| {
            let name = format!("Traveller {number}");
            let account = portal.log_in_with_ticket(&portal.issue_ticket(&key, &name)?)?;
            let mut client = Client::play(&account, account.create(&name)?.id, Options::default())?;
            let (mut entity, mut times) = (arrive(&mut client)?, Vec::new());
            for journey in 0..JOURNEYS {
                // So that they begin at any moment of a tick and of a round.
                sleep(FRAME.mul_f64(1.0 + fastrand::f64()));
                let (start, map) = (Instant::now(), MAPS[(journey + 1) % 2]);
                self.worlds[journey % 2]
                    .admin
                    .post("teleport", &json!({ "entity": entity, "map": map }))?;
                entity = arrive(&mut client)?;
                times.push(start.elapsed());
                ensure!(
                    client.map().is_some_and(|it| it.name == map),
                    "a traveller is not on {map}"
                );
            }
            Ok(times)
        };
        std::thread::scope(|scope| {
            let threads = Vec::from_iter(
                (0..TRAVELLERS).map(|number| scope.spawn(move || traveller(number))),
            );
            let times =
                threads.into_iter().map(|it| it.join().ok().context("a traveller panicked")?);
            Ok(times.collect::<Result<Vec<_>>>()?.concat())
        })
    }
}

/// Runs frames until the player has joined a node. Returns its entity there.
fn arrive(client: &mut Client) -> Result<u64> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        client.update(Input::default());
        while let Some(event) = client.next_event() {
            match event {
                Event::Joined(entity) => return Ok(entity.0),
                Event::Closed(close) => bail!("a traveller is disconnected: {close}"),
                _ => {}
            }
        }
        sleep(FRAME);
    }
    bail!("a traveller has not arrived")
}
