use throng_content::Map;

use crate::fixture::*;

const NONE: i16 = Map::BLOCKED;

#[test]
fn planes_come_back_from_sectors_that_are_as_low_as_they_can_be() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut given = vec![vec![NONE; 600 * 300]; 7];
    given[0].fill_with(|| if rng.bool() { rng.i16(-99..0) } else { NONE });
    for (cell, values) in [(300, &[0, 64][..]), (299 * 600 + 599, &[0, 1, 1, 2, 3, 4, 5])] {
        values.iter().zip(&mut given).for_each(|(&value, plane)| plane[cell] = value);
    }
    let map = Map::from_planes("tower", 600, 300, given.clone()).unwrap();
    assert!(planes(&map) == given);
    assert_eq!(map.walkable(), given[0].iter().filter(|&&floor| floor != NONE).count());
    let counts = [[0, 0], [1, 0], [2, 1]].map(|sector| map.sector(sector).len() / PLANE_CELLS);
    assert_eq!(counts, [1, 3, 7]);
}

#[test]
fn sectors_off_the_map_are_blocked() {
    for map in [Map::from_floors("a", 256, 1, vec![0; 256]), Map::generate(256, 0)] {
        let map = map.unwrap();
        for sector in [[1, 0], [0, 1], [1 << 24, 0], [u32::MAX; 2]] {
            assert!(map.sector(sector) == [NONE; PLANE_CELLS]);
            assert_eq!(map.walkable_in(sector), 0);
        }
    }
}

#[test]
fn planes_must_fill_the_map_and_ascend() {
    let load = |values: &[i16]| {
        let planes = values.iter().map(|&value| vec![value]).collect();
        Map::from_planes("a", 1, 1, planes).map_err(|error| error.to_string())
    };
    for (values, message) in [
        (&[][..], "a: a map cannot have 0 planes"),
        (&[0, 1], "a: a map cannot have 2 planes"),
        (&[NONE; 9], "a: a map cannot have 9 planes"),
        (&[0, 0, 1], "a: cell (0, 0) has ceiling 0 at 0 and floor 0 at 0"),
        (&[0, 9, 8], "a: cell (0, 0) has floor 1 at 8 and ceiling 0 at 9"),
        (&[0, NONE, 8], "a: cell (0, 0) has floor 1 but not ceiling 0"),
        (&[NONE, 4, 8], "a: cell (0, 0) has ceiling 0 but not floor 0"),
    ] {
        assert_refused(load(values), message);
    }
    let error = Map::from_floors("pit", 2, 2, vec![0; 3]).unwrap_err().to_string();
    assert_eq!(error, "pit: 3 values of floor 0 do not fill 2 x 2 cells; pass 4 values");
}

#[test]
fn a_moving_ai_map_spans_sectors() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut row = || (0..257).map(|_| if rng.bool() { '.' } else { '#' }).collect();
    let rows: Vec<String> = (0..513).map(|_| row()).collect();
    let text = format!("height 513\nwidth 257\nmap\n{}", rows.join("\n").replace('#', "@"));
    assert!(picture(&load("a.map", text).unwrap()) == rows);
}
