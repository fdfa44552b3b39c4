//! `throng demo`: bots play on a real server while a bad patch is caught and a good one is promoted.

use std::fs;
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use throng_client::bots::{Plan, Pursuit};

use crate::admin::health::{Overview, Status, Zone};
use crate::bots::{self, Fleet, Troupe, in_parallel};
use crate::child::Server;
use crate::deploy::Patch;
use crate::deploy::command::deploy;
use crate::deploy::releases::{Record, Stage};
use crate::report::{Format, print, render, rounded};

const PLAYERS: u64 = 60;

/// Half of the bots play in this copy of the starter world's main map.
const CANARY: &str = "vale:1";

/// Where bots are sent to hunt, in metres.
const GROUNDS: [[f32; 2]; 3] = [[112.0, 175.0], [142.0, 185.0], [60.0, 60.0]];

/// The file that the patches change.
const SPELLS: &str = "rules/spells.toml";

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// How long the bots play first, and how long a canary runs
    #[arg(long, value_name = "S", default_value_t = 30, value_parser = clap::value_parser!(u32).range(5..=3600))]
    seconds: u32,
    #[command(flatten)]
    format: Format,
}

pub(crate) fn run(&Flags { seconds, format }: &Flags) -> Result<()> {
    let (start, folder) =
        (Instant::now(), tempfile::tempdir().context("cannot make a temporary folder")?);
    let say = |text: &str| {
        if format.json {
            eprintln!("{text}");
            return Ok(());
        }
        print(text)
    };
    let world = |name: &str, change: &dyn Fn(String) -> String| {
        let world = folder.path().join(name);
        crate::modules::format().write_starter(&world)?;
        fs::write(world.join(SPELLS), change(fs::read_to_string(world.join(SPELLS))?))?;
        anyhow::Ok(world)
    };
    let first = world("world", &|spells| spells)?.display().to_string();
    let server = Server::start(
        &toml::toml! { data = "data" listen = "127.0.0.1:0" http = "127.0.0.1:0" admin = "127.0.0.1:0" shards = 2 world = first },
    )?;
    let (console, data) = (server.minter.node.admin_addr, server.data.file(""));
    say(&format!(
        "A server is running. Watch it at http://{console}/#{}\nor with `throng top --data {}`.",
        server.data.admin_token()?,
        data.display()
    ))?;

    say(&format!(
        "\n1. {PLAYERS} bots log in and hunt, half of them in a second copy of the map."
    ))?;
    let mut fleet = launch(&server)?;
    sleep(Duration::from_secs(seconds.into()));
    say(&survey(&server)?)?;

    say(&format!(
        "\n2. A patch is meant to make spells cheaper, but a slip makes them cost far too much.\n   It is valid, so it gets a canary: throng deploy bad --canary {CANARY}"
    ))?;
    let slip = |spells: String| {
        spells.replace("{ mana = ", "{ mana = 900").replace("{ stamina = ", "{ stamina = 900")
    };
    let bad = try_out(&server, &world("bad", &slip)?, 4 * seconds)?;
    ensure!(bad.stage == Stage::RolledBack, "the bad patch was not caught: {}", bad.reason);
    say(&format!("   It is rolled back by itself: {}.", bad.reason))?;

    say(&format!(
        "\n3. The corrected patch makes one spell cheaper: throng deploy good --canary {CANARY}"
    ))?;
    let good = try_out(
        &server,
        &world("good", &|spells| spells.replacen("stamina = 20", "stamina = 15", 1))?,
        seconds,
    )?;
    ensure!(good.stage == Stage::Promoted, "the good patch was rolled back: {}", good.reason);
    say(&format!(
        "   It is promoted, and holds everywhere: {}.\n{}",
        good.reason,
        survey(&server)?
    ))?;

    let (tally, status) = (fleet.take_tally()?, server.admin.fetch::<Status>("status")?);
    fleet.finish()?;
    bots::check(&tally, PLAYERS)?;
    let (books, took_s) = (server.verify()?, rounded(start.elapsed().as_secs_f64(), 0));
    say(&format!(
        "\nIn {took_s} s the bots have cast {} spells and killed {} creatures. None was disconnected, and the books of {} transactions balance.",
        tally.casts, tally.kills, books["transactions"]
    ))?;
    let report = json!({
        "seconds": took_s, "players": status.players, "casts": tally.casts, "kills": tally.kills,
        "bad": bad, "good": good, "content": status.content,
    });
    if format.json { format.print(&report) } else { Ok(()) }
}

fn launch(server: &Server) -> Result<Fleet> {
    let troupe = Troupe::enrol(&server.portal()?, &server.data, "demo", PLAYERS)?;
    let mut plan = Plan::new(server.minter.node.local_addr, 0..PLAYERS);
    (plan.pursuit, plan.witnesses) = (Some(Pursuit::Hunt), PLAYERS);
    let mut fleet = Fleet::launch_with(&plan, troupe.tokens(0..PLAYERS as usize), 1)?;
    bots::check_joined(&fleet.wait_until_joined(PLAYERS)?, PLAYERS)?;
    in_parallel(&Vec::from_iter(0..PLAYERS as usize), |bot| {
        let to = json!({ "map": "vale", "copy": bot % 2, "position_m": GROUNDS[bot / 2 % GROUNDS.len()] });
        server.admin.post(&format!("players/id:{}/teleport", bot + 1), &to)
    })?;
    Ok(fleet)
}

fn try_out(server: &Server, world: &Path, seconds: u32) -> Result<Record> {
    let (world, canary) = (Some(world.into()), vec![CANARY.into()]);
    deploy(
        &server.admin,
        &Patch { world, settings: Default::default(), canary, seconds, min_casts: 10 },
    )
}

fn survey(server: &Server) -> Result<String> {
    let Overview { zones, .. } = server.admin.fetch("telemetry")?;
    let row = |it: &Zone| {
        json!({
            "zone": format!("{}{}", it.name, if it.canary { " (canary)" } else { "" }),
            "players": it.players, "casts": it.casts, "cast_success": it.cast_success,
            "damage": it.damage,
        })
    };
    let zones = Value::from_iter(zones.iter().map(row));
    let text = format!(
        "{}\n{}",
        crate::status::describe(&server.admin.fetch("status")?, false),
        render(&json!({ "the last 30 s": zones }))
    );
    Ok(Vec::from_iter(text.lines().map(|line| format!("   {line}"))).join("\n"))
}
