//! Actions on entities that are elsewhere, or on their way.

use throng_client::{CloseReason, Input};
use throng_codec::{Channel, EntityId, Message, wire_structs};
use throng_core::actions::Despawn;
use throng_core::{Audience, Game, Instance, Kind};
use throng_shards::Counter;

use crate::stage::*;

wire_structs! {
    /// From a client: hit that entity.
    struct Attack = 2000 {
        target: EntityId,
    }

    struct Hit = 2001 {}

    struct Essay<'a> = 2002 {
        text: &'a [u8],
    }
}

/// Everybody sees how often an entity has been hit.
fn arena() -> Game {
    let mut game = game(&[plain("field", 256, 64), plain("cellar", 32, 32)]);
    let wounds = game.components.register::<u32>("wounds", Audience::Public).unwrap();
    game.on_message(Attack::TAG, |world, _, envelope| {
        assert!(world.act(envelope.decode::<Attack>().unwrap().target, &Hit::new()));
    })
    .unwrap();
    game.on_action(Hit::TAG, move |world, target, _| {
        let row = world.entities.row(target).unwrap();
        world.entities.set(row, wounds, world.entities.column(wounds)[row] + 1);
    })
    .unwrap();
    game
}

fn wounds(stage: &Stage, actor: usize) -> u32 {
    let session = &stage.actors[actor].session;
    u32::from_le_bytes(
        session.my_field(session.field_number("wounds").unwrap()).unwrap().try_into().unwrap(),
    )
}

fn hit_from(stage: &mut Stage, shard: usize, target: EntityId) -> bool {
    stage.shards[shard].edit(Instance::default(), |world| world.act(target, &Hit::new())).unwrap()
}

#[test]
fn damage_from_either_side_is_applied_once_at_each_step_of_a_hand_off() {
    at_each_step_of_a_hand_off(arena, |stage, actor| {
        let id = stage.actors[actor].id();
        assert!(hit_from(stage, 0, id) && hit_from(stage, 1, id));
        stage.run_ms(500);
        assert_eq!((wounds(stage, actor), stage.total(Counter::ActionsMissed)), (2, 0));
    });
}

#[test]
fn no_input_is_lost_or_doubled_at_any_step_of_a_hand_off() {
    at_each_step_of_a_hand_off(field, |stage, actor| {
        stage.actors[actor].input.buttons = Input::JUMP;
        stage.run_ms(8);
        stage.stand_still();
        stage.run_ms(1500);
        assert_eq!(stage.actors[actor].session.stats().corrections, 0);
        stage.actors[actor].frozen = true;
        stage.run_ms(100);
        assert_eq!(stage.total(Counter::InputsApplied), stage.actors[actor].session.stats().inputs);
    });
}

#[test]
fn a_player_who_dies_at_each_step_of_a_hand_off_dies_once_and_leaves_no_orphan() {
    at_each_step_of_a_hand_off(field, |stage, actor| {
        let id = stage.actors[actor].id();
        for shard in &mut stage.shards {
            assert_eq!(
                shard.edit(Instance::default(), |world| world.act(id, &Despawn::new())),
                Some(true)
            );
        }
        stage.run_ms(1500);
        assert_eq!(stage.actors[actor].closed(), Some(CloseReason::LEFT.into()));
        let left = [Counter::Players, Counter::Entities, Counter::Ghosts];
        let ended = [Counter::Leaves, Counter::ActionsApplied, Counter::ActionsMissed];
        assert_eq!(
            [left, ended].map(|it| it.map(|counter| stage.total(counter))),
            [[0; 3], [1; 3]]
        );
    });
}

#[test]
fn a_players_attacks_follow_their_target_across_shards_and_maps() {
    let mut stage = Stage::new(arena(), 4);
    let (attacker, target) = (stage.join_at(10.0), stage.join_at(70.0));
    let attack = Attack::new(stage.actors[target].id());
    for round in 0..200 {
        stage.actors[attacker].session.send(Channel::Unordered, &attack).unwrap();
        if round % 10 == 0 {
            let map = u16::from(round % 30 == 0);
            stage.teleport(target, map, (round * map).into(), [f32::from(round) + 20.0, 20.0]);
        }
        stage.stalled = (0..4).map(|shard| shard == round / 7 % 8).collect();
        stage.run_ms(20);
    }
    stage.stalled.fill(false);
    stage.run_ms(2000);
    assert!(wounds(&stage, target) == 200 && stage.total(Counter::Journeys) > 10);
}

#[test]
fn actions_for_a_stalled_shard_wait_and_are_refused_beyond_the_limit() {
    let mut stage = Stage::new(arena(), 2);
    let target = stage.join_at(200.0);
    let id = stage.actors[target].id();
    stage.stalled[1] = true;
    let mut taken = 0;
    for _ in 0..100 {
        taken += (0..200).filter(|_| hit_from(&mut stage, 0, id)).count();
        stage.run_ms(20);
    }
    stage.stalled[1] = false;
    stage.run_ms(1000);
    assert_eq!((taken, wounds(&stage, target)), (1 << 14, 1 << 14));
    assert!(hit_from(&mut stage, 0, id));
}

#[test]
fn an_action_reaches_an_entity_that_was_spawned_in_the_same_breath() {
    let mut stage = Stage::new(arena(), 2);
    stage.run_ms(100);
    stage.shards[0].edit(Instance::default(), |world| {
        world.spawn(Kind(1), [200 << 12, 0, 0]);
        assert!(world.act(world.entities.ids()[0], &Hit::new()));
    });
    stage.run_ms(200);
    assert_eq!([Counter::ActionsApplied, Counter::ActionsMissed].map(|it| stage.total(it)), [1, 0]);
}

#[test]
fn an_action_for_nobody_is_counted_and_a_large_one_refused() {
    let mut stage = Stage::new(arena(), 2);
    stage.run_ms(100);
    assert!([0, 1, 64, 65, 63, u64::MAX].into_iter().all(|id| hit_from(
        &mut stage,
        0,
        EntityId(id)
    )));
    let essay = Essay::new(&[0; 240]);
    assert_eq!(
        stage.shards[0].edit(Instance::default(), |world| world.act(EntityId(64), &essay)),
        Some(false)
    );
    stage.run_ms(200);
    assert_eq!(stage.total(Counter::ActionsMissed), 6);
}
