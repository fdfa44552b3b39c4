//! Panics in the game's code.

use throng_client::{CloseReason, Event, Input};
use throng_codec::{Channel, EntityId, Message, wire_structs};
use throng_content::{Area, Map, Spawn};
use throng_core::{Game, Kind};
use throng_shards::Counter;

use crate::stage::*;

/// It works only on the map that it names.
fn curse_on(map: u16) -> [u8; 4] {
    [b'!', map as u8, 0, 0]
}

wire_structs! {
    struct Divide = 2000 {
        by: u8,
    }
}

/// A system panics while anybody in its world curses, and a handler when it divides by zero.
fn haunted() -> Game {
    let nest = |map: Map, x| map.with_spawn(Spawn::new("rat", Area::new(x, 0, 8, 8), 3)).unwrap();
    let mut game =
        game(&[nest(nest(plain("field", 256, 64), 0), 240), nest(plain("crypt", 32, 32), 0)]);
    game.add_system(|world| {
        assert!(
            world.entities.inputs().iter().all(|it| it.game != curse_on(world.instance.map.0)),
            "cursed"
        )
    });
    game.on_message(Divide::TAG, |world, player, envelope| {
        let quotient = 100 / envelope.decode::<Divide>().unwrap().by;
        assert!(world.outbox.push(player, Channel::Ordered, &Divide::new(quotient)));
    })
    .unwrap();
    game
}

fn creatures_near(stage: &Stage, actor: usize) -> Vec<EntityId> {
    let world = stage.locate(stage.actors[actor].id()).unwrap().1;
    let all = world.entities.ids().iter().zip(world.entities.column(world.game.kind));
    all.filter(|(_, kind)| **kind != Kind::PLAYER).map(|(&id, _)| id).collect()
}

fn curse(stage: &mut Stage, actor: usize, map: u16) {
    stage.actors[actor].input.game = curse_on(map);
    stage.run_ms(40);
    stage.actors[actor].input = Input::default();
    stage.run_ms(900);
}

#[test]
fn a_panic_ends_its_instance_alone_and_the_players_go_back_to_where_they_came_from() {
    let mut stage = Stage::new(haunted(), 1);
    let [curser, friend, neighbour, outsider] =
        [50.0, 150.0, 60.0, 70.0].map(|east_m| stage.join_at(east_m));
    for (actor, copy) in [(curser, 1), (friend, 1), (neighbour, 2)] {
        stage.teleport(actor, 1, copy, [20.0, 20.0]);
    }
    stage.run_ms(1000);
    let untouched = [neighbour, outsider].map(|actor| creatures_near(&stage, actor));
    curse(&mut stage, curser, 1);
    stage.run_ms(1000);

    let places =
        [curser, friend, neighbour].map(|it| (stage.actors[it].place(), stage.actors[it].east_m()));
    assert_eq!(places, [(("field", 0), 50.0), (("field", 0), 150.0), (("crypt", 2), 20.0)]);
    assert_eq!([neighbour, outsider].map(|actor| creatures_near(&stage, actor)), untouched);
    assert_eq!([Counter::Faults, Counter::Instances].map(|it| stage.total(it)), [1, 1]);
    let incident = stage.shards[0].monitor().take_incident().unwrap();
    assert!(
        incident.has_ended && incident.instance.copy == 1 && incident.fault.message == "cursed"
    );
    assert!(incident.fault.location.contains("isolation.rs"));

    stage.teleport(curser, 1, 1, [20.0, 20.0]);
    stage.run_ms(1000);
    assert_eq!(
        (stage.actors[curser].place(), creatures_near(&stage, curser).len()),
        (("crypt", 1), 3)
    );
}

#[test]
fn one_who_came_from_the_instance_that_ends_goes_to_the_first_map() {
    let mut stage = Stage::new(haunted(), 1);
    let actor = stage.join_at(50.0);
    for copy in [0, 1, 0] {
        stage.teleport(actor, 1, copy, [20.0, 20.0]);
        stage.run_ms(1000);
    }
    curse(&mut stage, actor, 1);
    stage.run_ms(1000);
    assert_eq!(stage.actors[actor].place(), ("field", 0));
}

#[test]
fn on_a_seamless_map_only_the_region_is_rebuilt_and_its_players_stay() {
    let mut stage = Stage::new(haunted(), 2);
    let [west, east] = [50.0, 200.0].map(|east_m| stage.join_at(east_m));
    let before = [west, east].map(|actor| creatures_near(&stage, actor));
    curse(&mut stage, west, 0);
    stage.stand_still();
    stage.run_ms(6000);
    let after = [west, east].map(|actor| creatures_near(&stage, actor));
    assert!(
        after[0].len() == 3
            && after[0].iter().all(|id| !before[0].contains(id))
            && after[1] == before[1]
    );
    assert_eq!((stage.each(Counter::Faults), stage.actors[west].east_m()), (vec![1, 0], 50.0));
    stage.assert_views_are_true();
}

#[test]
fn a_system_that_keeps_panicking_runs_ever_less_often_while_players_walk_on() {
    let mut stage = Stage::new(haunted(), 1);
    let actor = stage.join_at(10.0);
    stage.actors[actor].input = Input::walking(EAST);
    stage.actors[actor].input.game = curse_on(0);
    stage.run_ms(20_000);
    // After 0, 1, 3, 7 and 15 seconds.
    assert_eq!(
        (stage.total(Counter::Faults), stage.actors[actor].session.stats().corrections),
        (5, 0)
    );
}

#[test]
fn a_message_that_panics_its_handler_ends_its_senders_connection_and_loses_nobody_elses() {
    let mut stage = Stage::new(haunted(), 1);
    let [before, culprit, after] = [150.0; 3].map(|east_m| stage.join_at(east_m));
    for (actor, by) in [(before, 2), (culprit, 0), (culprit, 0), (after, 2)] {
        stage.actors[actor].session.send(Channel::Ordered, &Divide::new(by)).unwrap();
    }
    stage.run_ms(200);
    let answer = Event::Message(Channel::Ordered, 2000, vec![50]);
    assert!([before, after].iter().all(|&actor| stage.actors[actor].events.contains(&answer)));
    assert_eq!(stage.actors[culprit].closed().unwrap().reason, CloseReason::GAME_FAULT);
    assert_eq!([Counter::Faults, Counter::Players].map(|it| stage.total(it)), [1, 2]);
}
