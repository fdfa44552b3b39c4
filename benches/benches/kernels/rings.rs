//! A batch's round through a lane between shards: filled, posted, taken, read and given back.

use std::hint::black_box;
use std::thread::available_parallelism;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use criterion::{Criterion, Throughput};
use throng_benches::on_two_cores;
use throng_shards::internals::{Batch, Inlet, Outlet, wire};

/// One cache line, so that the time is the lane's and not the cargo's.
const WORDS: usize = 8;

/// How long one thread waits for the other.
const PATIENCE: Duration = Duration::from_secs(10);

struct Words(Vec<u64>);

impl Batch for Words {
    fn new() -> Self {
        Self(Vec::with_capacity(WORDS))
    }
}

pub fn bench(criterion: &mut Criterion) {
    let mut ends = wire::<Words>(2, throng_shards::Settings::default().ring_batches);
    let (mut outlet, mut inlet) = (ends[0].remove(1).outlet, ends[1].remove(0).inlet);

    let mut group = criterion.benchmark_group("rings");
    group.throughput(Throughput::Elements(1));
    group.bench_function("one_thread", |bencher| {
        bencher.iter(|| assert!(post(&mut outlet) && take(&mut inlet)));
    });
    if available_parallelism().is_ok_and(|cores| cores.get() >= 2) {
        group.bench_function("two_threads", |bencher| {
            bencher.iter_custom(|batches| {
                let sender = || repeat(batches, || post(&mut outlet));
                let receiver = || repeat(batches, || take(&mut inlet));
                let (sending, receiving) = on_two_cores(sender, receiver).expect("both finish");
                // The longer time includes the wait for the other thread to start.
                sending.min(receiving)
            });
        });
    }
}

/// Says whether the ring had room.
fn post(outlet: &mut Outlet<Words>) -> bool {
    let Some(batch) = outlet.batch() else { return false };
    batch.0.extend(black_box([1; WORDS]));
    outlet.post(0);
    true
}

/// Says whether there was a batch.
fn take(inlet: &mut Inlet<Words>) -> bool {
    let Some((_, mut batch)) = inlet.take(1) else { return false };
    black_box(batch.0.drain(..).sum::<u64>());
    inlet.give_back(batch);
    true
}

/// The time until `attempt` has succeeded `count` times.
fn repeat(count: u64, mut attempt: impl FnMut() -> bool) -> Result<Duration> {
    // Reading the clock takes as long as a batch does, so it is done only in a long wait.
    const ATTEMPTS_PER_LOOK: usize = 1 << 16;
    let start = Instant::now();
    for _ in 0..count {
        let mut waiting_since = None;
        while !(0..ATTEMPTS_PER_LOOK).any(|_| attempt()) {
            let waited = waiting_since.get_or_insert_with(Instant::now).elapsed();
            ensure!(waited < PATIENCE, "the other thread has stopped");
        }
    }
    Ok(start.elapsed())
}
