//! A shard that has more to do than it has time for.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use throng_client::{Event, Input};
use throng_codec::{Channel, Message, wire_structs};
use throng_core::Kind;
use throng_shards::Counter;

use crate::stage::*;

#[test]
fn an_overloaded_shard_sheds_in_order_keeps_its_tick_and_recovers_by_itself() {
    let (mut game, optional_runs) = (wilds(200, 20), Arc::new(AtomicU64::new(0)));
    let runs = Arc::clone(&optional_runs);
    game.add_optional_system(move |_| _ = runs.fetch_add(1, Relaxed));
    let mut stage = Stage::new(game, 1);
    let [watcher, near, far] =
        [60.0, 62.0, 140.0].map(|east_m| stage.dial(east_m as u64, Some([east_m, 100.0])));
    stage.run_ms(1000);
    stage.actors[1..].iter_mut().for_each(|actor| actor.input.buttons = Input::JUMP);

    // What the next four seconds bring: the optional system's runs, updates of a far and a near
    // entity, and whether creatures move.
    let service = |stage: &mut Stage| {
        let (runs, mut ticks) = (optional_runs.load(Relaxed), [Vec::new(), Vec::new()]);
        for _ in 0..1000 {
            stage.step();
            for (ticks, actor) in ticks.iter_mut().zip([far, near]) {
                ticks.push(
                    stage.actors[watcher]
                        .session
                        .entity(stage.actors[actor].id())
                        .unwrap()
                        .latest()
                        .0,
                );
            }
        }
        let world = stage.region(0);
        let kinds = world.entities.column(world.game.kind).iter().enumerate();
        let mut creatures = kinds.filter(|(_, kind)| **kind != Kind::PLAYER);
        let wander = creatures.any(|(row, _)| world.entities.motion().body(row).velocity != [0; 3]);
        let [far, near] = ticks.map(|ticks| ticks.chunk_by(|a, b| a == b).count() - 1);
        (optional_runs.load(Relaxed) - runs, far, near, wander)
    };
    assert_eq!(service(&mut stage), (240, 20, 80, true));

    // Nothing that it sheds helps here, so it goes through every step.
    stage.player_cost_us = 5800;
    let mut steps = vec![0];
    stage.run_until(|stage| {
        steps.push(stage.total(Counter::Shedding));
        steps.dedup();
        steps.last() == Some(&7)
    });
    assert_eq!(steps, [0, 1, 2, 3, 4, 5, 6, 7]);
    stage.player_cost_us = 5560;
    stage.run_ms(300);
    let late = stage.dial(1, None);
    let (runs, far_updates, near_updates, wander) = service(&mut stage);
    assert!(runs == 0 && far_updates <= 2 && (8..=11).contains(&near_updates) && !wander);
    assert_eq!(stage.actors[late].events, [Event::Queued(1)]);

    stage.player_cost_us = 0;
    stage.run_ms(3000);
    assert_eq!(service(&mut stage), (240, 20, 80, true));
    assert!(
        stage.actors.iter().all(|actor| actor.closed().is_none() && actor.session.me().is_some())
    );
}

#[test]
fn a_busy_shard_that_keeps_time_or_catches_up_sheds_nothing() {
    let mut stage = Stage::new(field(), 1);
    stage.join_at(10.0);
    stage.player_cost_us = 14_000;
    for stalled in [false, true, false] {
        stage.stalled[0] = stalled;
        stage.run_ms(if stalled { 400 } else { 4000 });
    }
    assert_eq!(stage.total(Counter::ShedTicks), 0);
}

wire_structs! {
    struct Tome<'a> = 2000 {
        pages: &'a [u8],
    }
}

#[test]
fn clients_that_take_nothing_cost_the_others_nothing() {
    let mut game = field();
    game.on_message(Tome::TAG, |world, player, _| {
        let mut pages = [0; 100_000];
        world.random.fill(&mut pages);
        assert!(world.outbox.push(player, Channel::Ordered, &Tome::new(&pages)));
    })
    .unwrap();
    let mut stage = Stage::with(game, |settings| settings.connections.pool_bytes = 4 << 20);
    let [honest, deaf @ ..] = [10.0, 11.0, 12.0, 13.0].map(|east_m| stage.join_at(east_m));
    deaf.iter().for_each(|&actor| stage.actors[actor].deaf = true);
    stage.actors[honest].input = Input::walking(EAST);
    for round in 0..80 {
        for actor in deaf {
            let _ = stage.actors[actor].session.send(Channel::Unreliable, &Tome::new(&[]));
        }
        stage.actors[honest].session.ping(Channel::Ordered, &[round]).unwrap();
        stage.run_ms(64);
        assert!(stage.actors[honest].events.contains(&Event::Pong(Channel::Ordered, vec![round])));
    }
    assert_eq!(
        (stage.total(Counter::Players), stage.actors[honest].session.stats().corrections),
        (1, 0)
    );
}
