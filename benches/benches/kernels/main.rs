//! Throng's inner loops, one subject to a file. `cargo bench -- movement` runs one of them.

mod codec;
mod movement;
mod range_queries;
mod rings;
mod scalar_grid;
mod sealing;
mod shard;

use std::time::Duration;

use criterion::Criterion;
use throng_content::Map;
use throng_core::{Game, Tuning};

/// As in the server, whose heap is in huge pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SEED: u64 = 1;

fn main() {
    // Short, so that all of them together take about a minute.
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_millis(1200))
        .sample_size(30)
        .nresamples(10_000)
        .configure_from_args();
    codec::bench(&mut criterion);
    sealing::bench(&mut criterion);
    movement::bench(&mut criterion);
    range_queries::bench(&mut criterion);
    shard::bench(&mut criterion);
    rings::bench(&mut criterion);
    criterion.final_summary();
}

/// A game on a generated square map, with creatures scattered all over it.
fn game(side_m: u32, creatures: u32) -> Game {
    let map = Map::generate(side_m, SEED).expect("the size is one that maps can have");
    let mut tuning = Tuning::default();
    tuning.creatures = Some(creatures);
    Game::new(&[map], tuning).expect("the default tuning suits a generated map")
}
