//! The symptoms that no fault injects, and what only looks like a symptom.

use throng_codec::Key;
use throng_core::MapId;

use super::*;
use crate::telemetry::sample::{Place, Sample, ShardSample, ZoneSample};

const MIB: u64 = 1 << 20;

/// The diagnosis after so many seconds of a busy, healthy server, each of which `change` has seen.
fn after(seconds: u64, change: impl Fn(u64, &mut Sample, &mut ZoneSample)) -> Diagnosis {
    let mut history = History::default();
    for second in 0..seconds {
        let (mut sample, mut zone) =
            (Sample { budget_ms: 16.7, ..Sample::default() }, ZoneSample::default());
        sample.shards = Vec::from_iter((0..2).map(|shard| ShardSample {
            shard,
            ticks: 60,
            ..Default::default()
        }));
        let point = &mut sample.point;
        (point.players, point.hits, point.busy, point.rss_bytes) = (100, 20, 0.3, 200 * MIB);
        (point.free_memory_bytes, point.free_disk_bytes) = (4000 * MIB, 4000 * MIB);
        (zone.tally.casts, zone.tally.failed_casts) = (6, 2);
        change(second, &mut sample, &mut zone);
        let place = Place {
            map: "vale".into(),
            zone: "lake".into(),
            is_canary: false,
            ids: (MapId(0), Key(1)),
        };
        sample.zones.insert(place, zone);
        history.push(sample);
    }
    diagnose(&history)
}

fn alerts(seconds: u64, change: impl Fn(u64, &mut Sample, &mut ZoneSample)) -> Vec<String> {
    after(seconds, change).alerts().map(|it| it.name.clone()).collect()
}

#[test]
fn each_symptom_raises_its_alert_and_no_other() {
    assert_eq!(alerts(40, |_, _, zone| zone.tally.failed_casts = 30), ["casts_failing"]);
    assert_eq!(alerts(40, |_, _, zone| zone.tally.blocked_casts = 9), ["global_cooldown_blocks"]);
    assert_eq!(
        alerts(130, |second, it, _| it.point.hits *= u64::from(second < 60)),
        ["combat_absent"]
    );
    assert_eq!(alerts(20, |_, it, _| it.point.loss = 0.2), ["packet_loss"]);
    assert_eq!(alerts(20, |_, it, _| it.point.ledger_ms = 700.0), ["ledger_slow"]);
    assert_eq!(alerts(20, |_, it, _| it.shards[1].shedding = 2), ["overload"]);
    assert_eq!(alerts(20, |_, it, _| it.modules.push(("pets", 0, true))), ["module_failed"]);
    assert_eq!(alerts(20, |_, it, _| it.point.free_disk_bytes = 100 * MIB), ["disk_full"]);
    assert_eq!(alerts(20, |_, it, _| it.point.free_memory_bytes = 10 * MIB), ["memory_pressure"]);
    assert_eq!(
        alerts(4000, |second, it, _| it.point.rss_bytes += second * MIB / 30),
        ["slow_leak"]
    );
    let stuck = |_, it: &mut Sample, _: &mut _| {
        (it.shards[1].ticks, it.shards[0].rings_unread_s) = (0, vec![0.0, 9.0])
    };
    assert_eq!(alerts(20, stuck), ["shard_stuck"]);
}

#[test]
fn a_rush_of_logins_a_night_without_players_and_one_long_tick_raise_none() {
    let rush = |second: u64, it: &mut Sample, _: &mut _| {
        (it.point.joins, it.point.players) = (400, 400 * second);
        (it.point.explained_bytes, it.point.rss_bytes) =
            (100 * MIB * second, 200 * MIB + 60 * MIB * second);
    };
    let night = |second, it: &mut Sample, _: &mut _| {
        if second > 60 {
            (it.point.hits, it.point.players) = (0, 12);
        }
    };
    let hiccup = |second, it: &mut Sample, _: &mut _| {
        it.shards[0].tick_max_ms = if second == 15 { 190.0 } else { 2.0 }
    };
    assert!([alerts(30, rush), alerts(200, night), alerts(20, hiccup)].concat().is_empty());
}

#[test]
fn a_steady_trend_is_foretold_and_raises_an_alert_only_once_it_has_lasted() {
    let fill = |second: u64, it: &mut Sample, _: &mut _| it.point.free_disk_bytes -= second * MIB;
    let ends = |it: Diagnosis| {
        Vec::from_iter(it.forecasts.iter().map(|it| it.runs_out_in_s.map(|s| (s + 5) / 10)))
    };
    assert_eq!(ends(after(101, fill)), [None, Some(390), None]);
    assert!(alerts(101, fill).is_empty());
    assert_eq!(alerts(1000, fill), ["running_out"]);
    assert_eq!(
        ends(after(101, |second, it, _| it.point.busy += second as f64 / 1000.0)),
        [None, None, Some(60)]
    );
    assert_eq!(
        ends(after(101, |second, it, _| it.point.rss_bytes += second % 2 * 50 * MIB)),
        [None; 3]
    );
}
