//! Other people's maps, from the folder that `THRONG_TEST_DATA` names.

use std::path::Path;

use throng_content::{Map, MapError};

fn load(path: &str) -> Result<Map, MapError> {
    let folder = std::env::var_os("THRONG_TEST_DATA").expect("THRONG_TEST_DATA names a folder");
    Map::load(&Path::new(&folder).join(path))
}

#[test]
#[ignore = "needs THRONG_TEST_DATA"]
fn real_maps_give_their_known_figures() {
    for (path, figures) in [
        ("manaworld/maps/008-1.tmx", (162, 120, 4_618, 8, 15)),
        ("manaworld/maps/009-1.tmx", (117, 75, 1_398, 12, 6)),
        ("manaworld/maps/009-2.tmx", (200, 120, 1_373, 22, 1)),
        ("tiled/desert.tmx", (40, 40, 40 * 40, 0, 0)),
        ("tiled/orthogonal-outside.tmx", (45, 31, 45 * 31, 0, 0)),
        ("movingai/8room_000.map", (512, 512, 206_642, 0, 0)),
        ("movingai/Berlin_0_256.map", (256, 256, 48_147, 0, 0)),
        ("movingai/arena.map", (49, 49, 2_054, 0, 0)),
        ("movingai/den312d.map", (65, 81, 2_445, 0, 0)),
        ("movingai/den520d.map", (256, 257, 28_178, 0, 0)),
    ] {
        let map = load(path).unwrap();
        let found =
            (map.width(), map.height(), map.walkable(), map.warps().len(), map.spawns().len());
        assert_eq!(found, figures, "{path}");
    }
}

#[test]
#[ignore = "needs THRONG_TEST_DATA"]
fn other_orientations_are_refused_by_name() {
    for (path, cause) in [
        ("tiled/hexagonal-mini.tmx", "orientation \"hexagonal\""),
        ("tiled/isometric_grass_and_water.tmx", "orientation \"isometric\""),
    ] {
        assert!(load(path).unwrap_err().to_string().contains(cause));
    }
}
