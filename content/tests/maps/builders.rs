use throng_content::limits::{MAX_NAME_BYTES, MAX_SPAWN_COUNT};
use throng_content::{Area, Map, Spawn, Warp};

use crate::fixture::assert_refused;

fn yard() -> Map {
    Map::from_floors("yard", 4, 2, vec![0; 8]).unwrap()
}

#[test]
fn a_clone_is_built_upon_alone_and_on_any_thread() {
    let (map, area) = (yard(), Area::new(3, 0, 1, 2));
    let (warp, spawn) = (Warp::new(area, "cave", Some([5, 6])), Spawn::new("rat", area, 2));
    let build = || map.clone().named("town").with_warp(warp.clone())?.with_spawn(spawn.clone());
    let town = std::thread::scope(|scope| scope.spawn(build).join()).unwrap().unwrap();
    assert_eq!((town.name(), town.warps(), town.spawns()), ("town", &[warp][..], &[spawn][..]));
    assert_eq!(map, yard());
}

#[test]
fn warps_and_spawns_must_be_on_the_map_and_within_the_limits() {
    let warp = |area, name: &str| yard().with_warp(Warp::new(area, name, None));
    let cell = Area::new(0, 0, 1, 1);
    let crowd = |map: Map, count| map.with_spawn(Spawn::new("rat", cell, count));
    for (result, message) in [
        (warp(Area::new(3, 0, 2, 1), ""), "yard: a warp of 2 x 1 cells at (3, 0) is not on"),
        (warp(Area::new(0, 0, 1, 0), ""), "yard: a warp of 1 x 0 cells"),
        (warp(Area::new(0, u32::MAX, 1, 2), ""), "yard: a warp of 1 x 2 cells"),
        (warp(cell, &"a".repeat(MAX_NAME_BYTES + 1)), "yard: a name in a warp is past"),
        (crowd(crowd(yard(), MAX_SPAWN_COUNT).unwrap(), u32::MAX), "yard: the spawns are past"),
    ] {
        assert_refused(result.map_err(|error| error.to_string()), message);
    }
}
