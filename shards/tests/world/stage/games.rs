//! The games that are played.

use throng_content::Map;
use throng_core::{Game, Tuning};

/// An open field, 256 m by 64 m. Two shards meet at x = 128 m.
pub fn field() -> Game {
    game(&[plain("field", 256, 64)])
}

pub fn game(maps: &[Map]) -> Game {
    Game::new(maps, Tuning::default()).unwrap()
}

pub fn plain(name: &str, width: u32, height: u32) -> Map {
    Map::from_floors(name, width, height, vec![0; (width * height) as usize]).unwrap()
}

/// A generated map with obstacles, hills and creatures.
pub fn wilds(side_m: u32, creatures: u32) -> Game {
    let mut tuning = Tuning::default();
    tuning.creatures = Some(creatures);
    Game::new(&[Map::generate(side_m, 1).unwrap()], tuning).unwrap()
}
