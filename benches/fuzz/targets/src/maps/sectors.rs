//! Holds a map's sectors to the rules of their planes.

use std::collections::BTreeSet;

use throng_content::Map;
use throng_content::limits::{MAX_FLOORS, SECTOR_CELLS};

const SIDE: usize = SECTOR_CELLS as usize;
const PLANE_CELLS: usize = SIDE.pow(2);

/// Builds the first, the middle and the last sector, and counts the cells of all.
pub fn check(map: &Map) {
    let [columns, rows] = [map.width(), map.height()].map(|side| side.div_ceil(SECTOR_CELLS));
    let chosen = BTreeSet::from([[0, 0], [columns / 2, rows / 2], [columns - 1, rows - 1]]);
    chosen.into_iter().for_each(|sector| check_sector(map, sector));
    // These include a column and a row off the map.
    let all = (0..=rows).flat_map(|row| (0..=columns).map(move |column| [column, row]));
    assert_eq!(all.map(|sector| map.walkable_in(sector) as usize).sum::<usize>(), map.walkable());
}

fn check_sector(map: &Map, sector @ [column, row]: [u32; 2]) {
    let values = map.sector(sector);
    let (planes, rest) = values.as_chunks::<PLANE_CELLS>();
    assert!(rest.is_empty() && planes.len() % 2 == 1 && planes.len() < 2 * MAX_FLOORS);
    assert!(planes.len() == 1 || !is_blocked(&planes[planes.len() - 2]), "it has spare planes");

    let width = (map.width() - column * SECTOR_CELLS).min(SECTOR_CELLS) as usize;
    let height = (map.height() - row * SECTOR_CELLS).min(SECTOR_CELLS) as usize;
    let mut walkable = 0;
    for y in 0..SIDE {
        let on_map = if y < height { width } else { 0 };
        for plane in planes {
            assert!(is_blocked(&plane[y * SIDE..][on_map..SIDE]), "a floor is off the map");
        }
        for cell in y * SIDE..y * SIDE + on_map {
            walkable += u32::from(planes[0][cell] != Map::BLOCKED);
            for plane in 1..planes.len() {
                let (below, value) = (planes[plane - 1][cell], planes[plane][cell]);
                let ascends = below < value || (below == value && plane % 2 == 0);
                assert!(value == Map::BLOCKED || ascends, "{value} in plane {plane} over {below}");
            }
        }
    }
    assert_eq!(walkable, map.walkable_in(sector));
}

/// Compares a row at a time, because the fuzzer traces each comparison.
fn is_blocked(values: &[i16]) -> bool {
    values.chunks(SIDE).all(|row| row == &[Map::BLOCKED; SIDE][..row.len()])
}
