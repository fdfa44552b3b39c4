//! What the machine has left.

use std::path::Path;

/// A figure of `/proc/self/status`, such as `VmRSS:`.
pub(crate) fn process_bytes(label: &str) -> Option<u64> {
    labelled_bytes("/proc/self/status", label)
}

/// What the process can still take, by the machine and by each control group that it is in.
pub(crate) fn free_memory_bytes() -> Option<u64> {
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let own = groups.lines().find_map(|line| line.strip_prefix("0::/")).unwrap_or_default();
    let left = Path::new(own).ancestors().filter_map(|group| {
        let read =
            |file| std::fs::read_to_string(Path::new("/sys/fs/cgroup").join(group).join(file)).ok();
        let limit: u64 = read("memory.max")?.trim().parse().ok()?;
        // Cached files count against the limit too, but give way.
        let used =
            read("memory.stat")?.lines().find_map(|it| it.strip_prefix("anon ")?.parse().ok())?;
        Some(limit.saturating_sub(used))
    });
    left.chain(labelled_bytes("/proc/meminfo", "MemAvailable:")).min()
}

pub(crate) fn free_disk_bytes(folder: &Path) -> Option<u64> {
    rustix::fs::statvfs(folder).ok().map(|it| it.f_bavail * it.f_frsize)
}

fn labelled_bytes(file: &str, label: &str) -> Option<u64> {
    let text = std::fs::read_to_string(file).ok()?;
    let kibibytes =
        text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? * 1024)
}
