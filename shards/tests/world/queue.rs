//! The login queue.

use throng_client::{Close, CloseReason, Event, SendError};
use throng_codec::{Channel, wire_structs};
use throng_shards::Counter;

use crate::stage::*;

wire_structs! {
    struct Wave = 2000 {}
}

/// Two are inside, and three wait.
fn full_server() -> Stage {
    let mut stage = Stage::with(field(), |settings| {
        (settings.shards, settings.max_players, settings.max_queued) = (3, 2, 3);
    });
    (0..5).for_each(|_| _ = stage.join_at(200.0));
    stage
}

fn news(stage: &Stage, actor: usize) -> Vec<Option<u32>> {
    let place = |event: &Event| match *event {
        Event::Queued(place) => Some(Some(place)),
        Event::Joined(_) => Some(None),
        _ => None,
    };
    stage.actors[actor].events.iter().filter_map(place).collect()
}

#[test]
fn a_full_server_tells_each_client_its_place_and_lets_them_in_in_order() {
    let mut stage = full_server();
    assert_eq!(
        [Counter::Players, Counter::Queued, Counter::Entities].map(|it| stage.total(it)),
        [2, 3, 2]
    );
    assert_eq!(
        stage.actors[2].session.send(Channel::Ordered, &Wave::new()),
        Err(SendError::NotOpen)
    );
    // Longer than a connection's timeout and a token's life.
    stage.run_ms(70_000);
    for leaver in [0, 1, 2] {
        stage.actors[leaver].session.close();
        stage.run_ms(1200);
    }
    assert_eq!(news(&stage, 2), [Some(1), None]);
    assert_eq!(news(&stage, 4), [Some(3), Some(2), Some(1), None]);
}

#[test]
fn a_dead_client_gives_up_its_place_and_a_full_queue_turns_away_with_a_delay() {
    let mut stage = full_server();
    let late = stage.join_at(10.0);
    assert_eq!(stage.actors[late].closed(), Some(Close::new(CloseReason::SERVER_FULL, 10)));
    stage.actors[2].frozen = true;
    stage.run_ms(11_500);
    let later = stage.join_at(10.0);
    assert_eq!(
        [3, 4, later].map(|actor| news(&stage, actor).pop().unwrap()),
        [Some(1), Some(2), Some(3)]
    );
}

#[test]
fn joining_again_keeps_a_players_place_in_the_world_or_in_the_queue() {
    let mut stage = full_server();
    let again = [0, 3].map(|player| stage.dial(player, None));
    stage.run_ms(1500);
    assert_eq!(again.map(|actor| news(&stage, actor)), [[None], [Some(2)]]);
    assert_eq!(
        [0, 3].map(|actor| stage.actors[actor].closed()),
        [Some(CloseReason::REPLACED.into()); 2]
    );
    assert_eq!([Counter::Players, Counter::Queued].map(|it| stage.total(it)), [2, 3]);
}

#[test]
fn places_and_ids_come_back_from_any_shard() {
    let mut stage = Stage::with(field(), |settings| {
        (settings.shards, settings.max_players, settings.max_queued) = (2, 1, 0);
    });
    // More rounds than there are connection ids. Even players are admitted by the western shard.
    for round in 0..15 {
        let actor = stage.dial(2 * round, Some([200.0, 32.0]));
        stage.run_ms(300);
        assert_eq!(news(&stage, actor), [None]);
        stage.actors[actor].session.close();
        stage.run_ms(100);
    }
}
