//! The commands that report. Nothing here depends on how fast the machine is.

use std::process::Stdio;

use serde_json::json;
use tempfile::tempdir;

use crate::rig::*;

#[test]
fn bots_join_and_report_or_fail_with_the_reason() {
    let folder = tempdir().unwrap();
    let server = Server::start(
        folder.path(),
        "map_side_cells = 64\nshards = 2\nmax_players = 40\nmax_queued = 0\n",
        &[],
    );
    let report = report(folder.path(), &["bots", "--players", "40", "--seconds", "1"]);
    assert_eq!((&report["joined"], &report["failed"]), (&json!(40), &json!(0)));
    assert!(["inputs", "snapshots"].iter().all(|key| report[key].as_u64().unwrap() > 0));
    eventually(|| server.total("counters", "leaves") == 40);

    let output = run(folder.path(), &["bots", "--players", "42", "--seconds", "1"]);
    assert!(!output.status.success());
    assert!(
        String::from_utf8_lossy(&output.stderr)
            .contains("of 42 bots could not join or were disconnected: the server is full")
    );
}

#[test]
fn the_simulator_reports_its_counts_and_the_same_trace_for_the_same_seeds() {
    let folder = tempdir().unwrap();
    let [first, again, other] =
        ["1", "1", "2"].map(|seed| report(folder.path(), &["sim", "--seed", seed, "--seeds", "2"]));
    assert!(
        first["seeds"] == 2 && ["handoffs", "faults", "walk"].iter().all(|key| first[key].is_u64())
    );
    assert!(
        first["trace_hash"] == again["trace_hash"] && first["trace_hash"] != other["trace_hash"]
    );
}

#[test]
fn the_simulator_spreads_a_crowd_and_runs_a_cluster() {
    let folder = tempdir().unwrap();
    let crowd = report(folder.path(), &["sim", "--crowd", "64"]);
    let players =
        crowd["players_by_shard"].as_array().unwrap().iter().map(|it| it.as_u64().unwrap());
    assert!(players.clone().sum::<u64>() == 64 && players.min() > Some(0), "{crowd}");
    let cluster = report(folder.path(), &["sim", "--cluster"]);
    assert!(
        cluster["faults"].as_u64() > Some(0) && cluster["fault_world_crash"].is_u64(),
        "{cluster}"
    );
}

#[test]
fn bots_fail_if_the_server_dies_under_them() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), "map_side_cells = 32", &[]);
    let mut bots = command(folder.path(), &["bots", "--players", "1", "--seconds", "5"]);
    let bots = bots.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    eventually(|| server.total("counters", "inputs_applied") > 0);
    drop(server);
    let output = bots.wait_with_output().unwrap();
    assert!(
        !output.status.success()
            && String::from_utf8_lossy(&output.stderr).contains("1 of 1 bots timed out")
    );
}

#[test]
fn a_benchmark_reports_every_key_and_its_witnesses_agree_with_the_server() {
    let report = report(
        tempdir().unwrap().path(),
        &["bench", "full", "--players", "40", "--shards", "2", "--seconds", "2"],
    );
    let measured = "inputs_sent inputs_applied inputs_per_s snapshots_per_s mean_in_view updates_per_snapshot \
        bytes_out_per_player_s tick_p99_ms input_p99_ms reply_p99_ms server_cpu_us_per_player_s \
        floor_us_per_player_s snapshot_saving rss_mb rss_kb_per_player witness_checks";
    for key in measured.split_whitespace() {
        assert!(report[key].as_f64().is_some_and(|value| value > 0.0), "{key} in {report}");
    }
    assert_eq!(
        [&report["players"], &report["shards"], &report["witness_errors"]],
        [&json!(40), &json!(2), &json!(0)]
    );
}

#[test]
fn the_benchmarks_with_accounts_report_what_they_did() {
    let bench = |scenario| {
        let arguments = ["bench", scenario, "--players", "18", "--seconds", "1", "--json"];
        // The ledger's is refused in memory, where the system's temporary folder may be.
        let mut command = command(env!("CARGO_TARGET_TMPDIR").as_ref(), &arguments);
        let output = command.env("TMPDIR", env!("CARGO_TARGET_TMPDIR")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()
    };
    let [ledger, saves, logins, battle, market, churn] = std::thread::scope(|scope| {
        ["ledger", "saves", "logins", "battle", "market", "churn"]
            .map(|it| scope.spawn(move || bench(it)))
            .map(|it| it.join().unwrap())
    });
    assert!(
        ledger["sqlite"]["transactions_verified"].as_u64() > Some(2 * 18)
            && ledger["disk"]["sync_p50_ms"].is_number()
    );
    assert!(saves["characters"] == 120 && saves["saves_per_s"].as_f64() > Some(0.0), "{saves}");
    assert!(logins["logins"] == 9 && logins["logins_s"].as_f64() > Some(0.0), "{logins}");
    assert!(battle["witness_errors"] == 0 && battle["loots"].is_number(), "{battle}");
    assert!(churn["leaves"].as_u64() >= Some(2) && churn["joins"] != 0, "{churn}");
    assert_eq!(churn["rss_mb"].as_array().map(Vec::len), Some(10));
    assert!(market["listings"] == 360 && market["tenth"]["listings"] == 40, "{market}");
    assert!(
        market["listings_per_page"].as_f64() > Some(0.0)
            && market["announcements_delivered"] == 1.0
    );
}

#[test]
fn map_info_reports_a_map() {
    let folder = tempdir().unwrap();
    std::fs::write(
        folder.path().join("a map.map"),
        "\u{feff}type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.@.\r\nT..\r\n\r\n",
    )
    .unwrap();
    let expected = json!({ "width": 3, "height": 2, "walkable": 4, "warps": 0, "spawns": 0 });
    assert_eq!(report(folder.path(), &["map", "info", "a map.map"]), expected);
}

#[test]
fn the_benchmark_of_sleepers_has_them_all() {
    let folder = tempfile::tempdir().unwrap();
    let figures =
        report(folder.path(), &["bench", "sleepers", "--players", "20", "--seconds", "1"]);
    assert_eq!(
        (&figures["asleep"], &figures["instances"]),
        (&(400 + 4 * 10).into(), &4.into()),
        "{figures}"
    );
}
