//! A fixed set of seeds, and what the simulator promises of any run.

use throng_client::bots::Wish;
use throng_sim::{
    Activity, ClusterFault, Fault, Report, Scenario, run, run_cluster, run_crowd, run_scenario,
    verify,
};

const SEEDS: std::ops::Range<u64> = 169..233;

/// A boss dies in about one seed of fifty, and in none of those.
const BOSS_SEED: u64 = 272;

/// A checker that never met these would pass without having judged anything.
const COVERAGE: &[&str] = &[
    "actions_missed",
    "blows_landed",
    "border_moves",
    "creatures_loaded",
    "instances_ended",
    "journeys",
    "journeys_refused",
    "leaves_checked",
    "logins_shed",
    "places_told",
    "regions_rebuilt",
    "ring_overflows",
    "skipped_ticks",
    "actions_applied",
    "connection_ids_reused",
    "datagrams_opened",
    "ended_by_deafness",
    "ended_by_leaving",
    "ended_by_outage",
    "ended_by_replacement",
    "forwarded",
    "key_rotations",
    "messages_delivered",
    "predictions_checked",
    "predictions_checked_after_faults",
    "shed_ticks",
    "socket_overflows",
    "updates_checked",
    "updates_deferred",
    "gifts",
    "requests_refused",
    "corpses_looted",
    "gathering",
    "auction_ended",
    "returned_mails_audited",
    "buy_back_ended",
    "commits_looked_up",
    "resumes",
    "stays_continued",
    "stays_after_crashes",
    "spells_landed",
    "spells_across_borders",
    "hits_checked",
    "pulses_checked",
    "heals_checked",
    "creatures_died",
    "players_died",
    "respawns",
    "kills_rewarded",
    "rewards_checked",
    "levels_gained",
    "chests_opened",
    "chests_contested",
    "pets_summoned",
    "hires",
    "dismissals",
    "lapses",
    "arrivals",
    "fights",
    "gatherings",
    "lines",
    "duels_won",
    "matches_won",
    "dungeon_bindings",
    "dungeon_lockouts",
    "predictions_checked_in_pushes",
];

#[test]
fn the_fixed_seeds_pass_and_meet_every_fault_and_activity() {
    let reports: Vec<_> = SEEDS
        .chain([BOSS_SEED])
        .map(|seed| run(seed).unwrap_or_else(|failure| panic!("{failure}")))
        .collect();
    assert!(reports.iter().any(|report| report.faults == 0));
    assert!(reports.iter().any(|report| report.shards == 1));

    let total: Report = reports.into_iter().sum();
    assert_eq!((total.runs, total.shards), (SEEDS.end - SEEDS.start + 1, 64));
    assert!(total.handoffs > 1000);
    for fault in Fault::ALL {
        assert!(total.fault_counts.get(fault.name()) > 0, "{fault:?} never struck");
    }
    for activity in Activity::ALL {
        assert!(total.activity_counts.get(activity.name()) > 0, "{activity:?} never took place");
    }
    // A repair takes place in about one seed of fifty.
    for name in COVERAGE.iter().chain(Wish::KINDS.iter().filter(|it| **it != "repairs")) {
        assert!(total.coverage.get(name) > 0, "there were no {name}");
    }
}

#[test]
fn one_seed_gives_one_trace_and_another_seed_another() {
    let hashes = [3, 4, 7].map(|seed| verify(seed).unwrap().trace_hash);
    assert!(hashes[0] != hashes[1] && hashes[1] != hashes[2]);
}

#[test]
fn a_crowd_that_walks_to_one_spot_is_spread_over_all_shards() {
    let crowd = run_crowd(1, 96).unwrap_or_else(|failure| panic!("{failure}"));
    assert!(crowd.radius_m < 2.0 && crowd.players.iter().all(|players| (6..=18).contains(players)));
}

#[test]
fn a_panic_becomes_a_failure_that_names_its_command() {
    let mut scenario = Scenario::new(9);
    scenario.settings.shards = 65;
    let failure = run_scenario(scenario).unwrap_err();
    assert_eq!(failure.checker, "panic");
    assert!(failure.to_string().ends_with("throng sim --seed 9"), "{failure}");
}

#[test]
fn a_connection_that_ends_for_no_known_cause_is_a_failure() {
    let mut scenario = Scenario::new(1);
    (scenario.faults, scenario.players) = (Vec::new(), 30);
    (scenario.settings.max_players, scenario.settings.max_queued) = (1, 0);
    let failure = run_scenario(scenario).unwrap_err();
    assert_eq!(failure.checker, "connections", "{failure}");
}

#[test]
fn a_cluster_survives_each_of_its_faults() {
    let reports =
        Vec::from_iter((0..24).map(|seed| run_cluster(seed).unwrap_or_else(|it| panic!("{it}"))));
    assert_eq!(reports[0], run_cluster(0).unwrap());
    let total: Report = reports.into_iter().sum();
    for fault in ClusterFault::ALL {
        assert!(total.fault_counts.get(fault.name()) > 0, "{fault:?} never struck");
    }
    let coverage = "confirmed cut_off drains_ended match_rewards moves_after_expulsions moves_without_loss takeovers transfers";
    for name in coverage.split(' ') {
        assert!(total.coverage.get(name) > 0, "there were no {name}");
    }
}
