//! The SIMD movement step against the scalar one, on the same walking bodies.

use std::cell::LazyCell;
use std::f32::consts::TAU;
use std::hint::black_box;

use criterion::{BatchSize, Bencher, Criterion, Throughput};
use fastrand::Rng;
use throng_codec::quantise::units;
use throng_codec::{Body, Input, Mode};
use throng_core::{Game, Land, MapId, Motion};

use crate::{SEED, game};

const BODIES: u32 = 10_000;
const SIDE_M: u32 = 2048;

/// The ticks of one iteration. Each starts afresh, or the bodies would all end up against walls.
const TICKS: u32 = 60;

pub fn bench(criterion: &mut Criterion) {
    // Lazy, so that a run of other subjects does not wait for the map.
    let game = LazyCell::new(|| game(SIDE_M, BODIES));
    let loaded = LazyCell::new(|| load(&game));
    let mut group = criterion.benchmark_group("movement");
    group.throughput(Throughput::Elements((BODIES * TICKS).into()));

    group.bench_function("simd", |bencher| {
        let (terrain, physics) = (loaded.0.terrain(), game.levels()[0].physics());
        let mut motion = Motion::default();
        for (row, (body, input)) in loaded.1.iter().enumerate() {
            motion.push(body);
            motion.set_intent(row, Some(input));
        }
        walk(bencher, &motion, |motion| motion.step(0, terrain, physics));
    });
    group.bench_function("scalar", |bencher| {
        let (terrain, physics) = (loaded.0.terrain(), game.levels()[0].physics());
        walk(bencher, &loaded.1, |walkers| {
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

/// The whole map, and a body with a heading of its own where each creature starts.
fn load(game: &Game) -> (Land, Vec<(Body, Input)>) {
    let (level, mut random) = (game.level(MapId::START), Rng::with_seed(SEED));
    let speed = units(game.tuning().speed_m_per_s / f32::from(game.tuning().tick_hz));
    let (mut land, mut walkers) = (Land::new(level), Vec::new());
    for at in level.outline().sectors_near([0; 2], i32::MAX) {
        let sector = level.load(at, game.rulebook());
        walkers.extend(sector.placements.iter().map(|creature| {
            let body = Body::new(creature.position, [0; 3], Mode::GROUNDED, speed);
            (body, Input::walking(random.f32() * TAU))
        }));
        land.set_sector(at, Some(sector.into()));
    }
    // Rows are in no order in a world that has run for a while.
    random.shuffle(&mut walkers);
    (land, walkers)
}
