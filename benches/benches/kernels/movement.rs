//! The SIMD movement step against the scalar one, on the same walking bodies.

use std::cell::LazyCell;
use std::f32::consts::TAU;
use std::hint::black_box;

use criterion::{BatchSize, Bencher, Criterion, Throughput};
use fastrand::Rng;
use throng_codec::quantise::units;
use throng_codec::{Body, Input, Mode};
use throng_core::{Game, Motion};

use crate::{SEED, game};

const BODIES: u32 = 10_000;
const SIDE_M: u32 = 2048;

/// The ticks of one iteration. Each starts afresh, or the bodies would all end up against walls.
const TICKS: u32 = 60;

pub fn bench(criterion: &mut Criterion) {
    // Lazy, so that a run of other subjects does not wait for the map.
    let game = LazyCell::new(|| game(SIDE_M, BODIES));
    let mut group = criterion.benchmark_group("movement");
    group.throughput(Throughput::Elements((BODIES * TICKS).into()));

    group.bench_function("simd", |bencher| {
        let (terrain, physics) = (game.level.terrain(), &game.physics);
        let mut motion = Motion::default();
        for (row, (body, input)) in walkers(&game).iter().enumerate() {
            motion.push(body);
            motion.set_intent(row, Some(input));
        }
        walk(bencher, &motion, |motion| motion.step(terrain, physics));
    });
    group.bench_function("scalar", |bencher| {
        let (terrain, physics) = (game.level.terrain(), &game.physics);
        walk(bencher, &walkers(&game), |walkers| {
            for (body, input) in walkers {
                throng_movement::step(body, input, terrain, physics);
            }
        });
    });
}

fn walk<T: Clone>(bencher: &mut Bencher<'_>, start: &T, step: impl Fn(&mut T)) {
    let run = |bodies: &mut T| (0..TICKS).for_each(|_| step(black_box(bodies)));
    bencher.iter_batched_ref(|| start.clone(), run, BatchSize::PerIteration);
}

/// A body where each of the game's creatures starts, with a heading of its own.
fn walkers(game: &Game) -> Vec<(Body, Input)> {
    let mut random = Rng::with_seed(SEED);
    let speed = units(game.tuning().speed_m_per_s / f32::from(game.tuning().tick_hz));
    let walker = |[x, y]: [i32; 2]| {
        let position = [x, y, game.level.terrain().ground(x, y)];
        (Body::new(position, [0; 3], Mode::GROUNDED, speed), Input::walking(random.f32() * TAU))
    };
    game.level.creatures(SEED).map(|creature| creature.position).map(walker).collect()
}
