//! Joining, leaving, moving house, and datagrams that belong to nobody.

use throng_client::{CloseReason, Event, Input};
use throng_codec::{Channel, EntityId, Envelope, Message, wire_structs};
use throng_core::{Audience, World};
use throng_netio::DropReason;
use throng_shards::Counter;

use crate::stage::*;

#[test]
fn a_client_that_rejoins_at_once_wins_and_its_old_packets_do_nothing() {
    at_each_step_of_a_hand_off(field, |stage, old| {
        let old_id = stage.actors[old].id();
        // The old client hears nothing any more, and goes on sending.
        stage.actors[old].deaf = true;
        let new = stage.dial(0, Some([50.0, 32.0]));
        stage.run_ms(1000);
        assert_eq!(
            [Counter::Players, Counter::Entities].map(|counter| stage.total(counter)),
            [1, 1]
        );
        assert!(stage.locate(old_id).is_none() && stage.actors[new].closed().is_none());
        assert_eq!(stage.body(stage.actors[new].id()).position[0], 50 << 12);
        assert!(stage.dropped(DropReason::UnknownConnection) > 30);
    });
}

#[test]
fn a_replaced_client_is_told_so() {
    let mut stage = Stage::new(field(), 2);
    let old = stage.join_at(200.0);
    stage.dial(0, None);
    stage.run_ms(500);
    assert_eq!(stage.actors[old].closed(), Some(CloseReason::REPLACED.into()));
}

#[test]
fn play_goes_on_when_the_port_and_then_the_address_change_during_a_hand_off() {
    at_each_step_of_a_hand_off(field, |stage, actor| {
        for address in ["127.1.0.0:4001", "127.9.9.9:4001"] {
            stage.actors[actor].address = address.parse().unwrap();
            stage.actors[actor].session.ping(Channel::Ordered, address.as_bytes()).unwrap();
            stage.run_ms(1000);
            assert_eq!(
                stage.actors[actor].events.last(),
                Some(&Event::Pong(Channel::Ordered, address.into()))
            );
        }
        assert_eq!(
            (stage.actors[actor].session.stats().corrections, stage.total(Counter::Handoffs)),
            (0, 1)
        );
    });
}

#[test]
fn a_player_who_leaves_during_a_hand_off_leaves_nothing_behind() {
    at_each_step_of_a_hand_off(field, |stage, actor| {
        stage.actors[actor].session.close();
        stage.run_ms(1500);
        let left = [Counter::Players, Counter::Entities, Counter::Ghosts, Counter::Leaves];
        assert_eq!(left.map(|counter| stage.total(counter)), [0, 0, 0, 1]);
    });
}

#[test]
fn a_stopping_server_tells_even_a_player_between_two_shards() {
    at_each_step_of_a_hand_off(field, |stage, actor| {
        stage.shards.iter().for_each(|shard| shard.monitor().stop());
        stage.run_until(|stage| stage.shards.iter().all(|shard| shard.has_stopped()));
        stage.stalled.fill(true);
        stage.run_ms(100);
        assert_eq!(stage.actors[actor].closed().unwrap().reason, CloseReason::SHUTTING_DOWN);
    });
}

#[test]
fn junk_is_counted_by_reason_and_changes_nothing() {
    let mut stage = Stage::new(field(), 1);
    let actor = stage.join_at(10.0);
    stage.actors[actor].input = Input::walking(EAST);
    let (own, stranger) = (stage.actors[actor].address, "127.0.0.66:666".parse().unwrap());
    let sealed = |id: u8, sequence: u8| {
        [&[id, 0, 0, 0, 0, 3, sequence, 0, 0, 0, 0, 0, 0, sequence & 0x80][..], &[9; 40]].concat()
    };
    let junk = [
        (DropReason::Malformed, vec![]),
        (DropReason::Oversized, vec![0; 1201]),
        (DropReason::UnknownConnection, sealed(1, 200)),
        (DropReason::Forged, sealed(0, 200)),
        (DropReason::Replayed, sealed(0, 5)),
        (DropReason::BadChecksum, [&[0, 0, 0, 0, 0, 0x40][..], &[1; 90]].concat()),
    ];
    for (reason, datagram) in junk {
        stage.inject(own, datagram);
        stage.run_ms(40);
        assert_eq!(stage.dropped(reason), 1, "{reason:?}");
    }
    (0..1000).for_each(|_| stage.inject(stranger, sealed(0, 200)));
    stage.stand_still();
    stage.run_ms(500);
    assert_eq!(
        [DropReason::Forged, DropReason::SourceRate].map(|reason| stage.dropped(reason)),
        [401, 600]
    );
    assert!(
        stage.sent.iter().all(|(to, _)| *to == own)
            && stage.actors[actor].session.stats().corrections == 0
    );
    stage.assert_views_are_true();
}

wire_structs! {
    struct FromANewerGame = 5000 {
        value: u32,
    }

    struct TerrainOffTheMap = 5 {
        map_number: u16,
 chunk: [u16; 2],
    }
}

#[test]
fn unknown_bad_and_excessive_requests_are_counted_and_the_rest_answered() {
    let mut stage = Stage::new(field(), 1);
    let actor = stage.join_at(10.0);
    let session = &mut stage.actors[actor].session;
    session.send(Channel::Ordered, &FromANewerGame::new(1)).unwrap();
    session.send(Channel::Ordered, &TerrainOffTheMap::new(0, [u16::MAX; 2])).unwrap();
    session.request_name(EntityId(u64::MAX)).unwrap();
    (0..2000).for_each(|_| session.ping(Channel::Ordered, &[]).unwrap());
    stage.run_ms(1000);
    let pongs = stage.actors[actor].events.len() as u64 - 1;
    assert!((990..1100).contains(&pongs), "{pongs}");
    let counters = [Counter::UnknownMessages, Counter::BadMessages, Counter::RequestsRefused];
    assert_eq!(counters.map(|counter| stage.total(counter)), [1, 1, 2001 - pongs]);
}

#[test]
fn a_reply_leaves_with_the_next_tick_even_when_snapshots_are_rare() {
    let mut stage = Stage::with(field(), |settings| settings.snapshot_hz = 1);
    let actor = stage.join_at(10.0);
    for channel in [Channel::Unreliable, Channel::Ordered, Channel::Unordered] {
        stage.actors[actor].session.ping(channel, b"now").unwrap();
        stage.run_ms(64);
        assert_eq!(stage.actors[actor].events.last(), Some(&Event::Pong(channel, b"now".into())));
        stage.run_ms(200);
    }
}

#[test]
fn a_games_own_message_is_handled_once_and_answered_at_each_step_of_a_hand_off() {
    let mut game = field();
    let total = game.components.register::<u32>("total", Audience::Server).unwrap();
    let add = move |world: &mut World, player, envelope: Envelope<'_>| {
        let row = world.entities.row(player).unwrap();
        let sum =
            world.entities.column(total)[row] + envelope.decode::<FromANewerGame>().unwrap().value;
        world.entities.set(row, total, sum);
        assert!(world.outbox.push(player, Channel::Ordered, &FromANewerGame::new(sum)));
    };
    game.on_message(FromANewerGame::TAG, add).unwrap();
    assert!(game.on_message(TerrainOffTheMap::TAG, add).is_err());

    let mut stage = Stage::new(game, 2);
    let actor = stage.join_at(127.5);
    stage.actors[actor].input = Input::walking(EAST);
    stage.run_ms(400);
    stage.loss = 0.2;
    for _ in 0..100 {
        stage.actors[actor].session.send(Channel::Unordered, &FromANewerGame::new(1)).unwrap();
        stage.step();
    }
    stage.run_until(|stage| !stage.actors[actor].session.has_unacknowledged());
    stage.run_ms(1000);
    let sums: Vec<_> =
        (1..=100).map(|sum| Event::Message(Channel::Ordered, 5000, vec![sum])).collect();
    assert!(stage.actors[actor].events[1..] == sums && stage.total(Counter::Handoffs) >= 1);
}

#[test]
fn a_session_that_is_closed_while_it_is_interrupted_is_not_resumed() {
    let mut stage = Stage::new(field(), 1);
    let (actor, mut options) = (stage.dial(1, None), throng_client::Options::default());
    (options.resume_s, options.timeout_ms) = (60, 1500);
    let (token, server) = (stage.token(1, None, None), ([127, 0, 0, 1], 1).into());
    stage.actors[actor].session = throng_client::Session::new(token, server, options, 1);
    stage.run_ms(800);
    stage.actors[actor].deaf = true;
    stage.run_until(|stage| stage.actors[actor].session.is_interrupted());
    stage.actors[actor].session.close();
    assert!(!stage.actors[actor].session.is_interrupted());
    stage.run_until(|stage| stage.actors[actor].session.is_closed());
}
