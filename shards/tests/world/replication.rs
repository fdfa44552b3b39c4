//! What clients are shown, and how often.

use std::collections::BTreeMap;

use throng_client::{Event, Input};
use throng_codec::EntityId;
use throng_core::{Audience, Instance, Kind};
use throng_shards::Counter;

use crate::stage::*;

#[test]
fn views_converge_after_loss_reordering_and_hand_offs() {
    for seed in 0..4 {
        let mut stage =
            Stage::with(wilds(200, 300), |settings| (settings.shards, settings.view_m) = (4, 40.0));
        stage.populate(12);
        (stage.random, stage.loss, stage.delay_us) =
            (fastrand::Rng::with_seed(seed), 0.25, 10_000..=300_000);
        stage.run_ms(15_000);
        stage.stand_still();
        stage.run_ms(1000);
        (stage.loss, stage.delay_us) = (0.0, 10_000..=10_000);
        stage.run_ms(3000);
        stage.assert_views_are_true();

        // Each entity's events alternate, and end as the view does.
        for actor in &stage.actors {
            let mut present = BTreeMap::new();
            for event in &actor.events {
                match *event {
                    Event::Enter(id) => assert_eq!(present.insert(id, ()), None),
                    Event::Leave(id) => assert_eq!(present.remove(&id), Some(())),
                    _ => {}
                }
            }
            assert_eq!(present.len(), actor.session.entities().count());
        }
    }
}

#[test]
fn a_change_whose_only_packet_is_lost_arrives_and_so_does_its_reversal() {
    let mut stage = Stage::new(field(), 1);
    let (turner, watcher) = (stage.join_at(10.0), stage.join_at(15.0));
    // The watcher misses the first turn and sees the second, but its acknowledgement is late.
    for (yaw, deaf, wait_ms) in
        [(0x4000, true, 300), (0x4000, false, 300), (0x8000, false, 70), (0x4000, true, 300)]
    {
        (stage.actors[turner].input.yaw, stage.actors[watcher].deaf) = (yaw, deaf);
        stage.run_ms(wait_ms);
    }
    stage.actors[watcher].deaf = false;
    stage.run_ms(200);
    stage.assert_views_are_true();
}

#[test]
fn leaving_and_returning_within_a_round_trip_under_loss_leaves_no_phantom_in_a_reused_slot() {
    for seed in 0..8 {
        let mut stage = Stage::with(field(), |settings| settings.view_entities = 2);
        let watcher = stage.join_at(10.0);
        let others = [12.0, 14.0, 16.0].map(|east_m| stage.join_at(east_m));
        (stage.random, stage.loss, stage.delay_us) =
            (fastrand::Rng::with_seed(seed), 0.25, 200_000..=400_000);
        // Three entities take turns in two slots, each away for less than the round trip.
        for round in 0..60 {
            for (turn, &other) in others.iter().enumerate() {
                let hidden_by = u32::from(turn == round % 3 && round < 59);
                stage.edit(stage.actors[other].id(), |world, row| {
                    world.entities.sights_mut()[row].hidden_by = hidden_by
                });
            }
            stage.run_ms(240);
        }
        (stage.loss, stage.delay_us) = (0.0, 10_000..=10_000);
        stage.run_ms(2000);
        let session = &stage.actors[watcher].session;
        let seen = others
            .map(|other| session.entity(stage.actors[other].id()).map(|it| it.pose().position[0]));
        assert_eq!((seen, session.stats().in_view), ([Some(12.0), Some(14.0), None], 2));
    }
}

/// How many ticks of the next four seconds `watcher` is told of, for each entity.
fn updates_seen(stage: &mut Stage, watcher: usize) -> BTreeMap<EntityId, usize> {
    let mut ticks = BTreeMap::<_, Vec<u64>>::new();
    for _ in 0..1000 {
        stage.step();
        for entity in stage.actors[watcher].session.entities() {
            ticks.entry(entity.id()).or_default().push(entity.latest().0);
        }
    }
    ticks.into_iter().map(|(id, ticks)| (id, ticks.chunk_by(|a, b| a == b).count() - 1)).collect()
}

#[test]
fn near_entities_are_sent_more_often_and_still_ones_not_at_all() {
    let mut stage = Stage::new(field(), 2);
    let watcher = stage.join_at(60.0);
    let others = [84.0, 109.0, 159.0, 70.0, 165.0].map(|east_m| stage.join_at(east_m));
    others[..3].iter().for_each(|&jumper| stage.actors[jumper].input.buttons = Input::JUMP);
    stage.run_ms(1000);
    let seen = updates_seen(&mut stage, watcher);
    assert_eq!(
        others.map(|other| seen.get(&stage.actors[other].id()).copied()),
        [Some(80), Some(40), Some(20), Some(0), None]
    );
}

#[test]
fn a_crowd_shows_the_nearest_and_starves_nobody() {
    let mut stage = Stage::new(wilds(48, 3000), 1);
    let watcher = stage.dial(0, Some([24.0, 24.0]));
    stage.run_ms(2000);
    let before: Vec<_> = stage.actors[watcher]
        .session
        .entities()
        .map(|entity| (entity.id(), entity.latest()))
        .collect();
    stage.run_ms(400);
    let session = &stage.actors[watcher].session;
    assert!(
        (330..=400).contains(&session.stats().in_view) && stage.total(Counter::UpdatesDeferred) > 0
    );
    for (id, (tick, state)) in before.into_iter().filter(|(_, (_, state))| state.velocity != [0; 3])
    {
        assert!(session.entity(id).is_none_or(|entity| entity.latest().0 > tick), "{state:?}");
    }

    stage.stand_still();
    stage.run_ms(2000);
    let session = &stage.actors[watcher].session;
    let ([x, y, _], [xs, ys]) =
        (session.my_body().unwrap().1.position, stage.region(0).entities.motion().positions());
    let distances =
        xs.iter().zip(ys).map(|(east, south)| ((east - x) as f32).hypot((south - y) as f32));
    let mut nearest: Vec<_> = distances.zip(stage.region(0).entities.ids()).collect();
    nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
    let in_view = |ranks: std::ops::Range<usize>| {
        nearest[ranks].iter().filter(|(_, id)| session.entity(**id).is_some()).count()
    };
    assert_eq!((session.stats().in_view, in_view(1..301), in_view(520..3000)), (400, 300, 0));
}

#[test]
fn snapshots_shrink_for_a_client_that_loses_them() {
    let mut stage = Stage::new(wilds(48, 1000), 1);
    stage.dial(0, Some([24.0, 24.0]));
    let mut largest_after = |loss| {
        stage.loss = loss;
        stage.run_ms(8000);
        stage.sent.iter().rev().take(10).map(|(_, bytes)| bytes.len()).max().unwrap()
    };
    let [full, congested, recovered] = [0.0, 0.4, 0.0].map(&mut largest_after);
    assert!(full > 1180 && congested < 550 && recovered > 1180, "{full} {congested} {recovered}");
}

#[test]
fn fields_reach_their_audience_alone_across_a_border_and_a_hand_off() {
    let mut game = field();
    let [title, purse, secret] =
        [("title", Audience::Public), ("purse", Audience::Owner), ("secret", Audience::Server)]
            .map(|(name, audience)| game.components.register::<[u8; 4]>(name, audience).unwrap());
    // The game's own input bytes set all three.
    game.add_system(move |world| {
        for row in 0..world.entities.len() {
            let bytes = world.entities.inputs()[row].game;
            if bytes != [0; 4] {
                [title, purse, secret]
                    .into_iter()
                    .for_each(|component| world.entities.set(row, component, bytes));
            }
        }
    });
    let mut stage = Stage::new(game, 2);
    let (owner, watcher) = (stage.join_at(120.0), stage.join_at(140.0));
    let id = stage.actors[owner].id();
    stage.loss = 0.3;
    for (bytes, heading) in [(*b"duke", EAST), (*b"king", WEST)] {
        stage.actors[owner].input.game = bytes;
        stage.run_ms(500);
        stage.actors[owner].input = Input::walking(heading);
        stage.run_ms(3000);
        let (own, seen) =
            (&stage.actors[owner].session, stage.actors[watcher].session.entity(id).unwrap());
        let numbers = [title, purse, secret].map(|component| component.number());
        assert_eq!(
            numbers.map(|number| own.my_field(number)),
            [Some(&bytes[..]), Some(&bytes[..]), None]
        );
        assert_eq!(numbers.map(|number| seen.field(number)), [Some(&bytes[..]), None, None]);
        assert_eq!(
            ["title", "secret"].map(|name| own.field_number(name)),
            [Some(numbers[0]), None]
        );
        stage.edit(id, |world, row| assert_eq!(world.entities.column(secret)[row], bytes));
    }
    assert!(stage.total(Counter::Handoffs) >= 2);
}

#[test]
fn a_hidden_entity_is_sent_only_to_those_who_see_through_all_of_it() {
    let mut stage = Stage::new(field(), 2);
    let [rogue, blind, half, seer] =
        [120.0, 121.0, 135.0, 136.0].map(|east_m| stage.join_at(east_m));
    let id = stage.actors[rogue].id();
    for (actor, hidden_by, sees_through) in [(rogue, 0b11, 0), (half, 0, 0b01), (seer, 0, 0b11)] {
        stage.edit(stage.actors[actor].id(), |world, row| {
            world.entities.sights_mut()[row] = throng_core::Sight { hidden_by, sees_through }
        });
    }
    stage.run_ms(500);
    for actor in [blind, half, seer] {
        stage.actors[actor].session.request_name(id).unwrap();
    }
    stage.run_ms(500);
    let last = [blind, half, seer].map(|actor| stage.actors[actor].events.last().unwrap().clone());
    assert_eq!(last, [Event::Leave(id), Event::Leave(id), Event::Name(id, "player".into())]);

    stage.edit(id, |world, row| world.entities.sights_mut()[row].hidden_by = 0);
    stage.run_ms(500);
    stage.assert_views_are_true();
}

#[test]
fn every_entity_in_view_has_its_kind_and_name() {
    let mut stage = Stage::new(wilds(64, 30), 2);
    stage.populate(2);
    let ids: Vec<_> = stage.actors[0].session.entities().map(|entity| entity.id()).collect();
    ids.iter().for_each(|&id| stage.actors[0].session.request_name(id).unwrap());
    stage.run_ms(500);
    let (actor, game) = (&stage.actors[0], &stage.region(0).game);
    assert_eq!(ids.len(), 31);
    for id in ids {
        let kind = actor
            .session
            .entity(id)
            .unwrap()
            .field(actor.session.field_number("kind").unwrap())
            .unwrap();
        let kind = Kind(u32::from_le_bytes(kind.try_into().unwrap()));
        assert_eq!(kind == Kind::PLAYER, id == stage.actors[1].id());
        assert!(actor.events.contains(&Event::Name(id, game.rulebook().name_of(kind).into())));
    }
}

#[test]
fn thousands_on_one_spot_fill_a_distant_view_and_hide_nobody_nearer() {
    let mut stage = Stage::new(field(), 1);
    for _ in 0..5000 {
        stage.shards[0]
            .edit(Instance::default(), |world| world.spawn(Kind(1), [100 << 12, 10 << 12, 0]));
    }
    let (watcher, nearer) = (stage.join_at(20.0), stage.join_at(90.0));
    stage.run_ms(2000);
    let events = stage.actors[watcher].events.len();
    stage.run_ms(2000);
    let Actor { session, .. } = &stage.actors[watcher];
    assert!(session.entity(stage.actors[nearer].id()).is_some());
    assert_eq!((session.stats().in_view, stage.actors[watcher].events.len()), (400, events));
}

#[test]
fn views_converge_over_a_round_trip_longer_than_the_history() {
    let mut stage = Stage::with(wilds(256, 600), |settings| {
        (settings.snapshot_hz, settings.view_m) = (60, 40.0)
    });
    stage.populate(2);
    stage.delay_us = 600_000..=600_000;
    stage.run_ms(20_000);
    stage.stand_still();
    stage.run_ms(8000);
    stage.assert_views_are_true();
    assert!(
        stage.sent.iter().rev().take(20).all(|(_, bytes)| bytes.len() < 80),
        "nothing is still being repeated"
    );
}
