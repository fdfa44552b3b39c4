//! The JSON log, `throng logs`, `throng top` and `throng host`.

use std::fs;
use std::io::{BufRead, BufReader};

use rustix::process::Signal;
use serde_json::json;

use super::*;

#[test]
fn the_log_has_connections_and_heartbeats_can_be_followed_and_shows_a_crash() {
    let folder = world(&[]);
    let server = serve(folder.path(), "");
    let mut follower =
        Helper::start(&mut rig::command(server.folder, &["logs", "--follow", "--json"]));
    let mut lines = BufReader::new(follower.0.stdout.take().unwrap())
        .lines()
        .map(|it| it.unwrap().parse::<Value>().unwrap());
    let mut ada = Player::named(&server, "Ada");
    let entered = lines.find(|it| it["message"] == "entered").unwrap();
    assert!(
        entered["entity"] == ada.client.my_body().unwrap().0.0
            && entered["character"] == 1
            && entered["connection"].is_u64()
    );
    ada.skip_to([128.0, 168.0]);
    ada.kill("wolf");
    drop(ada);
    let left = lines.find(|it| it["message"] == "left").unwrap();
    assert_eq!(
        [&left["connection"], &left["reason"]],
        [&entered["connection"], &json!("the player left")]
    );
    rig::eventually(|| throng(&server, "logs")["activity"]["deaths"].as_u64() >= Some(1));
    server.signal(Signal::KILL);

    let server = serve(folder.path(), "");
    rig::eventually(|| {
        throng(&server, "logs")["anomalies"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["name"] == "crash")
    });
    assert!(throng(&server, "logs")["activity"]["damage"].as_u64() > Some(0));
}

#[test]
fn damaged_lines_are_counted_and_anomalies_come_with_their_lines() {
    let folder = tempfile::tempdir().unwrap();
    let beat = |at_s: u64, failed: u64| json!({ "at_s": at_s, "level": "info", "message": "heartbeat", "players": 9, "casts": 5, "failed_casts": failed });
    let error =
        json!({ "at_s": 100, "level": "error", "message": "\u{1b}]0;x\u{7}\u{9b}2J\nforged" });
    let text = format!(
        "\u{feff}{}\r\n{{\"at_s\": 2\n\n\0\0{}\n[1]\n{}\n{}\n{error}",
        beat(10, 0),
        beat(20, 90),
        "x".repeat(3 << 20),
        beat(90, 1)
    );
    fs::write(folder.path().join("a.log"), [text.as_bytes(), b"\n\xff\xfe"].concat()).unwrap();
    let report = rig::report(folder.path(), &["logs", "a.log"]);
    assert_eq!(
        [
            &report["lines"],
            &report["damaged"],
            &report["activity"]["failed_casts"],
            &report["most_players"]
        ],
        [4, 4, 91, 9]
    );
    let anomalies = report["anomalies"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(anomalies.iter().map(|it| it["name"].as_str().unwrap())),
        ["casts_failing", "silence", "error"]
    );
    assert!(anomalies[0]["evidence"][0].as_str().unwrap().starts_with("a.log:4: "));
    for words in
        [&["logs", "a.log"][..], &["logs", "a.log", "--follow"], &["logs", "a.log", "--json"]]
    {
        let shown = String::from_utf8(rig::run(folder.path(), words).stdout).unwrap();
        assert!(
            shown.contains("forged")
                && !shown.contains("\nforged")
                && !shown.contains(|it: char| it.is_control() && it != '\n'),
            "{shown}"
        );
    }
}

#[test]
fn top_shows_zones_threat_and_the_timeline_and_host_a_finding_for_each_check() {
    let folder = world(&[]);
    let server = serve(folder.path(), "");
    let mut ada = Player::named(&server, "Ada");
    ada.skip_to([128.0, 168.0]);
    let wolf = ada.find("wolf");
    ada.play(|client| {
        let _ = client.cast("taunt", throng_client::game::Aim::Target(wolf));
        let [x, y, _] = client.entity(wolf).unwrap().pose().position;
        let threats = server.fetch("telemetry")["threats"].to_string();
        (!threats.contains(r#""character":1"#)).then(|| crate::player::towards(client, [x, y]).0)
    });
    let screen = text(&server, "top --once");
    for part in ["Tick, ms of 50", "vale/meadow", "wolf #", "id:1 ", "ledger_slow", "has started"] {
        assert!(screen.contains(part), "{part}\n{screen}");
    }
    let checks = throng(&server, "host")["checks"].take();
    let names =
        Vec::from_iter(checks.as_array().unwrap().iter().map(|it| it["check"].as_str().unwrap()));
    assert_eq!(
        names,
        [
            "governor",
            "isolated cores",
            "NUMA",
            "interrupt affinity",
            "socket buffers",
            "locked memory",
            "io_uring"
        ]
    );
}
