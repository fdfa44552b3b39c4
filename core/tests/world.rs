//! Storage, spawning and wandering.
#![allow(clippy::unwrap_used)]

use std::sync::Arc;

use throng_codec::quantise::units;
use throng_content::{Area, Map, Spawn, Warp};
use throng_core::{
    Audience, Context, Game, GameError, Ids, Instance, Kind, MapId, Navigator, Tuning, World,
};
use throng_movement::Terrain;

fn game(change: impl FnOnce(&mut Tuning)) -> Result<Game, GameError> {
    let mut tuning = Tuning::default();
    change(&mut tuning);
    Game::new(&[Map::generate(128, 1).unwrap()], tuning)
}

fn world() -> World {
    let game = Arc::new(game(|tuning| tuning.creatures = Some(100)).unwrap());
    let mut world = World::new(game, Instance::default(), Ids::new(0));
    world.land.set_sector([0, 0], Some(world.level().load([0, 0], world.game.rulebook()).into()));
    world
}

#[test]
fn a_handle_follows_its_entity_and_dies_with_it() {
    let mut world = world();
    let handles = [1, 2, 3].map(|kind| world.spawn(Kind(kind), [0; 3]));
    let first_id = world.entities.ids()[0];
    world.despawn(handles[0]);
    let reused = world.spawn(Kind(4), [0; 3]);
    world.despawn(handles[0]);

    assert_eq!(reused.index(), handles[0].index());
    let kind = |handle| {
        world.entities.row(handle).map(|row| world.entities.column(world.game.kind)[row].0)
    };
    assert_eq!(
        [handles[0], handles[1], handles[2], reused].map(kind),
        [None, Some(2), Some(3), Some(4)]
    );
    assert_eq!(world.changes.despawned, [first_id]);
}

#[test]
fn an_entity_takes_its_id_and_components_to_another_shard() {
    let mut game = game(|_| {}).unwrap();
    let odd = game.components.register::<[u8; 3]>("odd", Audience::Server).unwrap();
    let wide = game.components.register::<u64>("wide", Audience::Owner).unwrap();
    let game = Arc::new(game);
    let [mut from, mut to] =
        [0, 1].map(|shard| World::new(Arc::clone(&game), Instance::default(), Ids::new(shard)));
    for world in [&mut from, &mut to] {
        (0..3).for_each(|_| _ = world.spawn(Kind::PLAYER, [0; 3]));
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
fn no_journey_ends_in_a_wall_or_off_the_map() {
    let (world, mut random) = (world(), fastrand::Rng::with_seed(1));
    let wanted = (0..128).map(|at| [units(at as f32); 2]).chain([[i32::MAX; 2], [i32::MIN; 2]]);
    for (index, wanted) in wanted.enumerate() {
        let to = throng_core::Destination::new(world.instance, Some(wanted), Some(wanted[0]));
        let load = |at| Arc::clone(world.land.sector(at).unwrap());
        let [x, y, z] = world.level().landing_place(&to, &mut random, load);
        assert!(z != Terrain::WALL && z == world.land.terrain().gap(x, y, z).ground);
        assert!(index >= 128 || x.abs_diff(wanted[0]) < 6 << 12);
    }
}

#[test]
fn a_spawn_is_divided_among_its_sectors_by_their_walkable_ground() {
    let floors =
        (0..768 * 64).map(|cell| if (128..512).contains(&(cell % 768)) { Map::BLOCKED } else { 0 });
    let map = Map::from_floors("ford", 768, 64, floors.collect()).unwrap();
    let map = map.with_spawn(Spawn::new("heron", Area::new(0, 0, 768, 64), 100)).unwrap();
    let game = Game::new(&[map], Tuning::default()).unwrap();
    let herds = [0, 1, 2]
        .map(|column| game.level(MapId::START).load([column, 0], game.rulebook()).placements.len());
    assert_eq!(herds, [33, 0, 67]);
}

#[test]
fn warps_to_a_missing_map_or_off_their_map_are_listed() {
    let warps = [("", Some([7, 7])), ("", Some([8, 7])), ("attic", None), ("", None)];
    let mut map = Map::from_floors("yard", 8, 8, vec![0; 64]).unwrap();
    for (x, (to, cell)) in (0..).zip(warps) {
        map = map.with_warp(Warp::new(Area::new(x, 0, 1, 1), to, cell)).unwrap();
    }
    let game = Game::new(&[map], Tuning::default()).unwrap();
    let level = game.level(MapId::START);
    assert!(level.dead_ends() == ["attic"] && level.misdirected_warps() == [[1, 0]]);
}

#[test]
fn creatures_turn_every_one_to_three_seconds_and_rest_when_told() {
    let mut world = world();
    let (game, mut navigator) = (Arc::clone(&world.game), Navigator::default());
    let mut host = throng_core::hosting::Host::default();
    let mut context = Context::new(&game, game.rulebook(), &(), &mut navigator, &mut host, &());
    for placement in &world.level().load([0, 0], game.rulebook()).placements {
        world.place(&mut context, placement, Some(0));
    }
    assert_eq!(world.entities.len(), 100);
    let mut step = |world: &mut World| {
        world.step(&mut context);
        world.tick += 1;
    };
    step(&mut world);
    let mut turned = [0; 100];
    for tick in 1..1200 {
        let before = world.entities.inputs().to_vec();
        step(&mut world);
        for (row, turned) in turned.iter_mut().enumerate() {
            assert!(
                world.entities.motion().body(row).position[2] < 100 << 12 && tick - *turned <= 181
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
    step(&mut world);
    assert_eq!(moving(&world), 0);
    world.creatures_resting = false;
    (0..180).for_each(|_| step(&mut world));
    assert!(moving(&world) > 80);
}

#[test]
fn impossible_games_are_refused() {
    assert_eq!(game(|tuning| tuning.tick_hz = 0).err(), Some(GameError::TickRate(0)));
    assert_eq!(game(|tuning| tuning.cell_m = 3.0).err(), Some(GameError::CellSize(3.0)));
    assert!(matches!(game(|tuning| tuning.speed_m_per_s = f32::NAN), Err(GameError::Speed(..))));
    let walls = Map::from_floors("walls", 1, 1, vec![Map::BLOCKED]).unwrap();
    assert_eq!(
        Game::new(std::slice::from_ref(&walls), Tuning::default()).err(),
        Some(GameError::NothingWalkable("walls".into()))
    );
    assert_eq!(
        Game::new(&[walls.clone(), walls], Tuning::default()).err(),
        Some(GameError::DuplicateMap("walls".into()))
    );
    assert_eq!(Game::new(&[], Tuning::default()).err(), Some(GameError::MapCount(0)));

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
