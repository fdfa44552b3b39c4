//! Storage, spawning and wandering.
#![allow(clippy::unwrap_used)]

use std::sync::Arc;

use throng_codec::quantise::units;
use throng_content::Map;
use throng_core::{Audience, Game, GameError, Kind, Tuning, World};
use throng_movement::Terrain;

fn game(change: impl FnOnce(&mut Tuning)) -> Result<Game, GameError> {
    let mut tuning = Tuning::default();
    change(&mut tuning);
    Game::new(&Map::generate(128, 1).unwrap(), tuning)
}

fn world() -> World {
    World::new(Arc::new(game(|tuning| tuning.creatures = Some(100)).unwrap()), 0)
}

#[test]
fn a_handle_follows_its_entity_and_dies_with_it() {
    let mut world = world();
    let handles = [1, 2, 3].map(|kind| world.spawn(Kind(kind), None));
    let first_id = world.entities.ids()[0];
    world.despawn(handles[0]);
    let reused = world.spawn(Kind(4), None);
    world.despawn(handles[0]);

    assert_eq!(reused.index(), handles[0].index());
    let kind = |handle| {
        world.entities.row(handle).map(|row| world.entities.column(world.game.kind)[row].0)
    };
    assert_eq!(
        [handles[0], handles[1], handles[2], reused].map(kind),
        [None, Some(2), Some(3), Some(4)]
    );
    assert_eq!(world.take_despawned().collect::<Vec<_>>(), [first_id]);
}

#[test]
fn an_entity_takes_its_id_and_components_to_another_shard() {
    let mut game = game(|_| {}).unwrap();
    let odd = game.components.register::<[u8; 3]>("odd", Audience::Server).unwrap();
    let wide = game.components.register::<u64>("wide", Audience::Owner).unwrap();
    let game = Arc::new(game);
    let [mut from, mut to] = [0, 1].map(|shard| World::new(Arc::clone(&game), shard));
    for world in [&mut from, &mut to] {
        (0..3).for_each(|_| _ = world.spawn(Kind::PLAYER, None));
    }
    from.entities.set(1, odd, [1, 2, 3]);
    from.entities.set(1, wide, u64::MAX);
    from.entities.sights_mut()[1].hidden_by = 4;
    let (id, body, mut bytes) =
        (from.entities.ids()[1], from.entities.motion().body(1), Vec::new());
    assert!(!to.entities.ids().contains(&id));

    let traveller = from.entities.depart(1, &mut bytes);
    let handle = to.entities.arrive(&traveller, &mut &bytes[..]);
    let (entities, row) = (&to.entities, to.entities.row(handle).unwrap());
    assert_eq!(
        (entities.ids()[row], entities.motion().body(row), entities.sights()[row].hidden_by),
        (id, body, 4)
    );
    assert_eq!((entities.column(odd)[row], entities.column(wide)[row]), ([1, 2, 3], u64::MAX));
    assert_eq!(from.entities.column(wide), [0, 0]);
}

#[test]
fn nothing_spawns_in_a_wall_or_off_the_map() {
    let mut world = world();
    let wanted = (0..128).map(|at| [units(at as f32); 2]).chain([[i32::MAX; 2], [i32::MIN; 2]]);
    for (row, wanted) in wanted.enumerate() {
        world.spawn(Kind::PLAYER, Some(wanted));
        let [x, y, z] = world.entities.motion().body(row).position;
        assert!(z != Terrain::WALL && z == world.game.level.terrain().ground(x, y));
        assert!(row >= 128 || x.abs_diff(wanted[0]) < 6 << 12);
    }
}

#[test]
fn creatures_turn_every_one_to_three_seconds_and_rest_when_told() {
    let mut world = world();
    for placement in Arc::clone(&world.game).level.creatures(1) {
        world.spawn_creature(&placement);
    }
    assert_eq!(world.entities.len(), 100);
    world.step(0);
    let mut turned = [0; 100];
    for tick in 1..1200 {
        let before = world.entities.inputs().to_vec();
        world.step(tick);
        for (row, turned) in turned.iter_mut().enumerate() {
            assert!(
                world.entities.motion().body(row).position[2] < 100 << 12 && tick - *turned <= 180
            );
            if world.entities.inputs()[row] != before[row] {
                assert!(tick - std::mem::replace(turned, tick) >= 60);
            }
        }
    }
    let moving = |world: &World| {
        (0..100).filter(|&row| world.entities.motion().body(row).velocity != [0; 3]).count()
    };
    assert!(moving(&world) > 80);
    world.creatures_resting = true;
    world.step(1200);
    assert_eq!(moving(&world), 0);
    world.creatures_resting = false;
    world.step(1201);
    assert!(moving(&world) > 80);
}

#[test]
fn impossible_games_are_refused() {
    assert_eq!(game(|tuning| tuning.tick_hz = 0).err(), Some(GameError::TickRate(0)));
    assert_eq!(game(|tuning| tuning.cell_m = 3.0).err(), Some(GameError::CellSize(3.0)));
    assert!(matches!(game(|tuning| tuning.speed_m_per_s = f32::NAN), Err(GameError::Speed(..))));
    let walls = Map::from_floors("walls", 1, 1, vec![Map::BLOCKED]).unwrap();
    assert_eq!(Game::new(&walls, Tuning::default()).err(), Some(GameError::NothingWalkable));

    let mut components = game(|_| {}).unwrap().components;
    assert!(matches!(
        components.register::<u8>("kind", Audience::Server),
        Err(GameError::DuplicateComponent(_))
    ));
    assert!(matches!(
        components.register::<[u8; 200]>("big", Audience::Owner),
        Err(GameError::NoRoomForComponent(_))
    ));
}
