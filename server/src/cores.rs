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

/// An isolated core is missing from every process's own, and can be taken all the same.
pub(crate) fn may_use(core: usize, available: &[usize]) -> bool {
    let isolated = std::fs::read_to_string("/sys/devices/system/cpu/isolated").unwrap_or_default();
    available.contains(&core) || parse_list(&isolated).contains(&core)
}

/// One as the kernel writes it, such as `0,2-5`.
pub(crate) fn parse_list(text: &str) -> Vec<usize> {
    let ranges = text.trim().split(',').filter_map(|part| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        Some(first.parse::<usize>().ok()?..=last.parse().ok()?)
    });
    ranges.flatten().collect()
}
