//! Finding who is in view, with SIMD and without, and sorting everyone into the grid.

use std::f32::consts::TAU;
use std::hint::black_box;

use criterion::{Criterion, Throughput};
use fastrand::Rng;
use throng_core::{Grid, Hit, Hits};

use crate::SEED;
use crate::scalar_grid::ScalarGrid;

const SIDE_M: f32 = 1024.0;
const VIEW_M: f32 = 100.0;

/// Spread over the map, with about 150 in view.
const WORLD_POINTS: usize = 5000;

/// In one circle, with all in view.
const CROWD_POINTS: usize = 2000;
const CROWD_RADIUS_M: f32 = 40.0;

pub fn bench(criterion: &mut Criterion) {
    let mut random = Rng::with_seed(SEED);
    let world: [_; WORLD_POINTS] = std::array::from_fn(|_| [(); 2].map(|()| random.f32() * SIDE_M));
    let crowd: [_; CROWD_POINTS] = std::array::from_fn(|_| {
        let distance_m = CROWD_RADIUS_M * random.f32().sqrt();
        let (south, east) = (random.f32() * TAU).sin_cos();
        [east, south].map(|part| SIDE_M / 2.0 + part * distance_m)
    });
    scene(criterion, "world", &world);
    scene(criterion, "crowd", &crowd);
}

fn scene(criterion: &mut Criterion, name: &str, points: &[[f32; 2]]) {
    let rebuild = |grid: &mut Grid| grid.rebuild((0..).zip(points.iter().copied()));
    let mut grid = Grid::new([0.0; 2], [SIDE_M; 2]);
    rebuild(&mut grid);
    let (peer, mut hits) = (ScalarGrid::new(SIDE_M, points), Hits::with_room(2 * points.len()));
    let mut peer_hits = vec![Hit::default(); points.len() + 1];

    // Every point looks around once, so that the branch predictor cannot learn one query.
    let mut simd = || {
        let look = |&centre| {
            assert!(grid.query(centre, VIEW_M, black_box(&mut hits)));
            hits.iter().len()
        };
        points.iter().map(look).sum::<usize>()
    };
    let mut scalar = || {
        let look = |&centre| peer.query(centre, VIEW_M, black_box(&mut peer_hits));
        points.iter().map(look).sum::<usize>()
    };
    assert_eq!(simd(), scalar());

    let mut group = criterion.benchmark_group(format!("range_queries/{name}"));
    group.throughput(Throughput::Elements(points.len() as u64));
    group.bench_function("simd", |bencher| bencher.iter(&mut simd));
    group.bench_function("scalar", |bencher| bencher.iter(&mut scalar));
    group.bench_function("rebuild", |bencher| bencher.iter(|| rebuild(black_box(&mut grid))));
}
