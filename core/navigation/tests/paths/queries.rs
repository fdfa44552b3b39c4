//! Small cases whose answers can be read from the drawing.

use throng_movement::{Barrier, Terrain};
use throng_navigation::limits::TICK_BUDGET;
use throng_navigation::{Atlas, NoPath, Pathfinder, can_walk, ray, sees};

use crate::lands::{METRE, at, drawn, generated};

fn find(terrain: &Terrain, from: [i32; 3], to: [i32; 3]) -> Result<Vec<[i32; 3]>, NoPath> {
    let (mut atlas, mut budget) = (Atlas::of(terrain), TICK_BUDGET);
    Pathfinder::default().find(&mut atlas, terrain, from, to, &mut budget).map(<[_]>::to_vec)
}

#[test]
fn the_deck_above_is_reached_by_the_ramp() {
    let terrain = drawn(&["02468==", "0000000"]);
    let (under, deck) = (at(6, 0, 0), at(6, 0, 9));
    assert!(!can_walk(&terrain, under, deck) && can_walk(&terrain, at(0, 0, 0), deck));
    let waypoints = find(&terrain, under, deck).unwrap();
    assert!(waypoints.ends_with(&[at(1, 0, 2), deck]), "{waypoints:?}");
}

#[test]
fn a_ledge_above_half_a_metre_is_a_wall_both_ways() {
    assert_eq!(find(&drawn(&["02"]), at(0, 0, 0), at(1, 0, 2)), Ok(vec![at(1, 0, 2)]));
    assert_eq!(find(&drawn(&["03"]), at(0, 0, 0), at(1, 0, 3)), Err(NoPath::Unreachable));
    assert_eq!(find(&drawn(&["03"]), at(1, 0, 3), at(0, 0, 0)), Err(NoPath::Unreachable));
}

#[test]
fn a_body_on_the_brink_belongs_to_the_ledge() {
    let (terrain, brink) = (drawn(&["880"]), [2 * METRE + 100, METRE / 2, 2 * METRE]);
    assert_eq!(find(&terrain, brink, at(0, 0, 8)).unwrap().last(), Some(&at(0, 0, 8)));
    assert_eq!(find(&terrain, at(0, 0, 8), brink), Ok(vec![[7 * METRE / 4, METRE / 2, 2 * METRE]]));
}

#[test]
fn a_goal_against_a_wall_or_in_the_air_moves_to_where_a_body_stands() {
    let terrain = drawn(&["000#", "000#"]);
    let waypoints = find(&terrain, at(0, 0, 0), [3 * METRE - 1, METRE, METRE]);
    assert_eq!(waypoints, Ok(vec![[11 * METRE / 4, METRE, 0]]));
}

#[test]
fn a_shut_door_keeps_a_body_out_but_not_in() {
    let mut terrain = drawn(&["00000"]);
    terrain.set_barriers([Barrier::new([2, 0], [1, 1], 0)].into_iter());
    assert!(!can_walk(&terrain, at(0, 0, 0), at(4, 0, 0)));
    assert_eq!(find(&terrain, at(0, 0, 0), at(4, 0, 0)), Err(NoPath::Unreachable));
    assert_eq!(find(&terrain, at(2, 0, 0), at(4, 0, 0)).unwrap().last(), Some(&at(4, 0, 0)));
}

#[test]
fn the_budget_is_charged_and_ends_a_search() {
    let terrain = generated(512, 1);
    let (mut atlas, mut pathfinder) = (Atlas::of(&terrain), Pathfinder::default());
    let mut spend = |mut budget| {
        let found =
            pathfinder.find(&mut atlas, &terrain, at(0, 0, 0), at(511, 200, 0), &mut budget);
        (found.err(), budget)
    };
    assert_eq!([spend(0), spend(200)], [(Some(NoPath::OutOfBudget), 0); 2]);
    let (error, left) = spend(1_000_000);
    assert!(error.is_none() && (1..999_800).contains(&left));
    assert_eq!(spend(1_000_000), (None, left));
}

#[test]
fn a_short_way_round_a_door_on_an_empty_plain_is_cheap() {
    let mut terrain = Terrain::from_planes([1024; 2], 12, &[&vec![0; 1 << 20]]).unwrap();
    terrain.set_barriers([Barrier::new([400, 395], [1, 10], 0)].into_iter());
    let (mut atlas, mut budget) = (Atlas::of(&terrain), TICK_BUDGET / 10);
    assert!(
        Pathfinder::default()
            .find(&mut atlas, &terrain, at(380, 400, 0), at(420, 400, 0), &mut budget)
            .is_ok()
    );
}

#[test]
fn any_coordinates_are_safe() {
    let mut terrain = drawn(&["0=0", "000"]);
    terrain.set_barriers([Barrier::new([2, 1], [u16::MAX; 2], 0)].into_iter());
    let (mut atlas, mut pathfinder) = (Atlas::of(&terrain), Pathfinder::default());
    let values = [i32::MIN, -1, 0, 5_000, i32::MAX];
    let points: Vec<_> =
        (0..125).map(|index| [1, 5, 25].map(|place| values[index / place % 5])).collect();
    for (&from, &to) in points.iter().flat_map(|from| points.iter().map(move |to| (from, to))) {
        let is_on_map =
            [from, to].iter().all(|at| at[..2].iter().all(|at| (0..=5_000).contains(at)));
        let is_found =
            pathfinder.find(&mut atlas, &terrain, from, to, &mut { TICK_BUDGET }).is_ok();
        let is_seen = sees(&terrain, from, to);
        assert!(is_on_map | !(is_found | is_seen | can_walk(&terrain, from, to)));
        assert_eq!(is_seen, ray(&terrain, to, from).is_none());
    }
}
