//! The symptoms of shards, modules, connections and the database.

use super::Check;
use super::Level::{Critical, Degraded};
use super::limits::*;
use crate::telemetry::history::History;
use crate::telemetry::sample::{Point, Sample, ShardSample};

pub(super) fn checks(history: &History, latest: &Sample) -> Vec<Check> {
    let window = Point::over(history.last_points(WINDOW_S));
    let mut checks = ticks(history, latest, &window);
    checks.extend([partition(history, latest), crashes(history, &window), storm(&window)]);
    checks.extend(modules(history, latest, &window));
    checks.extend(database(history, latest));
    let loss = history.last_points(WINDOW_S).map(|it| it.loss).fold(1.0, f64::min);
    checks.push(Check::new(
        ("packet_loss", Degraded),
        [if window.players < 10 { 0.0 } else { loss }, LOSS],
        "of datagrams",
        || {
            format!(
                "connections have lost {:.0}% of their datagrams or more for {WINDOW_S} s",
                100.0 * loss
            )
        },
    ));
    checks
}

/// The shards of which something has held in each of the last seconds.
fn lastingly(history: &History, shards: usize, holds: impl Fn(&ShardSample) -> bool) -> Vec<usize> {
    let seconds = |shard: usize| {
        history.last_samples(LASTING_S).filter(|it| holds(&it.shards[shard])).count()
    };
    (0..shards).filter(|&shard| seconds(shard) == LASTING_S).collect()
}

fn ticks(history: &History, latest: &Sample, window: &Point) -> Vec<Check> {
    let stuck = lastingly(history, latest.shards.len(), |it| it.ticks == 0);
    let shedding = lastingly(history, latest.shards.len(), |it| it.shedding > 0);
    let overload = || {
        let worst = shedding
            .iter()
            .map(|&it| &latest.shards[it])
            .max_by(|a, b| a.tick_ms.total_cmp(&b.tick_ms));
        let worst = worst.expect("one sheds");
        let (system, system_ms) = worst
            .systems_ms
            .iter()
            .max_by(|a, b| a.1.total_cmp(b.1))
            .map_or(("", 0.0), |it| (it.0, *it.1));
        format!(
            "shards {shedding:?} cannot keep time and shed load; a tick of shard {} takes {:.1} ms of {:.1}, of which {system_ms:.1} are in {system}",
            worst.shard, worst.tick_ms, latest.budget_ms
        )
    };
    // The ticks of a shard that is overloaded are all long, which is another matter.
    let is_spiky = |it: &ShardSample| it.tick_max_ms >= SPIKE_MS && it.tick_ms < latest.budget_ms;
    let spiky =
        history.last_samples(WINDOW_S).filter_map(|it| it.shards.iter().find(|it| is_spiky(it)));
    let spiky = Vec::from_iter(spiky.map(|it| it.shard));
    vec![
        Check::new(("shard_stuck", Critical), [stuck.len() as f64, 1.0], "shards", || {
            format!("shards {stuck:?} have finished no tick for {LASTING_S} s")
        }),
        Check::new(("overload", Degraded), [shedding.len() as f64, 1.0], "shards", overload),
        Check::new(
            ("cascading_overload", Critical),
            [shedding.len() as f64, 2.0],
            "shards",
            overload,
        ),
        Check::new(
            ("latency_spike", Degraded),
            [spiky.len() as f64, SPIKY_SECONDS],
            "seconds in ten",
            || {
                format!(
                    "{} of the last {WINDOW_S} seconds had a tick of {SPIKE_MS} ms or more, last on shard {}; the longest took at least {:.0} ms",
                    spiky.len(),
                    spiky[spiky.len() - 1],
                    window.tick_max_ms
                )
            },
        ),
    ]
}

/// A shard that has stopped reads no ring either, so the reader must be ticking.
fn partition(history: &History, latest: &Sample) -> Check {
    let ticking = lastingly(history, latest.shards.len(), |it| it.ticks > 0);
    let rings = latest.shards.iter().flat_map(|from| {
        from.rings_unread_s.iter().enumerate().map(|(to, &s)| (s, from.shard, to))
    });
    let (unread_s, from, to) = rings
        .filter(|it| ticking.contains(&it.2))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .unwrap_or_default();
    Check::new(("shard_partition", Critical), [unread_s, LASTING_S as f64], "seconds", || {
        format!("shard {to} ticks, but has read nothing from shard {from} for {unread_s:.0} s")
    })
}

fn crashes(history: &History, window: &Point) -> Check {
    Check::new(
        ("instance_crash", Degraded),
        [window.panics as f64, 1.0],
        "panics in ten seconds",
        || {
            format!(
                "the game has panicked {} times in {WINDOW_S} s{}; the log says where and why",
                window.panics,
                worst_place(history)
            )
        },
    )
}

fn worst_place(history: &History) -> String {
    let zones = history.zones(WINDOW_S).into_iter().filter(|it| it.1.tally.errors > 0);
    zones
        .max_by_key(|it| it.1.tally.errors)
        .map_or(String::new(), |it| format!(", most in {}", it.0))
}

/// A rush of logins has no leaves, and the end of a day no joins.
fn storm(window: &Point) -> Check {
    let (cycles, threshold) =
        (window.joins.min(window.leaves), STORM_LEAST.max(STORM_SHARE * window.players as f64));
    Check::new(
        ("reconnect_storm", Degraded),
        [cycles as f64, threshold],
        "reconnections in ten seconds",
        || {
            format!(
                "{} connections have ended and {} begun in {WINDOW_S} s, among {} players",
                window.leaves, window.joins, window.players
            )
        },
    )
}

fn modules(history: &History, latest: &Sample, window: &Point) -> [Check; 2] {
    let failed = Vec::from_iter(latest.modules.iter().filter(|it| it.2).map(|it| it.0));
    let errors = window.errors.saturating_sub(window.panics);
    [
        Check::new(
            ("failing_events", Degraded),
            [errors as f64, ERRORS],
            "errors in ten seconds",
            || {
                let logged = |module: usize| {
                    history.last_samples(WINDOW_S).map(|it| it.modules[module].1).sum::<u64>()
                };
                let worst = (0..latest.modules.len())
                    .filter(|&it| logged(it) > 0)
                    .max_by_key(|&it| logged(it));
                let culprit = worst.map_or(String::new(), |it| {
                    format!("; the module {} has logged most", latest.modules[it].0)
                });
                format!(
                    "handlers have failed {errors} times in {WINDOW_S} s{}{culprit}",
                    worst_place(history)
                )
            },
        ),
        Check::new(("module_failed", Degraded), [failed.len() as f64, 1.0], "modules", || {
            format!("{} has been switched off for its faults", failed.join(" and "))
        }),
    ]
}

fn database(history: &History, latest: &Sample) -> [Check; 2] {
    let mut longest_ms = Vec::from_iter(history.last_points(WINDOW_S).map(|it| it.ledger_ms));
    longest_ms.sort_by(f64::total_cmp);
    let usual_ms = longest_ms[(longest_ms.len() - 1) / 2];
    [
        Check::new(
            ("database_stall", Critical),
            [latest.database_trouble.is_some().into(), 1.0],
            "stalls",
            || {
                format!(
                    "{}; logins, transfers and saves wait",
                    latest.database_trouble.as_deref().unwrap_or("")
                )
            },
        ),
        Check::new(("ledger_slow", Degraded), [usual_ms, LEDGER_MS], "ms", || {
            format!(
                "in most of the last {WINDOW_S} seconds a commit has taken {usual_ms:.0} ms or more"
            )
        }),
    ]
}
