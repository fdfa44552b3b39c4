//! The symptoms of memory and disk.

use super::Level::{Critical, Degraded};
use super::limits::*;
use super::{Check, Forecast};
use crate::telemetry::history::{History, TREND_STEP_S};
use crate::telemetry::sample::Point;

/// Memory follows the load that explains it by up to so many points.
const LAG: usize = 30;

/// A jump takes no longer than this, and is held against the server for no longer than that.
const JUMP_S: [usize; 2] = [5, 600];

fn mib(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

/// By how many MiB the process has grown between two points, beyond what its load explains.
fn unexplained(points: &[&Point], from: usize, to: usize) -> f64 {
    let explained =
        mib(points[to].explained_bytes) - mib(points[from.saturating_sub(LAG)].explained_bytes);
    mib(points[to].rss_bytes) - mib(points[from].rss_bytes) - explained
}

pub(super) fn checks(history: &History, now: &Point, forecasts: &[Forecast]) -> [Check; 4] {
    let points = Vec::from_iter(history.last_points(JUMP_S[1]));
    let fast = leak(&points, FAST_LEAK, 1);
    let (share, evidence) = Some(leak(&Vec::from_iter(&history.trend), SLOW_LEAK, TREND_STEP_S))
        .filter(|it| it.0 > fast.0)
        .unwrap_or(fast);
    let free_mib = mib(now.free_disk_bytes);
    let soonest = forecasts
        .iter()
        .filter(|it| it.is_settled)
        .filter_map(|it| Some((it.runs_out_in_s?, it)))
        .min_by_key(|it| it.0);
    let nearness = soonest.map_or(0.0, |it| RUNNING_OUT_S / it.0.max(1) as f64);
    [
        pressure(&points, now),
        Check::new(("slow_leak", Degraded), [share, 1.0], "times the least rate", || evidence),
        Check::new(
            ("disk_full", Critical),
            [LEAST_DISK_MIB / free_mib.max(1.0), 1.0],
            "times the reserve, by what is free",
            || format!("the data folder's disk has {free_mib:.0} MiB left"),
        ),
        Check::new(("running_out", Degraded), [nearness, 1.0], "an hour, by the time left", || {
            soonest.map(|it| it.1.to_string()).unwrap_or_default()
        }),
    ]
}

fn pressure(points: &[&Point], now: &Point) -> Check {
    let share = now.rss_bytes as f64 / (now.rss_bytes + now.free_memory_bytes).max(1) as f64;
    if share >= MEMORY_SHARE {
        return Check::new(
            ("memory_pressure", Critical),
            [share, MEMORY_SHARE],
            "of what it can have",
            || {
                format!(
                    "the process has {:.0} MiB, and can take only {:.0} more",
                    mib(now.rss_bytes),
                    mib(now.free_memory_bytes)
                )
            },
        );
    }
    let last = points.len() - 1;
    let held = |from: usize| {
        unexplained(points, from, last.min(from + JUMP_S[0])).min(unexplained(points, from, last))
    };
    let jump = (0..last).map(held).fold(0.0, f64::max);
    Check::new(("memory_pressure", Degraded), [jump, JUMP_MIB], "MiB in one jump", || {
        format!(
            "the process has grown by {jump:.0} MiB within {} s, which no load explains; it has {:.0}",
            JUMP_S[0],
            mib(now.rss_bytes)
        )
    })
}

/// The least growth in the last four stretches of `step` points, as a multiple of `least_mib`.
fn leak(
    points: &[&Point],
    (step, least_mib): (usize, f64),
    seconds_a_point: usize,
) -> (f64, String) {
    let Some(first) = points.len().checked_sub(4 * step + 1) else { return (0.0, String::new()) };
    let (last, ends) = (points.len() - 1, (1..=4).map(|it| first + it * step));
    let growth = ends.map(|to| mib(points[to].rss_bytes) - mib(points[to - step].rss_bytes));
    let least = growth.fold(unexplained(points, first, last) / 4.0, f64::min).max(0.0);
    let (from, to) = (mib(points[first].rss_bytes), mib(points[last].rss_bytes));
    let seconds = 4 * step * seconds_a_point;
    (
        least / least_mib,
        format!(
            "the process has grown steadily from {from:.0} to {to:.0} MiB in {seconds} s, which no load explains"
        ),
    )
}
