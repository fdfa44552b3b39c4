//! `throng bench sleepers`: what sleeping creatures and empty instances add to `world`.
//!
//! The creatures graze on a second seamless map. One more player stands on it, near enough to keep
//! them loaded and too far to see them. Visitors have opened the instances before.

use std::path::Path;
use std::sync::mpsc::{self, TryRecvError};
use std::thread;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use throng_client::{Client, Options};
use throng_shards::Counter;

use super::frames::{FRAME, Frames};
use super::quantile::quantile;
use super::scenario::Workload;
use super::{Flags, Placement};
use crate::bots::in_parallel;
use crate::child::Server;
use crate::report::rounded;

const PAIRS: usize = 5;

/// For each player of `world`.
const CREATURES_EACH: u64 = 20;
const PLAYERS_FOR_AN_INSTANCE: u64 = 5;

const CREATURES_IN_AN_INSTANCE: u64 = 10;

pub(super) fn run(flags: &Flags, workload: &Workload, placement: &Placement) -> Result<Value> {
    let (creatures, instances) =
        (CREATURES_EACH * workload.players, workload.players.div_ceil(PLAYERS_FOR_AN_INSTANCE));
    let (folder, plain) =
        (tempfile::tempdir().context("cannot make a temporary folder")?, workload.config(flags.io));
    let maps = [
        write_map(folder.path(), "meadow", [520, 256], [170, 0, 86, 256], creatures)?,
        write_map(folder.path(), "cave", [32, 32], [0, 0, 32, 32], CREATURES_IN_AN_INSTANCE)?,
    ];
    let mut laden = plain.clone();
    laden.extend([
        ("more_maps".into(), maps.to_vec().into()),
        ("max_players".into(), (workload.players as i64 + 1).into()),
    ]);

    let (mut sides, mut counts) = ([Vec::new(), Vec::new()], [0; 2]);
    for _ in 0..PAIRS {
        sides[0].push(super::measure_world(
            flags,
            workload,
            placement,
            placement.start(&plain)?,
            |_| Ok(()),
        )?);
        let server = placement.start(&laden)?;
        let mut shepherd = visit(
            &server,
            workload.players,
            instances,
            creatures + instances * CREATURES_IN_AN_INSTANCE,
        )?;
        let (leash, collar) = mpsc::channel::<()>();
        thread::spawn(move || {
            while collar.try_recv() == Err(TryRecvError::Empty) {
                _ = shepherd.run_for(FRAME, |_, _| Ok(()));
            }
        });
        sides[1].push(super::measure_world(flags, workload, placement, server, |run| {
            counts = [Counter::Asleep, Counter::Instances].map(|counter| run.after.total(counter));
            ensure!(
                counts[0] >= creatures && counts[1] == instances,
                "the creatures or the instances did not stay"
            );
            Ok(())
        })?);
        drop(leash);
    }

    let each = |side: usize, key: &str| {
        sides[side].iter().map(|report| report[key].as_f64().unwrap_or(0.0)).collect::<Vec<_>>()
    };
    let added: Vec<_> = each(0, "floor_ratio")
        .iter()
        .zip(each(1, "floor_ratio"))
        .map(|(plain, laden)| laden / plain - 1.0)
        .collect();
    let mut report = json!({ "players": workload.players, "asleep": counts[0], "instances": counts[1], "added": rounded(quantile(&added, 0.5), 3) });
    for key in
        ["floor_ratio", "server_cpu_us_per_player_s", "rss_mb", "shed_ticks", "witness_errors"]
    {
        report[key] = json!({ "without": each(0, key), "with": each(1, key) });
    }
    Ok(report)
}

/// A Tiled map without obstacles, and with one spawn. Returns its path.
fn write_map(
    folder: &Path,
    name: &str,
    [width, height]: [u32; 2],
    [x, y, across, down]: [u32; 4],
    count: u64,
) -> Result<String> {
    let properties = [json!({ "name": "max_beings", "type": "int", "value": count })];
    let spawn = json!({ "type": "spawn", "name": "sheep", "x": x, "y": y, "width": across, "height": down, "properties": properties });
    let layers = [json!({ "type": "objectgroup", "name": "spawns", "objects": [spawn] })];
    let file = folder.join(name).with_extension("tmj");
    std::fs::write(&file, json!({ "width": width, "height": height, "tilewidth": 1, "tileheight": 1, "layers": layers }).to_string())?;
    Ok(file.display().to_string())
}

/// Has visitors open the instances, and takes a player to the meadow once all their creatures sleep.
fn visit(server: &Server, player: u64, instances: u64, sleepers: u64) -> Result<Client> {
    eprintln!("opening {instances} instances");
    in_parallel(&Vec::from_iter(1..=instances), |&copy| {
        let mut visitor = send(server, player + copy, json!({ "map": "cave", "copy": copy }))?;
        visitor.run_until(FRAME, |client| {
            Ok(client.map().is_some_and(|map| map.copy == copy)
                && client.stats().in_view as u64 == CREATURES_IN_AN_INSTANCE)
        })
    })?;
    let mut shepherd = send(server, player, json!({ "map": "meadow", "position_m": [10, 128] }))?;
    shepherd.run_until(FRAME, |_| Ok(server.admin.stats()?.total(Counter::Asleep) >= sleepers))?;
    Ok(shepherd)
}

/// Joins as a visitor, and is teleported.
fn send(server: &Server, player: u64, mut teleport: Value) -> Result<Client> {
    let mut client = Client::connect(server.minter.mint(player, None)?, Options::default())?;
    client.run_until(FRAME, |client| Ok(client.my_body().is_some()))?;
    teleport["entity"] = client.my_body().context("it has joined")?.0.0.into();
    server.admin.post("teleport", &teleport)?;
    Ok(client)
}
