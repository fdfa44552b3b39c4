//! Several maps, the login queue and faults, on a running server.

use std::path::Path;

use serde_json::{Value, json};
use tempfile::tempdir;
use throng_client::{Client, CloseReason, Event, Input, Options};

use crate::rig::*;

/// A corridor of 12 cells whose east end is a warp with these properties.
fn write_corridor(folder: &Path, name: &str, properties: &Value) {
    let properties = properties.as_object().unwrap().iter();
    let properties: Vec<_> =
        properties.map(|(name, value)| json!({ "name": name, "value": value })).collect();
    let warp = json!({ "type": "warp", "x": 11, "y": 0, "width": 1, "height": 1, "properties": properties });
    let map = json!({
        "orientation": "orthogonal", "width": 12, "height": 1, "tilewidth": 1, "tileheight": 1,
        "layers": [{ "type": "objectgroup", "objects": [warp] }],
    });
    std::fs::write(folder.join(format!("{name}.tmj")), map.to_string()).unwrap();
}

/// A lane leads into a private cellar, which leads back.
fn start<'a>(folder: &'a Path, config: &str) -> Server<'a> {
    write_corridor(
        folder,
        "lane",
        &json!({ "dest_map": "cellar", "dest_x": 8, "dest_y": 0, "private": true }),
    );
    write_corridor(folder, "cellar", &json!({ "dest_map": "lane", "dest_x": 1, "dest_y": 0 }));
    Server::start(folder, config, &["--map", "lane.tmj", "--map", "cellar.tmj", "--shards", "2"])
}

fn entity(client: &Client) -> u64 {
    client.my_body().unwrap().0.0
}

fn teleport(server: &Server<'_>, client: &mut Client, map: &str, copy: u64, east_m: f32) {
    let request =
        json!({ "entity": entity(client), "map": map, "copy": copy, "position_m": [east_m, 0.5] });
    assert_eq!(server.post("/api/v1/teleport", &request.to_string()).0, 202);
    wait_for(client, |event| *event == Event::Arrived);
}

#[test]
fn a_client_warps_into_an_instance_of_its_own_and_back_and_again_after_a_restart() {
    let folder = tempdir().unwrap();
    for _ in 0..2 {
        let server = start(folder.path(), "instance_idle_s = 0");
        let mut client = server.join(1);
        teleport(&server, &mut client, "lane", 0, 9.0);
        for (name, copy) in [("cellar", 1 << 63 | 1), ("lane", 0)] {
            eventually(|| {
                client.update(Input::walking(0.0));
                client.map().is_some_and(|map| (map.name.as_str(), map.copy) == (name, copy))
            });
        }
        eventually(|| {
            ["instances", "joins", "journeys"].map(|it| server.total("counters", it)) == [0, 1, 3]
        });
    }
}

#[test]
fn the_census_names_each_players_entity_and_a_map_flag_keeps_the_files_other_maps() {
    let folder = tempdir().unwrap();
    ["lane", "cellar"].iter().for_each(|name| write_corridor(folder.path(), name, &json!({})));
    let server = Server::start(
        folder.path(),
        "more_maps = ['cellar.tmj']\nshards = 1",
        &["--map", "lane.tmj"],
    );
    let mut client = server.join(17);
    teleport(&server, &mut client, "cellar", 3, 2.0);
    let census: Value =
        serde_json::from_str(&server.get("/api/v1/census", &server.admin_token()).1).unwrap();
    let listed =
        ["id", "kind", "player", "map", "copy"].map(|key| &census["shards"][0]["entities"][0][key]);
    assert_eq!(json!(listed), json!([entity(&client), "player", 17, "cellar", 3]));
}

#[test]
fn a_teleport_with_an_impossible_number_or_map_is_refused() {
    let folder = tempdir().unwrap();
    let server = start(folder.path(), "");
    let entity = entity(&server.join(1));
    let cases = [
        (r#""map": "attic""#, r#"there is no map \"attic\""#),
        (r#""map": "lane", "position_m": [12, 0]"#, "off the map"),
        (r#""map": "lane", "position_m": [-1e38, 0]"#, "off the map"),
        (r#""map": "lane", "position_m": [1e300, 0]"#, "position_m"),
        (r#""map": "lane", "position_m": [NaN, 0]"#, "position_m"),
        (r#""map": "lane", "height_m": 3e38"#, "height_m is out of range"),
        (r#""map": "lane", "copy": 18446744073709551616"#, "copy"),
    ];
    for (fields, cause) in cases {
        let (status, text) =
            server.post("/api/v1/teleport", &format!(r#"{{"entity": {entity}, {fields}}}"#));
        assert!((400..500).contains(&status) && text.contains(cause), "{fields}: {status} {text}");
    }
    assert_eq!(server.post("/api/v1/strikes", r#"{"kind": "panic", "entity": 64}"#).0, 403);
    assert_eq!(["journeys", "actions_applied"].map(|it| server.total("counters", it)), [0, 0]);
}

#[test]
fn a_full_server_tells_a_client_its_place_and_then_lets_it_in() {
    let folder = tempdir().unwrap();
    let server = start(folder.path(), "max_players = 1");
    let inside = server.join(1);
    let mut waiting = Client::connect(server.token(2), Options::default()).unwrap();
    wait_for(&mut waiting, |event| *event == Event::Queued(1));
    drop(inside);
    wait_for(&mut waiting, |event| matches!(event, Event::Joined(_)));
}

#[test]
fn a_panic_ends_its_instance_is_logged_and_sends_its_player_to_safety() {
    let folder = tempdir().unwrap();
    let server = start(folder.path(), "allow_faults = true");
    let mut client = server.join(1);
    teleport(&server, &mut client, "lane", 0, 3.0);
    teleport(&server, &mut client, "cellar", 5, 2.0);
    let request = json!({ "kind": "panic", "entity": entity(&client) });
    assert_eq!(server.post("/api/v1/strikes", &request.to_string()).0, 202);
    wait_for(&mut client, |event| *event == Event::Arrived);
    assert_eq!(
        (client.map().unwrap().name.as_str(), client.me().unwrap().position[0]),
        ("lane", 3.0)
    );
    eventually(|| server.log().contains("the game panicked with \"a fault was injected\""));
    assert!(server.log().contains("map=\"cellar\" copy=5") && server.get("/readyz", "").0 == 200);
}

#[test]
fn a_stuck_shard_turns_readiness_red_and_beyond_the_limit_ends_the_process() {
    let folder = tempdir().unwrap();
    let mut server = start(folder.path(), "allow_faults = true\nstuck_limit_s = 6\ntimeout_s = 60");
    let [mut west, mut east] = [1, 2].map(|player| server.join(player));
    teleport(&server, &mut west, "lane", 0, 1.0);
    teleport(&server, &mut east, "lane", 0, 9.0);
    let stall = |seconds: u16| {
        json!({ "kind": "stall", "entity": entity(&east), "seconds": seconds }).to_string()
    };

    server.post("/api/v1/strikes", &stall(4));
    eventually(|| server.get("/readyz", "") == (503, "shard 1 is stuck\n".into()));
    eventually(|| server.get("/readyz", "").0 == 200);

    server.post("/api/v1/strikes", &stall(600));
    let Event::Closed(close) = wait_for(&mut west, |event| matches!(event, Event::Closed(_)))
    else {
        unreachable!()
    };
    assert_eq!((close.reason, server.wait().code()), (CloseReason::SHUTTING_DOWN, Some(1)));
    assert!(server.log().contains("error: shard 1 has been stuck for 6 s"), "{}", server.log());
}
