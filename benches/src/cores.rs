//! Two threads with a core each.

use std::panic::resume_unwind;
use std::thread;

use anyhow::{Context, Result};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

/// Runs two jobs at once, pinned to the first and the last core that the process may use.
pub fn on_two_cores<A: Send, B: Send>(
    first: impl FnOnce() -> Result<A> + Send,
    second: impl FnOnce() -> Result<B> + Send,
) -> Result<(A, B)> {
    let allowed = sched_getaffinity(None)?;
    let mut cores = (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core));
    let (low, high) = cores.next().zip(cores.next_back()).context("this needs two cores")?;
    thread::scope(|scope| {
        let first = scope.spawn(move || pin(low).and_then(|()| first()));
        let second = scope.spawn(move || pin(high).and_then(|()| second()));
        let first = first.join().unwrap_or_else(|panic| resume_unwind(panic))?;
        let second = second.join().unwrap_or_else(|panic| resume_unwind(panic))?;
        Ok((first, second))
    })
}

fn pin(core: usize) -> Result<()> {
    let mut only = CpuSet::new();
    only.set(core);
    sched_setaffinity(None, &only).with_context(|| format!("cannot pin a thread to core {core}"))
}
