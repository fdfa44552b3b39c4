//! Modules and scripts, in the starter world. Its two shards meet in the town, at x = 128 m.

mod faults;
mod manual;
mod mercenaries;
mod population;
mod scripts;
mod switches;

use std::fs;
use std::path::Path;

use serde_json::Value;
use throng_client::deal::{Mercenary, Retinue};
use throng_client::{Client, EntityId};

use crate::player::Player;
use crate::rig::{Server, report};

/// Writes the starter world with these further files.
pub fn write_world(folder: &Path, files: &[(&str, &str)]) {
    if !folder.join("world").exists() {
        report(folder, &["init", "world"]);
    }
    for (path, text) in files {
        let file = folder.join("world").join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
}

pub fn world(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    write_world(folder.path(), files);
    folder
}

/// Unless the config says otherwise, a slow machine throttles no module and unloads no script.
pub fn serve<'a>(folder: &'a Path, config: &str) -> Server<'a> {
    let config = format!("shards = 2\ntick_hz = 20\nworld = 'world'\n{config}");
    let mut config: toml::Table = config.parse().unwrap();
    for (module, key, value) in [
        ("mercenaries", "budget_us", 1_000_000),
        ("population", "budget_us", 1_000_000),
        ("scripts", "budget_us", 1_000_000),
        ("scripts", "run_ms", 1000),
    ] {
        let section = ["modules", module].into_iter().fold(&mut config, |table, name| {
            table.entry(name).or_insert(toml::Table::new().into()).as_table_mut().unwrap()
        });
        section.entry(key).or_insert(value.into());
    }
    Server::start(folder, &config.to_string(), &[])
}

/// The report of `throng admin modules` with these words.
fn operate(server: &Server<'_>, words: &str) -> Value {
    report(
        server.folder,
        &Vec::from_iter(["admin", "modules"].into_iter().chain(words.split_whitespace())),
    )
}

fn status(server: &Server<'_>, module: &str) -> Value {
    let listing = server.fetch("modules");
    listing["modules"].as_array().unwrap().iter().find(|it| it["name"] == module).unwrap().clone()
}

fn count(server: &Server<'_>, module: &str, name: &str) -> u64 {
    status(server, module)["counts"][name].as_u64().unwrap()
}

/// What the census has of a module's entities.
fn spawned_by(server: &Server<'_>, module: &str) -> Vec<Value> {
    let census = server.fetch("census");
    let entities = census["shards"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|it| it["entities"].as_array().unwrap());
    entities.filter(|it| it["module"] == module).cloned().collect()
}

/// A variable of the scripts, as JSON.
fn variable(server: &Server<'_>, name: &str) -> Option<String> {
    let (status, body) = server.post("/api/v1/modules/scripts/commands", r#"{"command": "list"}"#);
    assert_eq!(status, 200, "{body}");
    let listing: Value = serde_json::from_str(&body).unwrap();
    let mut lines = listing["output"].as_str().unwrap().lines();
    lines.find_map(|line| Some(line.strip_prefix(name)?.strip_prefix(' ')?.into()))
}

fn retinue(client: &Client) -> Vec<Mercenary> {
    client.latest::<Retinue>().map_or(Vec::new(), |it| it.mercenaries.iter().collect())
}

/// Those of a client's mercenaries that it sees.
fn in_sight(client: &Client) -> Vec<EntityId> {
    retinue(client)
        .iter()
        .filter_map(|it| it.entity)
        .filter(|&id| client.entity(id).is_some())
        .collect()
}

fn meet_broker(player: &mut Player<'_>) -> EntityId {
    player.skip_to([130.0, 127.0]);
    player.find("broker")
}
