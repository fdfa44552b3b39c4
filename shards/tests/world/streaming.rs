//! Terrain and creatures come and go with the players.

use throng_client::Input;
use throng_codec::quantise::{metres, units};
use throng_content::{Area, Map, Spawn};
use throng_core::actions::{Despawn, Teleport};
use throng_core::{Action, Destination, Game, Instance, Kind};
use throng_shards::Counter;

use crate::stage::*;

/// Eight sectors in a row, with ten creatures in each.
fn road() -> Game {
    game(&[plain("road", 2048, 32)
        .with_spawn(Spawn::new("hare", Area::new(0, 0, 2048, 32), 80))
        .unwrap()])
}

fn creatures(stage: &Stage) -> u64 {
    stage.total(Counter::Entities) - stage.total(Counter::Players)
}

#[test]
fn sectors_and_their_creatures_load_near_players_once_and_unload_behind_them() {
    let mut stage = Stage::new(road(), 3);
    stage.run_ms(1000);
    assert_eq!((stage.loader.sectors(), creatures(&stage)), (0, 0));
    // On both sides of a border, they are near the same two sectors.
    let actors = [670.0, 700.0].map(|east_m| stage.join_at(east_m));
    assert_eq!((stage.each(Counter::Players), creatures(&stage)), (vec![1, 1, 0], 20));

    actors.iter().for_each(|&actor| stage.teleport(actor, 0, 0, [2000.0, 16.0]));
    stage.run_ms(12_000);
    assert_eq!(creatures(&stage), 10);
    stage.stand_still();
    stage.run_ms(15_000);
    assert!(stage.loader.sectors() <= 2 && stage.each(Counter::Sectors)[..2] == [0, 0]);
    stage.assert_views_are_true();

    stage.actors.iter_mut().for_each(|actor| actor.session.close());
    stage.run_ms(27_000);
    assert_eq!((stage.loader.sectors(), stage.total(Counter::Entities)), (0, 0));
}

#[test]
fn a_creature_that_is_gone_is_replaced() {
    let mut stage = Stage::new(road(), 2);
    let actor = stage.join_at(100.0);
    let id = stage.actors[actor].session.entities().next().unwrap().id();
    assert!(stage.shards[1].monitor().act(Action::new(id, &Despawn::new()).unwrap()));
    stage.run_ms(200);
    assert_eq!(creatures(&stage), 9);
    stage.run_ms(5000);
    assert!(creatures(&stage) == 10 && stage.locate(id).is_none());
}

#[test]
fn a_long_walk_is_predicted_exactly_and_the_client_forgets_what_is_far_behind() {
    let mut stage = Stage::new(road(), 4);
    let actor = stage.join_at(240.0);
    stage.actors[actor].input = Input::walking(EAST);
    stage.run_ms(80_000);
    let session = &stage.actors[actor].session;
    assert!(stage.actors[actor].east_m() > 639.0 && session.stats().corrections == 0);
    let terrain = &session.map().unwrap().terrain;
    assert!(terrain.has_chunk([20, 0]) && !terrain.has_chunk([7, 0]));
}

#[test]
fn a_stalled_loader_holds_up_only_those_who_reach_the_edge() {
    let mut stage = Stage::new(game(&[plain("road", 2048, 32)]), 1);
    let (walker, stroller) = (stage.join_at(100.0), stage.join_at(10.0));
    stage.loader_stalled = true;
    stage.actors.iter_mut().for_each(|actor| actor.input = Input::walking(EAST));
    stage.run_ms(35_000);
    assert!(
        (253.0..256.0).contains(&stage.actors[walker].east_m())
            && stage.actors[stroller].east_m() > 184.0
    );
    assert!(stage.total(Counter::LoaderSilence) > 600);
    stage.loader_stalled = false;
    stage.run_ms(2000);
    stage.stand_still();
    stage.run_ms(2000);
    assert!(stage.actors[walker].east_m() > 260.0 && stage.total(Counter::LoaderSilence) == 0);
    stage.assert_views_are_true();
}

#[test]
fn the_far_corner_of_a_16_km_map_has_bridges_and_caves_to_stand_on_and_under() {
    let map = Map::generate(16_384, 1).unwrap();
    let planes = map.sector([63, 63]);
    let upper_floors = (0..1 << 16).filter(|cell| planes[(2 << 16) + cell] != Map::BLOCKED);
    let cells: Vec<_> = upper_floors.collect();
    let mut stage = Stage::new(game(&[map]), 4);
    let [below, above] = [0, 1].map(|player| stage.dial(player, None));
    stage.run_ms(1000);

    for &cell in cells.iter().step_by(cells.len() / 6) {
        let position = [cell % 256, cell / 256].map(|at| units((63 * 256 + at) as f32 + 0.5));
        for (actor, height) in [(below, None), (above, Some(i32::MAX))] {
            let to = Destination::new(Instance::default(), Some(position), height);
            assert!(
                stage.shards[0]
                    .monitor()
                    .act(Action::new(stage.actors[actor].id(), &Teleport::new(to)).unwrap())
            );
        }
        stage.run_ms(1000);
        let heights =
            [below, above].map(|actor| stage.body(stage.actors[actor].id()).position[2] / 128);
        assert_eq!(heights, [planes[cell], planes[(2 << 16) + cell]].map(i32::from));
        let seen = stage.actors[below].session.entity(stage.actors[above].id()).unwrap();
        assert_eq!(seen.pose().position[2], metres(heights[1] * 128));

        // Both jump about, against ceilings and over edges, as predicted.
        let corrections =
            |stage: &Stage| [below, above].map(|it| stage.actors[it].session.stats().corrections);
        let before = corrections(&stage);
        for turn in 0..8 {
            stage.actors.iter_mut().for_each(|actor| {
                actor.input = Input::walking(turn as f32 * 2.4);
                actor.input.buttons = Input::JUMP;
            });
            stage.run_ms(400);
        }
        stage.actors.iter_mut().for_each(|actor| actor.input = Input::default());
        assert_eq!(corrections(&stage), before);
    }
    let world = stage.locate(stage.actors[below].id()).unwrap().1;
    assert!(world.entities.column(world.game.kind).iter().any(|&kind| kind != Kind::PLAYER));
    assert!(stage.loader.sectors() <= 12, "{}", stage.loader.sectors());
}
