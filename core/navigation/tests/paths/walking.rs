//! A body that follows the waypoints with the real movement step arrives.

use fastrand::Rng;
use throng_codec::{Body, Input, Mode};
use throng_movement::limits::RADIUS_UNITS;
use throng_movement::{Terrain, physics, step};
use throng_navigation::limits::{ARRIVAL_UNITS, TICK_BUDGET};
use throng_navigation::{Atlas, Pathfinder, can_walk, steer};

use crate::lands::{METRE, Patch, generated, place};

fn distance(from: [i32; 3], to: [i32; 3]) -> f64 {
    f64::from(to[0] - from[0]).hypot(f64::from(to[1] - from[1]))
}

/// Steers at each waypoint in turn, and fails if the body falls, enters a barrier or is held up.
fn walk(
    terrain: &Terrain,
    from: [i32; 3],
    waypoints: &[[i32; 3]],
    speed: i32,
) -> Result<[i32; 3], String> {
    let mut body = Body::new(from, [0; 3], Mode::GROUNDED, speed);
    for &to in waypoints {
        let mut ticks = (distance(body.position, to) * 1.1) as i32 / speed + 10;
        if terrain.cell_shift() == 11 {
            ticks += distance(body.position, to) as i32 / (METRE / 2) * 4;
        }
        while let Some(stride) = steer(terrain, body.position, to, speed) {
            let (before, mut input) = (body.position, Input::default());
            (input.direction, body.speed) = (stride.direction, stride.speed);
            step(&mut body, &input, terrain, &physics(60));
            ticks -= 1;
            if ticks < 0
                || body.mode != Mode::GROUNDED
                || enters_barrier(terrain, before, body.position)
            {
                return Err(format!(
                    "{body:?} on the way from {from:?} to {to:?} of {waypoints:?}"
                ));
            }
        }
        if (body.position[2] - to[2]).abs() > METRE / 2 {
            return Err(format!("{body:?} is on another floor than {to:?}"));
        }
    }
    Ok(body.position)
}

fn enters_barrier(terrain: &Terrain, from: [i32; 3], to: [i32; 3]) -> bool {
    terrain.barriers().iter().any(|barrier| {
        let touches = |at: [i32; 3]| {
            let edges = |at: i32| {
                [at - RADIUS_UNITS, at + RADIUS_UNITS - 1].map(|it| it >> terrain.cell_shift())
            };
            edges(at[0])
                .iter()
                .any(|&x| edges(at[1]).iter().any(|&y| barrier.blocks([x, y], from[2])))
        };
        touches(to) && !touches(from)
    })
}

/// Anywhere in the cell, even where a body does not fit.
fn jostled(terrain: &Terrain, [x, y, z]: [i32; 3], random: &mut Rng) -> [i32; 3] {
    let half = 1 << (terrain.cell_shift() - 1);
    [x + random.i32(-half..half), y + random.i32(-half..half), z]
}

#[test]
fn on_random_floors_with_doors_at_any_speed_and_any_budget() {
    let (mut pathfinder, mut walks) = (Pathfinder::default(), 0);
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let mut patch = Patch::new(&mut random, [11, 12, 12, 13, 14][seed as usize % 5]);
        patch.swing_doors(&mut random);
        let (terrain, mut from) = (&patch.terrain, patch.place(&mut random));
        let mut atlas = Atlas::of(terrain);
        for _ in 0..60 {
            let to = jostled(terrain, patch.place(&mut random), &mut random);
            let mut budget = if random.bool() { TICK_BUDGET } else { random.u32(..3_000) };
            let Ok(waypoints) = pathfinder.find(&mut atlas, terrain, from, to, &mut budget) else {
                from = patch.place(&mut random);
                continue;
            };
            assert!(distance(waypoints[waypoints.len() - 1], to) <= f64::from(RADIUS_UNITS) * 1.42);
            let speed = [100, 340, 700, 2_048][random.usize(..4)];
            let end = walk(terrain, from, waypoints, speed)
                .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            // The next walk starts off the middle of a cell, often against a wall.
            from = if can_walk(terrain, end, end) { end } else { patch.place(&mut random) };
            walks += 1;
        }
    }
    assert!(walks > 3_000, "{walks}");
}

#[test]
fn on_the_generated_map_within_a_ticks_budget_and_shorter_than_the_grid() {
    let (terrain, mut random) = (generated(512, 3), Rng::with_seed(3));
    let (mut atlas, mut pathfinder) = (Atlas::of(&terrain), Pathfinder::default());
    let (mut smooth, mut grid) = (0.0, 0.0);
    for _ in 0..500 {
        let area = [0, 1].map(|_| random.i32(0..412)).map(|start| start..start + 100);
        let [from, to] = [0, 1].map(|_| place(&terrain, &area, &mut random));
        grid += pathfinder.length(&mut atlas, &terrain, from, to, &mut { TICK_BUDGET }).unwrap();
        let waypoints =
            pathfinder.find(&mut atlas, &terrain, from, to, &mut { TICK_BUDGET }).unwrap();
        assert_eq!(waypoints.last(), Some(&to));
        walk(&terrain, from, waypoints, 340).unwrap();
        let legs = [from].into_iter().chain(waypoints.iter().copied()).zip(waypoints);
        smooth += legs.map(|(from, &to)| distance(from, to)).sum::<f64>() / f64::from(METRE);
    }
    assert!(smooth < grid * 0.98, "{smooth} against {grid}");
}

#[test]
fn a_chaser_that_asks_anew_in_every_tick_arrives() {
    let mut pathfinder = Pathfinder::default();
    for seed in 0..100 {
        let mut random = Rng::with_seed(seed);
        let patch = Patch::new(&mut random, 12);
        let (terrain, mut atlas) = (&patch.terrain, Atlas::of(&patch.terrain));
        let [from, to] = [0, 1].map(|_| patch.place(&mut random));
        let Ok(length) = pathfinder.length(&mut atlas, terrain, from, to, &mut { u32::MAX }) else {
            continue;
        };
        let mut body = Body::new(from, [0; 3], Mode::GROUNDED, 340);
        for _ in 0..(length * 18.0) as u32 {
            let here = body.position;
            let waypoints =
                pathfinder.find(&mut atlas, terrain, here, to, &mut { u32::MAX }).unwrap();
            let is_ahead = |next: &&[i32; 3]| distance(here, **next) > f64::from(ARRIVAL_UNITS);
            let Some(next) = waypoints.iter().find(is_ahead) else { break };
            let heading = ((next[1] - here[1]) as f32).atan2((next[0] - here[0]) as f32);
            step(&mut body, &Input::walking(heading), terrain, &physics(60));
        }
        assert!(distance(body.position, to) <= f64::from(ARRIVAL_UNITS), "seed {seed}: {body:?}");
    }
}

#[test]
fn can_walk_promises_only_lines_that_a_body_can_keep_to() {
    let mut allowed = 0;
    for seed in 0..100 {
        let mut random = Rng::with_seed(seed);
        let patch = Patch::new(&mut random, 11 + seed as u8 % 4);
        let terrain = &patch.terrain;
        for _ in 0..200 {
            let [from, to] =
                [0, 1].map(|_| jostled(terrain, patch.place(&mut random), &mut random));
            if !can_walk(terrain, from, to) {
                continue;
            }
            let (mut z, count) = (from[2], distance(from, to) as i64 / 100 + 1);
            for index in 0..=count {
                let [x, y] = [0, 1].map(|axis| {
                    from[axis] + (i64::from(to[axis] - from[axis]) * index / count) as i32
                });
                let gap = terrain.gap(x, y, z + METRE / 2);
                assert!(
                    (gap.ground - z).abs() <= METRE / 2 && gap.ground <= gap.top,
                    "seed {seed}"
                );
                z = gap.ground;
            }
            assert!((z - to[2]).abs() <= METRE / 2, "seed {seed}");
            allowed += 1;
        }
    }
    assert!(allowed > 1_000, "{allowed}");
}
