use throng_content::Map;

/// The sets of cells, all blocked or all walkable, that are joined by their edges.
fn regions(map: &Map, blocked: bool) -> Vec<Vec<(usize, usize)>> {
    let side = map.width() as usize;
    let mut unseen: Vec<bool> =
        map.floors().iter().map(|&floor| (floor == Map::BLOCKED) == blocked).collect();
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
    let sides = (16..=72).flat_map(|side| [side; 8]).chain([255, 383, 384, 700]);
    sides.zip(0..).map(|(side, seed)| Map::generate(side, seed).unwrap())
}

#[test]
fn a_seed_gives_the_same_map_on_every_machine() {
    let digest = |seed| {
        let map = Map::generate(300, seed).unwrap();
        map.floors()
            .iter()
            .fold(0u32, |sum, &floor| sum.wrapping_mul(31).wrapping_add(floor as u32))
    };
    assert_eq!([digest(1), digest(2)], [1_566_852_336, 682_203_114]);
}

#[test]
fn obstacles_cover_a_tenth_and_enclose_nothing() {
    for map in samples() {
        let cells = map.floors().len();
        assert_eq!(cells - map.walkable(), (cells + 5) / 10, "{map:?}");
        assert_eq!(regions(&map, false).len(), 1, "{map:?}");
    }
}

#[test]
fn obstacles_are_two_to_eight_cells_across() {
    for obstacle in samples().flat_map(|map| regions(&map, true)) {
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
    for (x, y) in regions(&map, true).concat() {
        blocked[y / 64 * 8 + x / 64] += 1;
    }
    assert!(blocked.iter().all(|cells| (330..=490).contains(cells)), "{blocked:?}");
}

#[test]
fn hills_rise_by_wide_low_terraces_from_mostly_level_ground() {
    let map = Map::generate(700, 5).unwrap();
    let floors = map.floors();
    for (index, &floor) in floors.iter().enumerate().filter(|&(_, &floor)| floor != Map::BLOCKED) {
        // Two rises this close together would make a terrace narrower than 8 cells.
        for offset in [1, 700, 8, 8 * 700, 6 * 701, 6 * 699] {
            if let Some(&other) = floors.get(index + offset).filter(|&&other| other != Map::BLOCKED)
            {
                assert!(matches!(floor.abs_diff(other), 0 | 8));
            }
        }
    }
    let level = floors.iter().filter(|&&floor| floor == 0).count();
    assert!((70..95).contains(&(100 * level / map.walkable())));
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
    assert!(message(8193).contains("past the limit"));
    assert!(message(u32::MAX).contains("past the limit"));
}

#[test]
fn floors_must_fill_the_map() {
    let map = Map::from_floors("pit", 2, 1, vec![-8, Map::BLOCKED]).unwrap();
    assert_eq!((map.floors(), map.walkable()), (&[-8, Map::BLOCKED][..], 1));
    let error = Map::from_floors("pit", 2, 2, vec![0; 3]).unwrap_err();
    assert_eq!(error.to_string(), "pit: 3 floors do not fill 2 x 2 cells; pass 4 floors");
}
