//! `throng bench modules`: what simulated players and mercenaries add to a server's CPU time.
//!
//! Each player has four mercenaries, and walks in a circle. A fifth of them set theirs on an ogre. A tenth
//! of the bots share the players' zone, and the others have one of the same density out of all sight.

use std::fmt::Write;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use throng_client::deal::{MercenaryOrder, Retinue};
use throng_client::{Client, EntityId, Event, Input, Key, Options};
use throng_codec::quantise::metres;
use throng_shards::Counter;

use super::{WARM_UP, enrol};
use crate::admin::census::{Census, Entity};
use crate::admin::modules::Listing;
use crate::bench::frames::Frames;
use crate::bench::scenario::{VIEW_M, Workload};
use crate::bench::stretch::tick_p99_ms;
use crate::child::Server;
use crate::report::rounded;

const MODULES: [&str; 2] = ["mercenaries", "population"];
const COMPANY: [&str; 4] = ["tank", "healer", "blade", "blade"];
const BOTS_EACH: u64 = 40;

/// The bots' first fights have ended by then.
const SETTLING: Duration = Duration::from_secs(20);

/// A player turns by this many radians a second, which makes a circle of 10 m.
const TURNING: f32 = 0.5;

const CENSUSES: usize = 5;
const POLL: Duration = Duration::from_millis(160);

pub(in crate::bench) fn rules(workload: &Workload) -> String {
    let (players, [width, height]) = (workload.players, workload.extent_m);
    let (bots, gap) = (players * BOTS_EACH, (1.5 * VIEW_M) as u32);
    let commons = (width.saturating_sub(gap) / 10).max(1);
    let wilds = width.saturating_sub(commons + gap).max(1);
    let mut rules = include_str!("../worlds/modules.toml").to_owned();
    // A zone's number includes its real players.
    for (zone, x, across, count) in [
        ("commons", 0, commons, bots / 10 + players),
        ("wilds", width - wilds, wilds, bots - bots / 10),
    ] {
        _ = writeln!(
            rules,
            "[zones.{zone}]\nmap = 'field'\nat = [{x}, 0]\nsize = [{across}, {height}]"
        );
        _ = writeln!(
            rules,
            "[population.{zone}]\ncount = {count}\ncreatures = ['rambler']\nprey = ['prey']"
        );
        _ = writeln!(rules, "shares = {{ travel = 8, fight = 1 }}\nlines = ['Good hunting.']");
    }
    for (creature, count) in [("broker", 1), ("ogre", players)] {
        _ = writeln!(
            rules,
            "[spawns.{creature}]\nmap = 'field'\ncreature = '{creature}'\ncount = {count}"
        );
        _ = writeln!(rules, "at = [0, 0]\nsize = [{commons}, {height}]");
    }
    rules
}

pub(in crate::bench) fn run(server: &Server, workload: &Workload, seconds: u64) -> Result<Value> {
    let (players, duration) = (workload.players, Duration::from_secs(seconds));
    let mut captains = Captains::gather(server, workload)?;
    let count = |module: &str, name: &str| -> Result<u64> {
        let status = server
            .admin
            .fetch::<Listing>("modules")?
            .modules
            .into_iter()
            .find(|it| it.name == module);
        Ok(status.context("the server has it")?.counts[name])
    };
    server.admin.put("modules/population", &json!({ "enabled": true }))?;
    captains
        .run_until(POLL, |_| Ok(count("population", "bots")? >= players * BOTS_EACH * 99 / 100))?;
    captains.run_for(SETTLING, |_, _| Ok(()))?;

    eprintln!(
        "measuring for {seconds} s with the modules, and as long without (server pid {})",
        server.pid()
    );
    let own_s = || {
        anyhow::Ok(
            server
                .admin
                .fetch::<Listing>("modules")?
                .modules
                .iter()
                .map(|it| it.cost_s)
                .sum::<f64>(),
        )
    };
    let measure = |captains: &mut Captains| {
        let (before, own_before_s, start) = (server.admin.stats()?, own_s()?, Instant::now());
        captains.run_for(duration, |_, _| Ok(()))?;
        let (after, elapsed_s) = (server.admin.stats()?, start.elapsed().as_secs_f64());
        ensure!(
            after.total(Counter::ShedTicks) == before.total(Counter::ShedTicks),
            "the server shed load"
        );
        let cores = (after.cpu_us - before.cpu_us) as f64 / 1e6 / elapsed_s;
        Ok((cores, (own_s()? - own_before_s) / elapsed_s, tick_p99_ms(&before, &after)))
    };
    let (with, own, tick_p99_ms) = measure(&mut captains)?;
    let mut samples = Vec::new();
    for _ in 0..CENSUSES {
        samples.push(census(server)?);
        captains.run_for(Duration::from_secs(1), |_, _| Ok(()))?;
    }
    let statuses = server.admin.fetch::<Listing>("modules")?.modules;
    ensure!(statuses.iter().all(|it| it.errors == 0), "a module has had errors");
    MODULES.iter().try_for_each(|it| {
        server.admin.put(&format!("modules/{it}"), &json!({ "enabled": false }))
    })?;
    captains.run_for(WARM_UP, |_, _| Ok(()))?;
    let (without, ..) = measure(&mut captains)?;

    let (bots, mercenaries) = (describe(&samples, "rambler"), describe(&samples, "soldier"));
    let entities = players * (BOTS_EACH + COMPANY.len() as u64);
    Ok(json!({
        "players": players,
        "bots": bots,
        "mercenaries": mercenaries,
        "cores_with": rounded(with, 4),
        "cores_without": rounded(without, 4),
        "cores_added": rounded(with - without, 4),
        "cores_in_modules": rounded(own, 4),
        "added_us_per_entity_s": rounded((with - without) * 1e6 / entities as f64, 1),
        "tick_p99_ms": tick_p99_ms,
        "throttled_ticks": statuses.iter().map(|it| it.throttled_ticks).sum::<u64>(),
    }))
}

fn census(server: &Server) -> Result<Vec<Entity>> {
    let census: Census = serde_json::from_slice(&server.census(None)?)?;
    Ok(census.shards.into_iter().flat_map(|shard| shard.entities).collect())
}

/// How many there were of a kind, and what shares of them did what.
fn describe(samples: &[Vec<Entity>], kind: &str) -> Value {
    let (mut all, mut counts) = (0, [0; 4]);
    for sample in samples {
        let players = Vec::from_iter(sample.iter().filter(|it| it.player.is_some()));
        for it in sample.iter().filter(|it| it.kind == kind) {
            let apart =
                |player: &Entity, axis: usize| metres(it.position[axis] - player.position[axis]);
            let is_seen =
                players.iter().any(|player| apart(player, 0).hypot(apart(player, 1)) <= VIEW_M);
            let moves = it.velocity[..2] != [0, 0];
            for (count, holds) in
                counts.iter_mut().zip([moves, it.fighting, moves || it.fighting, is_seen])
            {
                *count += usize::from(holds);
            }
            all += 1;
        }
    }
    let [moving, fighting, either, in_view] =
        counts.map(|it| rounded(it as f64 / all.max(1) as f64, 2));
    json!({ "count": all / samples.len(), "moving": moving, "fighting": fighting, "moving_or_fighting": either, "in_view": in_view })
}

/// The players.
struct Captains {
    clients: Vec<Client>,
    /// Since when they walk.
    deployed: Option<Instant>,
}

impl Captains {
    fn gather(server: &Server, workload: &Workload) -> Result<Self> {
        let troupe = enrol(server, workload.players)?;
        let mut mint = troupe.tokens(0..workload.players as usize)();
        let connect = |player| Ok(Client::connect(mint(player, None)?, Options::default())?);
        let clients = (0..workload.players).map(connect).collect::<Result<_>>()?;
        let mut captains = Self { clients, deployed: None };
        captains
            .run_until(POLL, |it| Ok(it.clients.iter().all(|client| client.my_body().is_some())))?;

        // Creatures are loaded where players are.
        let row = |player: usize| {
            (player as f32 + 0.5) * workload.extent_m[1] as f32 / workload.players as f32
        };
        captains.teleport(server, |player| [workload.extent_m[0] as f32 / 25.0, row(player)])?;
        let (mut broker, mut ogres) = (None, Vec::new());
        captains.run_until(POLL, |_| {
            let (brokers, others): (Vec<_>, _) =
                census(server)?.into_iter().partition(|it| it.kind == "broker");
            (broker, ogres) = (brokers.first().cloned(), others);
            ogres.retain(|it| it.kind == "ogre");
            Ok(broker.is_some() && ogres.len() as u64 == workload.players)
        })?;
        let (broker, place) = (broker.context("it is found")?, |it: &Entity| {
            [0, 1].map(|axis| metres(it.position[axis]))
        });
        captains.teleport(server, |_| place(&broker))?;
        captains.run_for(WARM_UP, |_, _| Ok(()))?;
        for client in &mut captains.clients {
            COMPANY
                .into_iter()
                .try_for_each(|kind| client.hire(EntityId(broker.id), kind).map(drop))?;
        }
        captains.run_until(POLL, |it| {
            Ok(it.clients.iter().all(|client| client.open_requests().len() == 0))
        })?;
        captains.teleport(server, |player| place(&ogres[player]))?;
        captains.deployed = Some(Instant::now());
        Ok(captains)
    }

    fn teleport(&self, server: &Server, place_m: impl Fn(usize) -> [f32; 2]) -> Result<()> {
        self.clients.iter().enumerate().try_for_each(|(player, client)| {
            let entity = client.my_body().context("it has joined")?.0.0;
            server.admin.post(
                "teleport",
                &json!({ "entity": entity, "map": "field", "position_m": place_m(player) }),
            )
        })
    }
}

impl Frames for Captains {
    fn frame(&mut self) -> Result<()> {
        for (player, client) in self.clients.iter_mut().enumerate() {
            let heading =
                self.deployed.map(|since| player as f32 + TURNING * since.elapsed().as_secs_f32());
            client.update(heading.map_or(Input::default(), Input::walking));
            let mut has_news = false;
            while let Some(event) = client.next_event() {
                match event {
                    Event::Outcome(_, outcome) => _ = outcome.context("a hire was refused")?,
                    Event::Letter(_) | Event::Enter(_) => has_news = true,
                    Event::Closed(close) => bail!("a player was disconnected: {close}"),
                    _ => {}
                }
            }
            if has_news && player % 5 == 0 && self.deployed.is_some() {
                attack(client)?;
            }
        }
        Ok(())
    }
}

/// Sets the mercenaries on the nearest ogre, unless they all have that order.
fn attack(client: &mut Client) -> Result<()> {
    let is_idle = |it: Retinue<'_>| {
        it.mercenaries.iter().any(|it| it.entity.is_some() && it.order != MercenaryOrder::ATTACK)
    };
    let Some(here) =
        client.me().filter(|_| client.latest().is_some_and(is_idle)).map(|it| it.position)
    else {
        return Ok(());
    };
    let ogres = client.entities().filter(|it| it.kind() == Key::of("ogre"));
    let rank = |[x, y, _]: [f32; 3]| (x - here[0]).hypot(y - here[1]) as u32;
    let ogre = ogres.map(|it| (rank(it.pose().position), it.id())).min().map(|it| it.1);
    Ok(ogre
        .into_iter()
        .try_for_each(|it| client.order_mercenary(None, MercenaryOrder::ATTACK, Some(it)))?)
}
