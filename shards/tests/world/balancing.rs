//! Borders that follow the load.

use throng_client::{Event, Input};
use throng_codec::quantise::metres;
use throng_core::MapId;
use throng_shards::{Counter, Region};

use crate::stage::*;

fn crowd_on(shards: usize, players: u64, place: impl Fn(u64) -> [f32; 2]) -> Stage {
    let mut stage = Stage::new(
        game(&[plain("heath", 1000, 1000), plain("hall", 32, 32), plain("moor", 600, 600)]),
        shards,
    );
    (0..players).for_each(|player| _ = stage.dial(player, Some(place(player))));
    stage.run_ms(1500);
    stage.actors.iter_mut().for_each(|actor| actor.events.clear());
    stage
}

#[test]
fn a_crowd_on_one_point_is_divided_and_then_the_cuts_stay_still() {
    let mut stage = crowd_on(4, 60, |_| [100.0, 100.0]);
    assert_eq!(stage.each(Counter::Players), [60, 0, 0, 0]);
    stage.player_cost_us = 100;
    stage.run_ms(4000);
    let (players, moves) = (stage.each(Counter::Players), stage.each(Counter::BorderMoves));
    assert!(players.iter().all(|players| (12..=18).contains(players)), "{players:?}");
    stage.run_ms(5000);
    assert_eq!((stage.each(Counter::Players), stage.each(Counter::BorderMoves)), (players, moves));
}

#[test]
fn players_notice_nothing_when_borders_sweep_over_them() {
    let mut stage =
        crowd_on(8, 40, |player| [60.0 + (player % 8 * 7) as f32, 60.0 + (player / 8 * 9) as f32]);
    stage.actors.iter_mut().for_each(|actor| actor.input = Input::walking(0.7));
    stage.run_ms(1000);
    stage.player_cost_us = 200;
    let (watcher, id) = (0, stage.actors[9].id());
    let drawn =
        |stage: &Stage| stage.actors[watcher].session.entity(id).unwrap().pose().position[0];
    for _ in 0..200 {
        let before = drawn(&stage);
        stage.run_ms(40);
        assert!((0.11..0.2).contains(&(drawn(&stage) - before)), "{before} to {}", drawn(&stage));
    }
    assert!(stage.each(Counter::BorderMoves)[0] >= 4 && stage.total(Counter::Handoffs) > 100);
    for actor in &stage.actors {
        assert!(!actor.events.iter().any(|event| matches!(event, Event::Leave(_))));
        assert_eq!(actor.session.stats().corrections, 0);
    }
}

#[test]
fn one_idle_shard_among_seven_busy_ones_gets_its_share() {
    let mut stage = Stage::new(game(&[plain("heath", 1000, 1000)]), 8);
    let layout = stage.shards[0].layout(MapId::START).unwrap().clone();
    for player in 0..112 {
        let Region { min, max } = layout.region(player as u8 % 7);
        let middle = |axis: usize| metres(min[axis].max(0).midpoint(max[axis].min(1000 << 12)));
        stage.dial(player, Some([middle(0), middle(1)]));
    }
    stage.run_ms(1000);
    assert_eq!(stage.each(Counter::Players), [16, 16, 16, 16, 16, 16, 16, 0]);
    stage.player_cost_us = 100;
    stage.run_ms(3000);
    assert!(stage.each(Counter::Players).iter().all(|players| (11..=17).contains(players)));
}

#[test]
fn a_quiet_server_leaves_its_cuts_alone() {
    let mut stage = crowd_on(4, 10, |player| [100.0 + player as f32, 100.0]);
    stage.player_cost_us = 5;
    stage.run_ms(5000);
    assert_eq!(stage.total(Counter::BorderMoves), 0);
}

#[test]
fn the_host_of_a_busy_instance_gets_less_of_the_seamless_map() {
    let mut stage = crowd_on(2, 40, |player| [480.0 + player as f32, 500.0]);
    (0..16).for_each(|actor| stage.teleport(actor * 2 + 4, 1, 0, [5.0, 5.0]));
    stage.player_cost_us = 200;
    stage.run_ms(4000);
    let players = stage.each(Counter::Players);
    assert!(players[0].abs_diff(players[1]) <= 4, "{players:?}");
    stage.assert_views_are_true();
}

#[test]
fn equal_crowds_on_two_maps_and_in_an_instance_do_not_block_each_other() {
    let mut stage = crowd_on(8, 72, |_| [100.0, 100.0]);
    (24..48).for_each(|actor| stage.teleport(actor, 2, 0, [500.0, 500.0]));
    (48..72).for_each(|actor| stage.teleport(actor, 1, 0, [5.0, 5.0]));
    stage.run_ms(500);
    stage.player_cost_us = 200;
    stage.run_ms(10_000);
    let mut players = stage.each(Counter::Players);
    players.sort_unstable();
    assert!(players[6] <= 10 && players[7] <= 27, "{players:?}");
}

#[test]
fn nobody_is_sent_to_a_shard_that_has_not_heard_of_the_new_cuts() {
    let mut stage = crowd_on(3, 30, |player| [100.0 + player as f32, 100.0]);
    stage.player_cost_us = 100;
    stage.run_until(|stage| stage.each(Counter::BorderMoves)[0] == 1);
    let heard = stage.each(Counter::BorderMoves)[2];
    stage.stalled[2] = true;
    stage.run_ms(3000);
    assert_eq!((heard, stage.total(Counter::Players)), (0, 30));
    stage.stalled[2] = false;
    stage.run_ms(3000);
    assert!(stage.each(Counter::Players).iter().all(|players| (8..=12).contains(players)));
    stage.assert_views_are_true();
}
