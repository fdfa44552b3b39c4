//! Hand-offs and ghosts.

use std::collections::BTreeSet;

use throng_client::{Event, Input};
use throng_codec::{Channel, Flags, Header};
use throng_shards::Counter;

use crate::stage::*;

#[test]
fn nobody_can_see_a_border() {
    let mut stage = Stage::new(field(), 2);
    let (walker, watchers) = (stage.join_at(100.0), [stage.join_at(120.0), stage.join_at(215.0)]);
    let id = stage.actors[walker].id();
    stage.actors[walker].input = Input::walking(EAST);
    stage.run_until(|stage| stage.actors[walker].east_m() > 122.0);
    assert_eq!(stage.locate(id).unwrap().0, 0);

    // Each watcher draws the walker at its true pace in every frame, give or take the slewing.
    let drawn = |stage: &Stage| {
        watchers.map(|watcher| stage.actors[watcher].session.entity(id).unwrap().pose().position[0])
    };
    for _ in 0..100 {
        let before = drawn(&stage);
        stage.run_ms(40);
        for (after, before) in drawn(&stage).into_iter().zip(before) {
            assert!((0.15..0.25).contains(&(after - before)), "{before} to {after}");
        }
    }
    assert_eq!(stage.locate(id).unwrap().0, 1);
    assert!(
        stage
            .actors
            .iter()
            .all(|actor| !actor.events.iter().any(|event| matches!(event, Event::Leave(_))))
    );
}

#[test]
fn no_datagram_crosses_shards_once_the_client_has_the_new_route() {
    let mut stage = Stage::new(field(), 2);
    let actor = stage.join_at(126.0);
    stage.actors[actor].input = Input::walking(EAST);
    stage.run_ms(2000);
    let forwarded = stage.total(Counter::Forwarded);
    stage.run_ms(2000);
    assert_eq!((stage.total(Counter::Handoffs), stage.total(Counter::Forwarded)), (1, forwarded));
    assert!((1..=5).contains(&forwarded));
}

#[test]
fn walking_along_a_border_hands_nothing_off() {
    let mut stage = Stage::new(field(), 2);
    let actor = stage.join_at(127.0);
    for heading in [EAST, WEST].repeat(10) {
        stage.actors[actor].input = Input::walking(heading);
        stage.run_ms(400);
    }
    assert_eq!(stage.total(Counter::Handoffs), 0);
}

#[test]
fn large_messages_cross_borders_under_loss_and_no_nonce_repeats() {
    let mut stage = Stage::new(field(), 2);
    let actor = stage.join_at(128.0);
    let mut payload = vec![0; 400_000];
    stage.random.fill(&mut payload);
    stage.actors[actor].session.ping(Channel::Ordered, &payload).unwrap();
    (0..20u8)
        .for_each(|index| stage.actors[actor].session.ping(Channel::Ordered, &[index]).unwrap());
    (stage.loss, stage.delay_us) = (0.05, 5000..=15_000);
    let pongs = |stage: &Stage| -> Vec<_> {
        let events = stage.actors[actor].events.iter();
        events
            .filter_map(|event| {
                if let Event::Pong(_, payload) = event { Some(payload.clone()) } else { None }
            })
            .collect()
    };
    stage.actors[actor].input = Input::walking(EAST);
    stage.run_until(|stage| {
        match stage.actors[actor].east_m() {
            131.0.. => stage.actors[actor].input = Input::walking(WEST),
            ..125.0 => stage.actors[actor].input = Input::walking(EAST),
            _ => {}
        }
        stage.actors[actor].events.len() > 21
    });
    assert!(stage.total(Counter::Handoffs) >= 2);
    assert!(
        pongs(&stage)
            == [payload].into_iter().chain((0..20).map(|index| vec![index])).collect::<Vec<_>>()
    );

    let headers = stage.sent.iter().map(|(_, bytes)| Header::parse(bytes).unwrap());
    let sequences: Vec<_> =
        headers.filter(|it| !it.flags.contains(Flags::HANDSHAKE)).map(|it| it.sequence).collect();
    assert_eq!(sequences.iter().collect::<BTreeSet<_>>().len(), sequences.len());
}

#[test]
fn on_a_full_ring_entities_stay_where_they_are_and_none_is_lost() {
    let mut stage =
        Stage::with(wilds(64, 1000), |settings| (settings.shards, settings.view_m) = (2, 15.0));
    stage.populate(6);
    stage.stalled[1] = true;
    stage.run_ms(5000);
    let handoffs = stage.shards[0].monitor().get(Counter::Handoffs);
    stage.run_ms(1500);
    assert_eq!(stage.shards[0].monitor().get(Counter::Handoffs), handoffs);
    assert_eq!(
        stage.shards[0].monitor().get(Counter::Ghosts),
        0,
        "the stalled shard's ghosts have expired"
    );

    stage.stalled[1] = false;
    stage.stand_still();
    stage.run_ms(3000);
    assert!(stage.shards[0].monitor().get(Counter::Handoffs) > handoffs + 10);
    assert_eq!(
        [Counter::Entities, Counter::Players].map(|counter| stage.total(counter)),
        [1006, 6]
    );
    stage.assert_views_are_true();
}

#[test]
fn a_player_who_leaves_vanishes_promptly_beyond_the_border() {
    let mut stage = Stage::new(field(), 2);
    let (leaver, watcher) = (stage.join_at(120.0), stage.join_at(135.0));
    let id = stage.actors[leaver].id();
    stage.actors[leaver].session.close();
    stage.run_ms(152);
    assert_eq!(stage.actors[watcher].events[1..], [Event::Enter(id), Event::Leave(id)]);
    assert_eq!([Counter::Players, Counter::Entities].map(|counter| stage.total(counter)), [1, 1]);
}
