//! Warps, teleports and instances.

use throng_client::{Event, Input};
use throng_codec::Channel;
use throng_content::{Area, Warp};
use throng_core::{Game, Instance};
use throng_shards::Counter;

use crate::stage::*;

/// A door at x = 200 on the field leads into the inn, and one at x = 20 into a private crypt. The
/// inn's way out is right where its way in ends.
fn village() -> Game {
    let mut private = Warp::new(Area::new(20, 0, 1, 64), "crypt", Some([5, 5]));
    private.private = true;
    let warps = [
        Warp::new(Area::new(200, 0, 1, 64), "inn", Some([10, 8])),
        Warp::new(Area::new(100, 0, 1, 64), "nowhere", None),
        private,
    ];
    let field =
        warps.into_iter().fold(plain("field", 256, 64), |map, warp| map.with_warp(warp).unwrap());
    let exit = Warp::new(Area::new(10, 0, 1, 16), "field", Some([60, 32]));
    game(&[field, plain("inn", 40, 16).with_warp(exit).unwrap(), plain("crypt", 16, 16)])
}

fn walk_until_arrived(stage: &mut Stage, actor: usize, heading: f32) {
    stage.actors[actor].events.clear();
    stage.actors[actor].input = Input::walking(heading);
    stage.run_until(|stage| stage.actors[actor].events.contains(&Event::Arrived));
    stage.actors[actor].input = Input::default();
    stage.run_ms(1000);
}

#[test]
fn warps_lead_to_another_map_and_back_on_one_connection() {
    let mut stage = Stage::new(village(), 4);
    let [first, second, watcher] = [198.0, 197.0, 190.0].map(|east_m| stage.join_at(east_m));
    let ids = [first, second].map(|actor| stage.actors[actor].id());
    stage.loss = 0.1;
    for actor in [first, second] {
        walk_until_arrived(&mut stage, actor, EAST);
        assert_eq!(stage.actors[actor].place(), ("inn", 0));
    }
    stage.assert_views_are_true();
    assert_eq!(
        stage.actors[first].session.entities().map(|it| it.id()).collect::<Vec<_>>(),
        [ids[1]]
    );
    assert_eq!(stage.actors[watcher].session.entities().count(), 0);

    // Who arrives on a warp must step off it to use it.
    stage.actors[first].input = Input::walking(EAST);
    stage.run_ms(1000);
    walk_until_arrived(&mut stage, first, WEST);
    assert_eq!((stage.actors[first].place(), stage.actors[first].id()), (("field", 0), ids[0]));
    assert!((58.0..61.0).contains(&stage.actors[first].east_m()));
    assert_eq!([Counter::Joins, Counter::Journeys].map(|it| stage.total(it)), [3, 3]);
    stage.assert_views_are_true();
}

#[test]
fn a_warp_to_a_missing_map_does_nothing() {
    let mut stage = Stage::new(village(), 1);
    let actor = stage.join_at(98.0);
    stage.actors[actor].input = Input::walking(EAST);
    stage.run_ms(2000);
    assert!(stage.actors[actor].east_m() > 105.0);
    assert_eq!(stage.region(0).level().dead_ends(), ["nowhere"]);
}

#[test]
fn private_instances_are_apart_spread_over_the_shards_and_closed_when_left() {
    let mut stage =
        Stage::with(village(), |settings| (settings.shards, settings.instance_idle_s) = (4, 2));
    for player in 0..8 {
        let actor = stage.join_at(18.0);
        walk_until_arrived(&mut stage, actor, EAST);
        let actor = &stage.actors[actor];
        assert_eq!(actor.place(), ("crypt", Instance::PRIVATE | player));
        assert_eq!(actor.session.entities().count(), 0);
    }
    assert_eq!(stage.each(Counter::Instances), [2; 4]);
    (0..8).for_each(|actor| stage.teleport(actor, 0, 0, [50.0, 32.0]));
    stage.run_ms(1500);
    assert_eq!(stage.total(Counter::Instances), 8);
    stage.run_ms(2000);
    assert_eq!([Counter::Instances, Counter::Entities].map(|it| stage.total(it)), [0, 8]);
    stage.assert_views_are_true();
}

#[test]
fn a_player_who_joins_again_finds_the_same_private_instance() {
    let mut stage = Stage::new(village(), 2);
    for _ in 0..2 {
        let actor = stage.dial(7, Some([18.0, 32.0]));
        walk_until_arrived(&mut stage, actor, EAST);
        assert_eq!(
            (stage.actors[actor].place(), stage.total(Counter::Instances)),
            (("crypt", Instance::PRIVATE | 7), 1)
        );
    }
}

#[test]
fn near_the_limit_empty_instances_close_early_and_shared_ones_always_open() {
    let mut stage =
        Stage::with(village(), |settings| (settings.shards, settings.max_instances) = (2, 3));
    let actor = stage.join_at(50.0);
    for (map, copy) in [(2, 1), (2, 2), (2, 3), (1, 0)] {
        stage.teleport(actor, map, copy, [5.0, 5.0]);
        stage.run_ms(300);
    }
    assert_eq!((stage.actors[actor].place(), stage.total(Counter::Instances)), (("inn", 0), 4));
    stage.run_ms(12_000);
    assert!(stage.total(Counter::Instances) < 4);
}

#[test]
fn an_instance_opens_on_the_least_busy_shard() {
    // Two shards, of which only the western one has players.
    let mut stage = Stage::new(village(), 2);
    let actors = [30.0; 4].map(|east_m| stage.join_at(east_m));
    stage.player_cost_us = 50;
    stage.run_ms(600);
    stage.teleport(actors[0], 2, 1, [5.0, 5.0]);
    stage.run_ms(300);
    assert_eq!(stage.each(Counter::Instances), [0, 1]);
}

#[test]
fn travellers_meet_in_one_instance_even_while_it_closes() {
    for wait_ms in (0..1100).step_by(20) {
        let mut stage =
            Stage::with(village(), |settings| (settings.shards, settings.instance_idle_s) = (3, 0));
        let actors =
            [30.0, 130.0, 230.0].map(|east_m| stage.dial(east_m as u64, Some([east_m, 32.0])));
        stage.run_ms(300);
        stage.teleport(actors[0], 2, 7, [5.0, 5.0]);
        stage.run_ms(300);
        stage.teleport(actors[0], 0, 0, [50.0, 5.0]);
        stage.run_ms(wait_ms);
        for actor in [actors[1], actors[2]] {
            stage.teleport(actor, 2, 7, [5.0, 5.0]);
            stage.run_ms(36);
        }
        stage.run_ms(600);
        assert_eq!(stage.total(Counter::Instances), 1);
        assert_eq!(stage.actors[actors[1]].session.entities().count(), 1);
    }
}

#[test]
fn beyond_the_limit_no_instance_opens_and_the_traveller_stays() {
    let mut stage =
        Stage::with(village(), |settings| (settings.shards, settings.max_instances) = (2, 1));
    for copy in [1, 2, 1] {
        let actor = stage.join_at(50.0);
        stage.teleport(actor, 2, copy, [5.0, 5.0]);
    }
    stage.run_ms(500);
    let places: Vec<_> = stage.actors.iter().map(Actor::place).collect();
    assert_eq!(places, [("crypt", 1), ("field", 0), ("crypt", 1)]);
    assert_eq!(stage.total(Counter::JourneysRefused), 1);
}

#[test]
fn a_teleport_at_each_step_of_a_hand_off_keeps_messages_in_order() {
    at_each_step_of_a_hand_off(village, |stage, actor| {
        stage.teleport(actor, 1, 0, [20.0, 8.0]);
        for number in 0..40 {
            stage.actors[actor].session.ping(Channel::Ordered, &[number]).unwrap();
            stage.step();
        }
        stage.stand_still();
        stage.run_ms(1200);
        let pongs =
            stage.actors[actor].events.iter().filter(|event| matches!(event, Event::Pong(..)));
        assert!(
            pongs.cloned().eq((0..40).map(|number| Event::Pong(Channel::Ordered, vec![number])))
        );
        assert_eq!((stage.actors[actor].place(), stage.total(Counter::Ghosts)), (("inn", 0), 0));
        stage.assert_views_are_true();
    });
}

#[test]
fn a_player_who_leaves_or_joins_again_at_each_step_of_a_journey_leaves_nothing_behind() {
    for (steps, rejoins) in (0..40).flat_map(|steps| [(steps, false), (steps, true)]) {
        let mut stage =
            Stage::with(village(), |settings| (settings.shards, settings.instance_idle_s) = (2, 0));
        let actor = stage.join_at(230.0);
        stage.teleport(actor, 2, 1, [5.0, 5.0]);
        (0..steps).for_each(|_| stage.step());
        if rejoins {
            stage.dial(0, None);
        } else {
            stage.actors[actor].session.close();
        }
        stage.run_ms(1500);
        let left =
            [Counter::Players, Counter::Entities, Counter::Instances].map(|it| stage.total(it));
        assert_eq!(left, [rejoins.into(), rejoins.into(), 0]);
        let open = stage.shards[0].gauges().find(|gauge| gauge.name == "instances").unwrap();
        assert_eq!(open.used, 0, "a ticket was not returned");
    }
}
