//! The three parts of a real shard's work, with players that walk and acknowledge.

mod player;
mod stage;

use std::cell::{LazyCell, RefCell};

use criterion::{Criterion, SamplingMode, Throughput};

use self::stage::{Stage, TICKS_PER_SNAPSHOT};

/// An iteration. Each view is searched once in it.
const TICKS: u64 = 12;

pub fn bench(criterion: &mut Criterion) {
    // A quarter of the `world` scenario and half of `crowd`, each as dense.
    scene(criterion, "world", 512, 625, 625);
    scene(criterion, "crowd", 50, 1000, 0);
}

fn scene(criterion: &mut Criterion, name: &str, side_m: u32, players: u16, creatures: u16) {
    // Lazy, so that a run of other subjects does not wait for the players to join.
    let stage = LazyCell::new(|| RefCell::new(Stage::new(side_m, players, creatures)));
    let mut group = criterion.benchmark_group(format!("shard/{name}"));
    group.sampling_mode(SamplingMode::Flat);

    // An element is a datagram that is opened, an entity that is moved and published, or a snapshot
    // that is selected, written and sealed.
    let parts = [
        ("receive", TICKS * u64::from(players)),
        ("tick", TICKS * u64::from(players + creatures)),
        ("transmit", TICKS / TICKS_PER_SNAPSHOT * u64::from(players)),
    ];
    for (part, (name, elements)) in parts.into_iter().enumerate() {
        group.throughput(Throughput::Elements(elements)).bench_function(name, |bencher| {
            let mut stage = stage.borrow_mut();
            bencher.iter_custom(|iterations| stage.run(iterations * TICKS)[part]);
        });
    }
}
