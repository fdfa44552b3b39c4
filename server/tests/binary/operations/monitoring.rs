//! Prometheus, the dashboard and the alert rules in `perf/`, and traces.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::Path;

use rustix::process::Signal;

use super::*;

fn repository(file: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(file).display().to_string()
}

#[test]
fn prometheus_scrapes_the_server_has_data_for_each_panel_and_rule_and_fires_on_a_fault() {
    if !is_installed("prometheus") || !is_installed("promtool") {
        return;
    }
    let tested = Command::new("promtool")
        .args(["test", "rules", &repository("perf/alerts.test.yml")])
        .output()
        .unwrap();
    assert!(tested.status.success(), "{tested:?}");

    let folder = world(&[]);
    let server = serve(folder.path(), "allow_faults = true");
    let (_bots, target) = (Helper::bots(&server, 4), server.node["admin_addr"].as_str().unwrap());
    let config = serde_json::json!({
        "global": { "scrape_interval": "1s", "evaluation_interval": "1s" },
        "rule_files": [repository("perf/alerts.yml")],
        "scrape_configs": [{ "job_name": "throng", "static_configs": [{ "targets": [target] }] }],
    });
    fs::write(folder.path().join("prometheus.yml"), config.to_string()).unwrap();
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let flags = [
        "--config.file=prometheus.yml",
        "--storage.tsdb.path=series",
        &format!("--web.listen-address={address}"),
    ];
    let _prometheus = Helper::start(
        Command::new("prometheus").current_dir(folder.path()).args(flags).stderr(Stdio::null()),
    );
    let has_data = |query: &str| {
        let answer =
            rig::agent().get(format!("http://{address}/api/v1/query")).query("query", query).call();
        answer
            .ok()
            .and_then(|it| it.into_body().read_json::<Value>().ok())
            .is_some_and(|it| it["data"]["result"][0].is_object())
    };
    rig::eventually(|| has_data("count_over_time(throng_zone_players[1m]) > 2"));

    let dashboard: Value =
        fs::read_to_string(repository("perf/grafana.json")).unwrap().parse().unwrap();
    for query in dashboard["panels"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|it| it["targets"].as_array().unwrap())
    {
        assert!(
            has_data(
                &query["expr"]
                    .as_str()
                    .unwrap()
                    .replace("$instance", target)
                    .replace("$__rate_interval", "1m")
            ),
            "{query}"
        );
    }
    let rules = fs::read_to_string(repository("perf/alerts.yml")).unwrap();
    let words = rules.split(|it: char| !it.is_alphanumeric() && it != '_');
    words
        .filter(|it| it.starts_with("throng_"))
        .for_each(|metric| assert!(has_data(metric), "{metric}"));
    assert!(
        has_data(r#"throng_shard_tick_duration_seconds_bucket{le="0.1"}"#)
            && !has_data(r#"ALERTS{severity="critical"}"#)
    );
    throng(&server, "fault start database_stall");
    rig::eventually(|| has_data(r#"ALERTS{alertname="database_stall",alertstate="firing"}"#));

    let runbooks = fs::read_to_string(repository("docs/operate/runbooks.md")).unwrap();
    let ruled = Vec::from_iter(rules.lines().filter_map(|it| it.trim().strip_prefix("- alert: ")));
    assert!(
        server.fetch("status")["checks"]
            .as_array()
            .unwrap()
            .iter()
            .all(|it| ruled.contains(&it["name"].as_str().unwrap()))
    );
    ruled.iter().for_each(|name| assert!(runbooks.contains(&format!("\n## {name}\n")), "{name}"));
}

#[test]
fn a_collector_gets_spans_for_logins_and_transactions() {
    let (collector, folder) = (TcpListener::bind("127.0.0.1:0").unwrap(), world(&[]));
    let server = serve(
        folder.path(),
        &format!("otlp_endpoint = 'http://{}'", collector.local_addr().unwrap()),
    );
    let bodies = collect(collector);
    drop(Player::named(&server, "Ada"));
    assert!(server.signal(Signal::TERM).success());
    let sent = String::from_utf8_lossy(&Vec::from_iter(bodies.try_iter().flatten())).into_owned();
    for part in [
        "POST /v1/traces",
        "application/x-protobuf",
        "POST /api/v1/sessions/ticket",
        "/characters/{id}/select",
        "ledger transaction",
        "welcome/1",
        "commit",
    ] {
        assert!(sent.contains(part), "{part}");
    }
}

/// Each request that comes to an OTLP collector.
pub fn collect(collector: TcpListener) -> std::sync::mpsc::Receiver<Vec<u8>> {
    let (sender, bodies) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        for mut stream in collector.incoming().flatten().map(BufReader::new) {
            let head = Vec::from_iter(
                stream.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty()),
            );
            let mut body = vec![
                0;
                head.iter()
                    .find_map(|it| it.strip_prefix("content-length: "))
                    .unwrap()
                    .parse()
                    .unwrap()
            ];
            stream.read_exact(&mut body).unwrap();
            sender.send([head.join("\n").into(), body].concat()).unwrap();
            stream
                .get_mut()
                .write_all(b"HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: 0\r\n\r\n")
                .unwrap();
        }
    });
    bodies
}
