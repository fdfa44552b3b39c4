//! Inputs, prediction and the clock.

use throng_client::Input;
use throng_codec::Mode;
use throng_core::{Instance, Kind};
use throng_shards::Counter;

use crate::stage::*;

#[test]
fn prediction_is_exact_among_obstacles_hills_and_borders() {
    let mut stage = Stage::new(wilds(128, 0), 4);
    stage.delay_us = 20_000..=45_000;
    stage.populate(20);
    stage.run_ms(20_000);
    assert!(stage.total(Counter::Handoffs) > 15);
    assert!(stage.actors.iter().all(|actor| actor.session.stats().corrections == 0));
    stage.stand_still();
    stage.run_ms(2000);
    stage.assert_views_are_true();
    let sent: u64 = stage.actors.iter().map(|actor| actor.session.stats().inputs).sum();
    assert!(
        sent - stage.total(Counter::InputsApplied) <= 20 * 4
            && stage.total(Counter::InputsDropped) == 0
    );
}

#[test]
fn any_frame_rate_walks_at_the_same_speed_on_the_servers_clock() {
    let mut stage = Stage::new(field(), 1);
    for frame_us in [4000, 16_000, 36_000, 200_000] {
        let actor = stage.join_at(10.0);
        stage.actors[actor].frame_us = frame_us;
    }
    stage.actors.iter_mut().for_each(|actor| actor.input = Input::walking(EAST));
    stage.run_ms(20_000);
    let tick = stage.region(0).tick as f64;
    for actor in &stage.actors {
        let frame_ticks = actor.frame_us as f64 * 60e-6;
        assert!(
            (f64::from(actor.east_m()) - 110.0).abs() < 0.3 + frame_ticks / 6.0,
            "{}",
            actor.east_m()
        );
        assert!((actor.session.server_tick().unwrap() - tick).abs() < 1.5 + frame_ticks);
        assert_eq!(actor.session.stats().corrections, 0);
    }
}

#[test]
fn a_press_shorter_than_a_tick_jumps_and_others_see_it() {
    let mut stage = Stage::new(field(), 2);
    let (jumper, watcher) = (stage.join_at(120.0), stage.join_at(135.0));
    let id = stage.actors[jumper].id();
    stage.actors[jumper].frame_us = 4000;
    stage.run_ms(20);
    stage.actors[jumper].input.buttons = Input::JUMP;
    stage.step();
    stage.actors[jumper].input.buttons = 0;
    let pose = |stage: &Stage| stage.actors[watcher].session.entity(id).unwrap().pose();
    stage.run_until(|stage| pose(stage).mode == Mode::AIRBORNE && pose(stage).position[2] > 1.2);
    stage.run_until(|stage| pose(stage).mode == Mode::GROUNDED && pose(stage).position[2] == 0.0);
}

#[test]
fn a_server_that_stalls_half_a_second_loses_no_input_and_no_tick() {
    let mut stage = Stage::new(field(), 1);
    let actor = stage.join_at(10.0);
    stage.actors[actor].input = Input::walking(EAST);
    for stalled in [false, true, false, false, false] {
        stage.stalled[0] = stalled;
        stage.run_ms(500);
    }
    assert_eq!(
        [Counter::InputsDropped, Counter::ShedTicks].map(|counter| stage.total(counter)),
        [0, 0]
    );
    assert_eq!(stage.actors[actor].session.stats().corrections, 0);

    stage.stalled[0] = true;
    stage.run_ms(2000);
    stage.stalled[0] = false;
    stage.stand_still();
    stage.run_ms(2000);
    assert!((118..=121).contains(&stage.total(Counter::ShedTicks)));
    stage.assert_views_are_true();
}

#[test]
fn extreme_numbers_in_tokens_inputs_and_journeys_put_nobody_off_the_map() {
    let mut stage = Stage::new(wilds(64, 0), 4);
    stage.player_cost_us = 500;
    let extremes = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX];
    for (player, extreme) in (0..).zip(extremes) {
        let actor = stage.dial(u64::MAX - player, Some([extreme, -extreme]));
        let input = &mut stage.actors[actor].input;
        *input = Input::walking(extreme);
        (input.direction, input.yaw, input.pitch, input.buttons) = ([i8::MIN; 2], !0, !0, !0);
    }
    stage.run_ms(2000);
    for (actor, extreme) in extremes.into_iter().enumerate() {
        stage.teleport(actor, 0, [0, u64::MAX][actor % 2], [extreme; 2]);
        stage.teleport(actor, u16::MAX, 0, [1.0; 2]);
    }
    stage.run_ms(2000);
    stage.stand_still();
    stage.run_ms(2000);
    for actor in &stage.actors {
        assert!(stage.body(actor.id()).position.iter().all(|at| (0..64 << 12).contains(at)));
    }
    assert_eq!([Counter::Journeys, Counter::Faults].map(|it| stage.total(it)), [4, 0]);
    stage.assert_views_are_true();
}

#[test]
fn entities_that_a_game_puts_at_extreme_places_are_shown_to_nobody() {
    let mut stage = Stage::new(field(), 4);
    (0..8).for_each(|_| _ = stage.join_at(10.0));
    for place in [[i32::MAX; 3], [i32::MIN; 3], [i32::MAX, i32::MIN, 0]] {
        stage.shards[1].edit(Instance::default(), |world| world.spawn(Kind(1), place));
    }
    stage.player_cost_us = 500;
    stage.run_ms(4000);
    assert!(stage.total(Counter::BorderMoves) > 0 && stage.total(Counter::Entities) == 11);
    assert!(stage.actors.iter().all(|actor| actor.session.entities().count() == 7));
}

#[test]
fn a_correction_is_drawn_smoothly_and_a_teleport_at_once() {
    let mut stage = Stage::new(field(), 1);
    let actor = stage.join_at(10.0);
    for (shift_m, smooth) in [(1, true), (50, false)] {
        let drawn = |stage: &Stage| stage.actors[actor].session.me().unwrap().position[0];
        let (target, mut last, mut longest_stride) =
            (drawn(&stage) + shift_m as f32, drawn(&stage), 0f32);
        stage.edit(stage.actors[actor].id(), |world, row| {
            let mut body = world.entities.motion().body(row);
            body.position[0] += shift_m << 12;
            world.entities.set_body(row, &body);
        });
        stage.run_until(|stage| {
            longest_stride =
                longest_stride.max(drawn(stage) - std::mem::replace(&mut last, drawn(stage)));
            drawn(stage) == target
        });
        assert_eq!(longest_stride < 0.2, smooth, "{longest_stride}");
    }
}
