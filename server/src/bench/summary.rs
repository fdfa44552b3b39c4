//! Turns a run into its report. `docs/performance.md` defines each key.

use std::time::Duration;

use serde_json::{Value, json};
use throng_shards::Counter;

use super::floor::{Flow, Traffic};
use super::measure::Run;
use super::scenario::Workload;
use super::stretch::tick_p99_ms;
use crate::admin::stats::Stats;
use crate::report::{ms, rounded};

/// An id, a position, a velocity, a facing and a state, as four-byte fields.
const NAIVE_UPDATE_BYTES: f64 = 36.0;

const MAX_FLOOR_TIME: Duration = Duration::from_secs(10);

impl Run {
    fn grown(&self, until: &Stats, counter: Counter) -> u64 {
        until.total(counter) - self.before.total(counter)
    }

    fn per_s(&self, count: u64) -> f64 {
        count as f64 / self.elapsed.as_secs_f64()
    }
}

pub(super) fn traffic(run: &Run, workload: &Workload) -> Traffic {
    let flow = |datagrams, bytes| {
        let [datagrams, bytes] = [datagrams, bytes].map(|counter| run.grown(&run.after, counter));
        Flow {
            datagrams_per_s: run.per_s(datagrams),
            bytes_each: share(bytes, datagrams).round() as usize,
        }
    };
    Traffic {
        players: workload.players,
        witnesses: run.witnesses,
        shards: workload.shards,
        inbound: flow(Counter::DatagramsIn, Counter::BytesIn),
        outbound: flow(Counter::DatagramsOut, Counter::BytesOut),
        duration: run.elapsed.min(MAX_FLOOR_TIME),
    }
}

pub(super) fn report(run: &Run, workload: &Workload, floor_us_per_s: f64) -> Value {
    let (tally, players) = (&run.tally, workload.players as f64);
    let grown = |counter| run.grown(&run.after, counter);
    let server_us_per_s = run.per_s(run.after.cpu_us - run.before.cpu_us);
    let update_bytes = share(tally.witnessed_update_bytes, tally.witnessed_updates);
    let snapshots_arrived = share(tally.snapshots, grown(Counter::Snapshots)).min(1.0);
    let updates_fitted = 1.0 - share(grown(Counter::UpdatesDeferred), grown(Counter::UpdatesDue));
    let memory = run.drained.peak_rss_bytes.zip(run.empty.rss_bytes);
    let added_bytes = memory.map(|(peak, empty)| peak.saturating_sub(empty));

    let mut report = json!({ "players": workload.players,
        "seconds": rounded(run.elapsed.as_secs_f64(), 2),
        "shards": workload.shards,
        "io": run.after.io,
        "simd": run.after.simd,
        "inputs_sent": tally.inputs,
        "inputs_applied": run.grown(&run.drained, Counter::InputsApplied),
        "inputs_per_s": run.per_s(run.grown(&run.drained, Counter::InputDatagrams)).round() as u64,
        "snapshots_per_s": run.per_s(tally.snapshots).round() as u64,
        "mean_in_view": rounded(share(tally.witnessed_in_view, tally.witnessed_snapshots), 1),
        "updates_per_snapshot": rounded(share(tally.witnessed_updates, tally.witnessed_snapshots), 1),
        "due_updates_delivered": rounded(updates_fitted * snapshots_arrived, 4),
        "bytes_out_per_player_s": (run.per_s(tally.bytes_in) / players).round() as u64,
        "tick_p99_ms": tick_p99_ms(&run.before, &run.after),
        "input_p99_ms": ms(tally.input_delays_us.value_at_quantile(0.99)),
        "reply_p99_ms": ms(tally.reply_times_us.value_at_quantile(0.99)),
        "server_cpu_us_per_player_s": rounded(server_us_per_s / players, 1),
        "floor_us_per_player_s": rounded(floor_us_per_s / players, 1),
        "floor_ratio": rounded(server_us_per_s / floor_us_per_s, 2),
        "snapshot_saving": rounded(1.0 - update_bytes / NAIVE_UPDATE_BYTES, 3),
        "rss_mb": run.drained.peak_rss_bytes.map(|bytes| rounded(bytes as f64 / 1e6, 1)),
        "rss_kb_per_player": added_bytes.map(|bytes| rounded(bytes as f64 / 1e3 / players, 1)),
        "handoffs": grown(Counter::Handoffs),
        "shed_ticks": grown(Counter::ShedTicks),
        "corrections": tally.corrections,
        "witness_checks": run.samples.checks + run.views.checks,
        "witness_checks_moving": run.samples.checks,
        "witness_errors": run.samples.errors + run.views.errors + tally.bad_messages, });
    if workload.scenario.has_accounts() {
        crate::bots::report_play(tally, &["loots"], &mut report);
    }
    if let Some(junk_per_s) = run.junk_per_s {
        report["junk_per_s"] = junk_per_s.into();
        report["datagrams_in_per_s"] =
            (run.per_s(grown(Counter::DatagramsIn)).round() as u64).into();
    }
    report
}

fn share(part: u64, whole: u64) -> f64 {
    part as f64 / whole.max(1) as f64
}
