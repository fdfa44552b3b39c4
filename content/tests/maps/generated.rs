use throng_content::Map;

use crate::fixture::{PLANE_CELLS, floors, planes};

const STEP: i16 = 16;
const BODY_HEIGHT: i16 = 56;

/// The sets of blocked cells that are joined by their edges.
fn regions(map: &Map) -> Vec<Vec<(usize, usize)>> {
    let side = map.width() as usize;
    let mut unseen: Vec<bool> = floors(map).iter().map(|&floor| floor == Map::BLOCKED).collect();
    let mut regions = Vec::new();
    for start in 0..unseen.len() {
        let (mut region, mut frontier) = (Vec::new(), vec![(start % side, start / side)]);
        while let Some((x, y)) = frontier.pop() {
            if x < side && y < side && std::mem::take(&mut unseen[y * side + x]) {
                region.push((x, y));
                frontier.extend([
                    (x + 1, y),
                    (x, y + 1),
                    (x.wrapping_sub(1), y),
                    (x, y.wrapping_sub(1)),
                ]);
            }
        }
        if !region.is_empty() {
            regions.push(region);
        }
    }
    regions
}

fn samples() -> impl Iterator<Item = Map> {
    let sides = (16..=72)
        .flat_map(|side| [side; 8])
        .chain([128, 135, 255, 257, 271, 272, 279, 300, 383, 384, 700]);
    sides.zip(0..).map(|(side, seed)| Map::generate(side, seed).unwrap())
}

#[test]
fn a_seed_gives_the_same_map_on_every_machine() {
    let digest = |seed| {
        let map = Map::generate(300, seed).unwrap();
        planes(&map)
            .concat()
            .iter()
            .fold(0u32, |sum, &floor| sum.wrapping_mul(31).wrapping_add(floor as u32))
    };
    assert_eq!([digest(1), digest(2)], [2_012_580_218, 3_143_704_224]);
}

#[test]
fn obstacles_cover_a_tenth() {
    for map in samples() {
        let cells = floors(&map).len();
        assert_eq!(cells - map.walkable(), (cells + 5) / 10, "{map:?}");
    }
}

#[test]
fn obstacles_are_two_to_eight_cells_across() {
    for obstacle in samples().flat_map(|map| regions(&map)) {
        let (columns, rows): (Vec<_>, Vec<_>) = obstacle.into_iter().unzip();
        for axis in [columns, rows] {
            let across = axis.iter().max().unwrap() - axis.iter().min().unwrap() + 1;
            assert!((2..=8).contains(&across), "{across}");
        }
    }
}

#[test]
fn obstacles_are_evenly_spread() {
    let map = Map::generate(512, 3).unwrap();
    let mut blocked = [0; 64];
    for (x, y) in regions(&map).concat() {
        blocked[y / 64 * 8 + x / 64] += 1;
    }
    assert!(blocked.iter().all(|cells| (200..=500).contains(cells)), "{blocked:?}");
}

#[test]
fn hills_rise_by_wide_low_terraces_from_mostly_level_ground() {
    // Too small for a bridge and a cave.
    let map = Map::generate(127, 5).unwrap();
    let floors = floors(&map);
    for (index, &floor) in floors.iter().enumerate().filter(|&(_, &floor)| floor != Map::BLOCKED) {
        // Two rises this close together would make a terrace narrower than 8 cells.
        for offset in [1, 127, 8, 8 * 127, 6 * 128, 6 * 126] {
            if let Some(&other) = floors.get(index + offset).filter(|&&other| other != Map::BLOCKED)
            {
                assert!(matches!(floor.abs_diff(other), 0 | 8));
            }
        }
    }
    let map = Map::generate(700, 5).unwrap();
    let level = self::floors(&map).iter().filter(|&&floor| floor == 0).count();
    assert!((70..95).contains(&(100 * level / map.walkable())));
}

/// Walks from the corner, and returns for each floor of each cell whether it was reached.
fn walk(planes: &[Vec<i16>], side: usize) -> Vec<Vec<bool>> {
    let mut reached = vec![vec![false; side * side]; planes.len().div_ceil(2)];
    let mut frontier = vec![(0, 0, planes[0][0])];
    while let Some((x, y, feet)) = frontier.pop() {
        for (x, y) in
            [(x + 1, y), (x, y + 1), (usize::wrapping_sub(x, 1), y), (x, usize::wrapping_sub(y, 1))]
        {
            if x >= side || y >= side {
                continue;
            }
            let cell = y * side + x;
            let Some(floor) =
                (0..reached.len()).rfind(|floor| planes[2 * floor][cell] <= feet + STEP)
            else {
                continue;
            };
            let height = planes[2 * floor][cell];
            let ceiling = planes.get(2 * floor + 1).map_or(Map::BLOCKED, |plane| plane[cell]);
            // No jumping down either, so that every way leads back too.
            if height >= feet - STEP
                && ceiling >= height.max(feet) + BODY_HEIGHT
                && !std::mem::replace(&mut reached[floor][cell], true)
            {
                frontier.push((x, y, height));
            }
        }
    }
    reached
}

#[test]
fn the_ground_decks_undersides_tunnels_and_mounds_are_all_reached_on_foot() {
    for map in samples() {
        let planes = planes(&map);
        for (floors, reached) in planes.iter().step_by(2).zip(walk(&planes, map.width() as usize)) {
            assert!(floors.iter().map(|&floor| floor != Map::BLOCKED).eq(reached), "{map:?}");
        }
        Map::from_planes("in order", map.width(), map.height(), planes).unwrap();
    }
}

#[test]
fn a_sector_of_any_size_blocks_its_quota_and_has_structures_if_it_has_room() {
    for rest in 1..=256 {
        let map = Map::generate(256 + rest, rest.into()).unwrap();
        for (sector, narrowest) in [([0, 0], 256), ([1, 0], rest), ([0, 1], rest), ([1, 1], rest)] {
            let values = map.sector(sector);
            let (ground, above) = values.split_at(PLANE_CELLS);
            let walkable = ground.iter().filter(|&&floor| floor != Map::BLOCKED).count();
            assert_eq!(map.walkable_in(sector) as usize, walkable);
            assert_eq!(above.len() / PLANE_CELLS, if narrowest < 128 { 0 } else { 2 });
        }
    }
}

#[test]
fn the_largest_map_is_generated_a_sector_at_a_time() {
    let map = Map::generate(16_384, 1).unwrap();
    assert_eq!(map.walkable(), (1 << 28) - ((1 << 28) + 5) / 10);
    let last = map.sector([63, 63]);
    assert!(last != map.sector([62, 63]) && last == map.sector([63, 63]));
}

#[test]
fn wildlife_roams_the_whole_map() {
    let map = Map::generate(400, 0).unwrap();
    let counts: Vec<_> = map.spawns().iter().map(|spawn| (&*spawn.creature, spawn.count)).collect();
    assert_eq!(counts, [("wolf", 40), ("boar", 53), ("deer", 67)]);
    assert!(map.spawns().iter().all(|spawn| (spawn.area.width, spawn.area.height) == (400, 400)));
    assert_eq!(map.warps(), []);
}

#[test]
fn sides_out_of_range_are_refused() {
    let message = |side| Map::generate(side, 0).unwrap_err().to_string();
    assert_eq!(message(15), "generated: a side of 15 cells is too short; ask for at least 16");
    assert!(message(16_385).contains("past the limit"));
    assert!(message(u32::MAX).contains("past the limit"));
}
