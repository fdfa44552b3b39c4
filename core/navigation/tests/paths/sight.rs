//! Lines of sight.

use fastrand::Rng;
use throng_movement::limits::{BARRIER_UNITS, UNITS_PER_FLOOR_STEP};
use throng_movement::{Barrier, Terrain};
use throng_navigation::{ray, sees};

use crate::lands::{METRE, Patch, at, drawn};

#[test]
fn walls_floors_and_ceilings_stop_a_ray_at_their_faces() {
    let (terrain, half) = (drawn(&["00#0", "0=40"]), METRE / 2);
    assert_eq!(ray(&terrain, at(0, 0, 6), at(3, 0, 6)), Some([2 * METRE, half, 3 * half]));
    assert_eq!(ray(&terrain, at(1, 1, 6), at(1, 1, 15)), Some(at(1, 1, 8)));
    assert_eq!(ray(&terrain, at(1, 1, 15), at(1, 1, 6)), Some(at(1, 1, 9)));
    assert_eq!(ray(&terrain, at(0, 1, 2), at(3, 1, 2)), Some([2 * METRE, 3 * half, half]));
    assert_eq!(ray(&terrain, at(0, 1, 6), at(3, 1, 6)), None);
    assert_eq!(ray(&terrain, at(2, 0, 6), at(0, 0, 6)), Some(at(2, 0, 6)));
    assert!(!sees(&drawn(&["0#", "#0"]), at(0, 0, 6), at(1, 1, 6)));
}

#[test]
fn a_door_hides_what_is_behind_it_but_not_itself() {
    let mut terrain = drawn(&["00000"]);
    terrain.set_barriers([Barrier::new([2, 0], [1, 1], 0)].into_iter());
    assert_eq!(
        ray(&terrain, at(0, 0, 6), at(4, 0, 6)),
        Some([2 * METRE, METRE / 2, 3 * METRE / 2])
    );
    assert!(sees(&terrain, at(0, 0, 6), at(2, 0, 0)) && sees(&terrain, at(2, 0, 6), at(4, 0, 6)));
    assert!(sees(&terrain, at(0, 0, 12), at(4, 0, 12)));
}

fn holds(terrain: &Terrain, barrier: &Barrier, at: [i32; 3]) -> bool {
    (0..2).all(|axis| {
        (barrier.min[axis]..barrier.max[axis]).contains(&(at[axis] >> terrain.cell_shift()))
    }) && (0..BARRIER_UNITS).contains(&(at[2] - barrier.floor))
}

#[test]
fn a_ray_is_symmetric_and_crosses_only_air_until_it_stops_at_something_solid() {
    let mut seen = 0;
    for seed in 0..60 {
        let mut random = Rng::with_seed(seed);
        let mut patch = Patch::new(&mut random, 11 + seed as u8 % 4);
        patch.swing_doors(&mut random);
        let terrain = &patch.terrain;
        for round in 0..200 {
            // Middles of cells give lines through corners, which is where symmetry is at risk.
            let play = round % 2 * 1_000;
            let [from, to] = [0, 1].map(|_| {
                let [x, y, z] = patch.place(&mut random);
                [
                    x + random.i32(-play..=play),
                    y + random.i32(-play..=play),
                    z + random.i32(0..3 * METRE),
                ]
            });
            let stop = ray(terrain, from, to);
            assert_eq!([sees(terrain, from, to), sees(terrain, to, from)], [stop.is_none(); 2]);
            seen += u32::from(stop.is_none());

            let is_solid = |at: [i32; 3]| {
                let mut floors =
                    terrain.floors([at[0], at[1]].map(|at| at >> terrain.cell_shift()));
                let height = at[2].div_euclid(UNITS_PER_FLOOR_STEP) as i16;
                let stops = |it| {
                    holds(terrain, it, at) && !holds(terrain, it, from) && !holds(terrain, it, to)
                };
                !floors.any(|[floor, ceiling]| (floor..ceiling).contains(&height))
                    || terrain.barriers().iter().any(stops)
            };
            let around = |at: [i32; 3]| {
                (0..27).map(move |index| {
                    [at[0] + index % 3 - 1, at[1] + index / 3 % 3 - 1, at[2] + index / 9 - 1]
                })
            };
            let end = stop.unwrap_or(to);
            for index in (1..200).filter(|_| end != from) {
                let at = [0, 1, 2].map(|axis| from[axis] + (end[axis] - from[axis]) * index / 200);
                assert!(!around(at).all(is_solid), "seed {seed}: {from:?} to {to:?} at {at:?}");
            }
            // A deck may have no thickness, and then nothing around its surface is solid.
            let mut floors = terrain.floors([end[0], end[1]].map(|at| at >> terrain.cell_shift()));
            let is_on_floor =
                floors.any(|[floor, _]| i32::from(floor) * UNITS_PER_FLOOR_STEP == end[2]);
            assert!(
                stop.is_none() || is_on_floor || around(end).any(is_solid),
                "seed {seed}: {end:?}"
            );
        }
    }
    assert!((1_000..11_000).contains(&seen), "both outcomes are common: {seen}");
}
