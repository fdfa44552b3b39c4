//! The cores that this process may use.

use std::io;

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

pub(crate) fn available() -> io::Result<Vec<usize>> {
    let set = sched_getaffinity(None)?;
    Ok((0..CpuSet::MAX_CPU).filter(|&core| set.is_set(core)).collect())
}

/// Keeps the calling thread, and the threads and processes that it starts afterwards, on `cores`.
pub(crate) fn confine_to(cores: &[usize]) -> io::Result<()> {
    let mut set = CpuSet::new();
    cores.iter().for_each(|&core| set.set(core));
    Ok(sched_setaffinity(None, &set)?)
}

/// Keeps the calling thread, and those that it starts afterwards, off `taken` if any core is left.
/// They can still pin themselves anywhere.
pub(crate) fn keep_off(taken: &[usize]) -> io::Result<()> {
    let spare: Vec<_> = available()?.into_iter().filter(|core| !taken.contains(core)).collect();
    if spare.is_empty() { Ok(()) } else { confine_to(&spare) }
}
