//! Each fault is injected under bots that play, named from its symptoms, and recovered from.

use std::time::{Duration, Instant};

use super::*;
use crate::storage::site::Site;

on_both_engines!(a_stalled_database_is_named);

const BOTS: u64 = 12;
const NAMED_WITHIN: Duration = Duration::from_secs(30);

/// A busy machine can raise these beside any fault.
const NOISE: [&str; 5] =
    ["latency_spike", "overload", "cascading_overload", "ledger_slow", "casts_failing"];

fn alerts(server: &Server<'_>) -> Vec<String> {
    std::thread::sleep(Duration::from_millis(200));
    serde_json::from_value(server.fetch("status")["alerts"].take()).unwrap()
}

fn rehearse(fault: &str, config: &str) {
    let folder = world(&[]);
    let server = serve(folder.path(), &format!("allow_faults = true\n{config}"));
    let mut bots = Helper::bots(&server, BOTS);
    rig::eventually(|| server.fetch("telemetry")["points"].as_array().unwrap().len() > 1);
    let others = |alerts: Vec<String>| {
        Vec::from_iter(alerts.into_iter().filter(|it| it == fault || !NOISE.contains(&it.as_str())))
    };

    let (start, id) =
        (Instant::now(), throng(&server, &format!("fault start {fault}"))["id"].take());
    assert_eq!(throng(&server, "fault list")["faults"][0]["kind"], fault);
    while !alerts(&server).iter().any(|it| it == fault) {
        assert!(
            start.elapsed() < NAMED_WITHIN,
            "{fault} was not named: {}",
            text(&server, "status --all")
        );
    }
    assert_eq!(others(alerts(&server)), [fault]);
    let said = rig::run(server.folder, &["status"]);
    assert!(
        matches!(said.status.code(), Some(1 | 2))
            && String::from_utf8_lossy(&said.stdout).contains(fault)
    );

    throng(&server, &format!("fault end {id}"));
    rig::eventually(|| others(alerts(&server)).is_empty());
    rig::eventually(|| {
        server.total("counters", "players") - server.total("counters", "absent") == BOTS
    });
    let transactions = || server.fetch("stats")["realm"]["transactions"].as_u64();
    let before = transactions();
    rig::eventually(|| transactions() > before);
    assert!(bots.0.try_wait().unwrap().is_none(), "a bot was disconnected by {fault}");
    assert!(
        throng(&server, "logs")["anomalies"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["name"] == fault)
    );
    throng(&server, "db verify");
}

/// They mostly wait, so each has its own server at the same time.
#[test]
fn seven_faults_are_named_and_recovered_from() {
    let faults = [
        "latency_spike",
        "memory_pressure",
        "instance_crash",
        "failing_events",
        "slow_leak",
        "shard_partition",
        "reconnect_storm",
    ];
    std::thread::scope(|scope| {
        faults.into_iter().for_each(|fault| _ = scope.spawn(move || rehearse(fault, "")))
    });
}

#[test]
fn an_overload_that_spreads_is_named_and_recovered_from() {
    rehearse("cascading_overload", "");
}

fn a_stalled_database_is_named(site: Site) {
    rehearse("database_stall", &format!("database = {:?}", site.url()));
}

#[test]
fn faults_are_off_unless_allowed_and_end_by_themselves() {
    let folder = world(&[]);
    assert!(refusal(&serve(folder.path(), ""), "fault start slow_leak").contains("--allow-faults"));
    assert_eq!(rig::run(folder.path(), &["status"]).status.code(), Some(3));
    let server = serve(folder.path(), "allow_faults = true");
    for (words, cause) in [
        ("slow_leak --seconds 0", "1 to 3600"),
        ("latency_spike --shard 2", "no shard 2"),
        ("instance_crash", "empty"),
        ("memory_pressure --amount 1048576", "spared"),
    ] {
        assert!(refusal(&server, &format!("fault start {words}")).contains(cause), "{words}");
    }
    throng(&server, "fault start slow_leak --seconds 1");
    rig::eventually(|| server.fetch("faults")["faults"] == serde_json::json!([]));
}

#[test]
#[ignore = "takes ten minutes"]
fn soak_ten_healthy_minutes_raise_no_alert() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), "", &[]);
    let report = throng(&server, "bots --play --players 200 --seconds 600");
    assert!(
        report["kills"].as_u64() > Some(0) && !server.log().contains("alert"),
        "{}",
        server.log()
    );
}
