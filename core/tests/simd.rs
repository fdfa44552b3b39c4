//! The SIMD kernels against their scalar forms.
#![allow(clippy::unwrap_used)]

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use throng_codec::{Body, Gait, Input, Mode, Physics};
use throng_core::{Grid, Hit, Hits, Motion};
use throng_movement::{Barrier, Terrain, blink, physics, step};

const SIDE: u32 = 40;

prop_compose! {
    fn terrain()(
        floors in vec(prop_oneof![6 => Just(0), 3 => -40..40i16, 1 => Just(Terrain::BLOCKED)], (SIDE * SIDE) as usize),
        ceilings in vec(prop_oneof![2 => Just(Terrain::BLOCKED), 1 => 50..110i16], (SIDE * SIDE) as usize),
        cell_shift in 11..=14u8,
        barriers in prop_oneof![Just(Vec::new()), vec(([0..30u16, 0..30u16], [0..5u16, 0..5u16], -9000..18_000), 1..30)],
    ) -> Terrain {
        let decks: Vec<_> = ceilings.iter().map(|&it| if it % 2 == 0 { it + 4 } else { Terrain::BLOCKED }).collect();
        let mut terrain = Terrain::from_planes([SIDE; 2], cell_shift, &[&floors, &ceilings, &decks]).unwrap();
        terrain.set_barriers(barriers.into_iter().map(|(at, size, floor)| Barrier::new(at, size, floor)));
        terrain
    }
}

/// Mostly a plausible number, and sometimes any at all.
fn mostly(range: std::ops::Range<i32>) -> impl Strategy<Value = i32> {
    prop_oneof![20 => range, 1 => any::<i32>(), 1 => Just(i32::MAX), 1 => Just(i32::MIN)]
}

prop_compose! {
    fn body()(
        position in [mostly(0..80_000), mostly(0..80_000), mostly(-6000..18_000)],
        rise in mostly(-600..600), mode in prop_oneof![20 => 0..4u8, 1 => any::<u8>()], speed in mostly(0..2500),
        push in [mostly(-2500..2500), mostly(-2500..2500)],
        push_ticks in prop_oneof![6 => Just(0), 3 => 1..40u16, 1 => any::<u16>()],
        gait in prop_oneof![6 => Just(0), 3 => 1..4u8, 1 => any::<u8>()],
    ) -> Body {
        let mut body = Body::new(position, [0, 0, rise], Mode(mode), speed);
        (body.push, body.push_ticks, body.gait) = (push, push_ticks, Gait(gait));
        body
    }
}

fn any_physics() -> impl Strategy<Value = Physics> {
    // 4,915 puts the float line exactly on the commonest floor.
    let water = prop_oneof![2 => Just(Physics::DRY), 1 => Just(4915), 3 => mostly(-2000..12_000)];
    let constants = prop_oneof![
        4 => (20..=120u16).prop_map(physics),
        1 => [(); 4].map(|()| mostly(-3000..3000)).prop_map(|[a, b, c, d]| Physics::new(a, b, c, d, 0, 0)),
    ];
    (constants, water, any::<u8>()).prop_map(|(mut physics, water, swim_percent)| {
        (physics.water, physics.swim_percent) = (water, swim_percent);
        physics
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn simd_movement_equals_the_scalar_step_bit_for_bit(
        terrain in terrain(), mut bodies in prop_oneof![30 => vec(body(), 1..40), 1 => vec(body(), 250..300)], physics in any_physics(), seed: u64,
        later in vec(body(), 15),
    ) {
        let mut motion = Motion::default();
        let (mut random, mut inputs) = (fastrand::Rng::with_seed(seed), vec![None; bodies.len()]);
        bodies.iter().for_each(|body| motion.push(body));
        for tick in 0..150 {
            for (row, (body, held)) in bodies.iter_mut().zip(&mut inputs).enumerate() {
                if random.u8(..10) == 0 {
                    let mut input = Input::default();
                    (input.direction, input.buttons) = ([random.i8(..), random.i8(..)], random.u16(..) & random.u16(..));
                    *held = (random.u8(..8) > 0).then_some(input);
                    motion.set_intent(row, held.as_ref());
                }
                if let Some(input) = held {
                    step(body, input, &terrain, &physics);
                }
            }
            motion.step(inputs.iter().take_while(|held| held.is_none()).count(), &terrain, &physics);
            for (row, body) in bodies.iter().enumerate() {
                prop_assert_eq!(&motion.body(row), body, "row {} in tick {}", row, tick);
            }
            if tick % 10 == 0 {
                let [a, b] = [(); 2].map(|()| random.usize(..bodies.len()));
                motion.swap(a, b);
                bodies.swap(a, b);
                inputs.swap(a, b);
                let Body { push, push_ticks, gait, .. } = later[tick / 10];
                (bodies[a].push, bodies[a].push_ticks, bodies[a].gait) = (push, push_ticks, gait);
                motion.set_body(a, &bodies[a]);
            }
            if tick % 50 == 0 && bodies.len() > 1 {
                motion.swap_remove(0);
                bodies.swap_remove(0);
                inputs.swap_remove(0);
            }
        }
    }

    #[test]
    fn a_blink_never_ends_in_a_wall_or_beyond_its_distance(
        terrain in terrain(), bodies in vec(body(), 20), physics in any_physics(),
        heading in [mostly(-9..9), mostly(-9..9)], distance in mostly(0..40_000),
    ) {
        let in_wall = |body: &Body| terrain.gap(body.position[0], body.position[1], body.position[2]).ground == Terrain::WALL;
        for from in bodies {
            let mut to = from;
            blink(&mut to, heading, distance, &terrain, &physics);
            let [east, south] = [0, 1].map(|axis| f64::from(to.position[axis].wrapping_sub(from.position[axis])));
            prop_assert!(east.hypot(south) <= distance.max(0).into());
            let climbs_walls = from.position[2].saturating_add(physics.step_height) >= Terrain::WALL;
            prop_assert!(in_wall(&from) || climbs_walls || !in_wall(&to));
        }
    }

    #[test]
    fn a_range_query_finds_exactly_the_points_in_range(
        points in vec([-50.0f32..350.0, -50.0f32..350.0], 0..300),
        centre in [-80.0f32..380.0, -80.0f32..380.0], radius in 0.0f32..200.0, extent in prop_oneof![Just(300.0f32), Just(60_000.0)],
    ) {
        let mut grid = Grid::new([0.0; 2], [extent; 2]);
        grid.rebuild([(7, centre)].into_iter());
        grid.rebuild((0..).zip(points.iter().copied()));
        let hit = |(key, [x, y]): (u32, &[f32; 2])| Hit { key, distance_squared: (x - centre[0]).powi(2) + (y - centre[1]).powi(2) };
        let expected: Vec<_> = (0..).zip(&points).map(hit).filter(|hit| hit.distance_squared <= radius * radius).collect();
        let mut hits = Hits::with_room(400);
        prop_assert!(grid.query(centre, radius, &mut hits));
        let mut found = Vec::from_iter(hits.iter());
        found.sort_by_key(|hit| hit.key);
        prop_assert_eq!(&found, &expected);
        prop_assert!(expected.len() <= 16 || !grid.query(centre, radius, &mut Hits::with_room(16)));
        let mut around = Vec::from_iter(grid.around(centre, radius));
        around.sort_unstable();
        prop_assert!(around.is_sorted_by(|a, b| a < b) && found.iter().all(|hit| around.contains(&hit.key)));
    }
}

#[test]
fn simd_and_scalar_agree_on_every_direction() {
    let terrain = Terrain::from_planes([4, 4], 12, &[&[0; 16]]).unwrap();
    let directions =
        (i8::MIN..=i8::MAX).flat_map(|east| (i8::MIN..=i8::MAX).map(move |south| [east, south]));
    let (mut motion, mut expected) = (Motion::default(), Vec::new());
    for (row, direction) in directions.enumerate() {
        let (mut body, mut input) =
            (Body::new([8000, 8000, 0], [0; 3], Mode::GROUNDED, 341), Input::default());
        input.direction = direction;
        motion.push(&body);
        motion.set_intent(row, Some(&input));
        step(&mut body, &input, &terrain, &physics(60));
        expected.push(body);
    }
    motion.step(0, &terrain, &physics(60));
    assert!(expected.iter().enumerate().all(|(row, body)| motion.body(row) == *body));
}

#[test]
fn whole_vectors_below_the_first_row_are_skipped() {
    let terrain = Terrain::from_planes([4, 4], 12, &[&[0; 16]]).unwrap();
    let mut motion = Motion::default();
    for row in 0..20 {
        motion.push(&Body::new([8000, 8000, 0], [0; 3], Mode::GROUNDED, 341));
        motion.set_intent(row, Some(&Input::walking(0.0)));
    }
    motion.step(11, &terrain, &physics(60));
    motion.step(1000, &terrain, &physics(60));
    assert!((0..20).all(|row| (motion.positions()[0][row] == 8000) == (row < 8)));
}
