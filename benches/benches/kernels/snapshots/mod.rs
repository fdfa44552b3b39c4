//! The two halves of a real shard's tick, with players that walk and acknowledge.

mod player;
mod stage;

use std::cell::{LazyCell, RefCell};

use criterion::{Criterion, SamplingMode, Throughput};

use self::stage::{CREATURES, PLAYERS, Stage, TICKS_PER_SNAPSHOT};

pub fn bench(criterion: &mut Criterion) {
    // Lazy, so that a run of other subjects does not wait for the players to join.
    let stage = LazyCell::new(|| RefCell::new(Stage::new()));
    let mut group = criterion.benchmark_group("snapshots");
    group.sampling_mode(SamplingMode::Flat);

    // An element is an entity that is moved and published.
    group.throughput(Throughput::Elements(u64::from(PLAYERS + CREATURES)));
    group.bench_function("tick", |bencher| {
        let mut stage = stage.borrow_mut();
        bencher.iter_custom(|ticks| stage.run(ticks).tick);
    });

    // An element is a snapshot that is selected, written and sealed. Each player gets one.
    group.throughput(Throughput::Elements(PLAYERS.into()));
    group.bench_function("transmit", |bencher| {
        let mut stage = stage.borrow_mut();
        bencher.iter_custom(|rounds| stage.run(rounds * TICKS_PER_SNAPSHOT).transmit);
    });
}
