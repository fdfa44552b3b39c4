//! Other people's maps, from the folder that `THRONG_TEST_DATA` names.

use std::path::PathBuf;

use serde_json::json;

use crate::rig::*;

fn data() -> PathBuf {
    std::env::var_os("THRONG_TEST_DATA").expect("THRONG_TEST_DATA names the folder").into()
}

#[test]
#[ignore = "needs THRONG_TEST_DATA"]
fn map_info_gives_the_published_figures() {
    let expected =
        json!({ "width": 162, "height": 120, "walkable": 4618, "warps": 8, "spawns": 15 });
    assert_eq!(report(&data(), &["map", "info", "manaworld/maps/008-1.tmx"]), expected);
}

#[test]
#[ignore = "needs THRONG_TEST_DATA"]
fn bots_cross_borders_on_imported_maps_without_a_witness_error() {
    for (map, io) in ["movingai/den312d.map", "manaworld/maps/008-1.tmx"]
        .into_iter()
        .zip(back_ends().into_iter().cycle())
    {
        let report = report(
            &data(),
            &[
                "bench",
                "world",
                "--players",
                "100",
                "--shards",
                "2",
                "--seconds",
                "3",
                "--io",
                io,
                "--map",
                map,
            ],
        );
        assert!(
            report["handoffs"].as_u64().unwrap() > 0 && report["witness_errors"] == 0,
            "{report}"
        );
    }
}
