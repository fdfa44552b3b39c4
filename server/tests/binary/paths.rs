//! `throng map paths`.

use std::fs;
use std::path::Path;

use serde_json::json;
use tempfile::{TempDir, tempdir};

use crate::rig::*;

const COMMAND: [&str; 4] = ["map", "paths", "a yard.map", "a yard.scen"];

fn yard(scenario: &str) -> TempDir {
    let folder = tempdir().unwrap();
    let map = "type octile\nheight 3\nwidth 5\nmap\n...@.\n..@@.\n...@.\n";
    fs::write(folder.path().join(COMMAND[2]), map).unwrap();
    fs::write(folder.path().join(COMMAND[3]), scenario).unwrap();
    folder
}

#[test]
fn lengths_come_in_file_order_however_the_file_was_saved() {
    let rows = ["0 0 1 1 1.41421", "2 0 2 2 4", "0 0 4 0 0", "3 0 0 0 0", "1 1 1 1 0"];
    let plain = rows.map(|row| format!("0 yard.map 5 3 {row}\n")).concat();
    let windows = plain.replace(' ', "\t").replace('\n', "\r\n\r\n").replace("yard", "my yard 2 ");
    for scenario in [
        format!("version 1\n{plain}"),
        format!("\u{feff}version 1.0\r\n{windows}"),
        plain.replace('\n', "\r"),
    ] {
        let report = report(yard(&scenario).path(), &COMMAND);
        let diagonal = (2f64.sqrt() * 1e6).round() / 1e6;
        assert_eq!(report["lengths"], json!([diagonal, 4.0, null, null, 0.0]));
        assert!(report["seconds"].is_number());
    }
}

#[test]
fn a_bad_scenario_is_refused_with_its_line_the_cause_and_the_cure() {
    for (scenario, message) in [
        ("", ": the scenario is empty; begin"),
        ("version 2", ":1: the version is not 1; write"),
        ("version 1\n\n0 m 5 3 0 0 1 1", ":3: the row has 8 of 9 fields; write bucket"),
        ("0 m 5 3 0 0.5 1 1 1", ":1: the start y \"0.5\" is not a whole number; write"),
        ("0 m 5 3 0 0 1 1 far", ":1: the length \"far\" is not a number; write"),
        (
            "0 m 3 5 0 0 1 1 1",
            ":1: the row is for a map of 3 x 5 cells, but this one has 5 x 3; give",
        ),
        (
            "0 m 5 3 0 0 1 3 1",
            ":1: the goal (1, 3) is off the map; use x from 0 to 4 and y from 0 to 2",
        ),
        ("0 m 5 3 -1 0 1 1 1", ":1: the start (-1, 0) is off the map"),
    ] {
        let error = error(yard(scenario).path(), &COMMAND);
        assert!(error.contains(&format!("a yard.scen{message}")), "{error}");
    }
}

#[test]
#[ignore = "needs THRONG_TEST_DATA"]
fn every_path_of_the_moving_ai_scenarios_is_optimal() {
    let data = std::env::var_os("THRONG_TEST_DATA").expect("THRONG_TEST_DATA names the folder");
    let folder = Path::new(&data).join("movingai");
    for name in ["8room_000", "Berlin_0_256", "arena", "den312d", "den520d"] {
        let (map, scenario) = (format!("{name}.map"), format!("{name}.map.scen"));
        let report = report(&folder, &["map", "paths", &map, &scenario]);
        let text = fs::read_to_string(folder.join(scenario)).unwrap();
        let optimal: Vec<_> =
            text.lines().skip(1).filter_map(|row| row.split_whitespace().last()).collect();
        let found = report["lengths"].as_array().unwrap();
        assert_eq!(found.len(), optimal.len(), "{name}");
        for (index, (found, optimal)) in found.iter().zip(optimal).enumerate() {
            let error = found.as_f64().unwrap() - optimal.parse::<f64>().unwrap();
            assert!(error.abs() < 0.01, "{name}, path {index}: {found} for {optimal}");
        }
    }
}
