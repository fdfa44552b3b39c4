//! A small game in which a border and two warps are a few steps from the start.

use std::sync::{Arc, LazyLock};

use throng_codec::limits::FIRST_GAME_TAG;
use throng_codec::{Channel, wire_structs};
use throng_content::{Area, Map, MapError, Warp};
use throng_core::{Destination, Game, Tuning};

/// Two shards meet at x = 24 m, so players change shard at 22 m and at 26 m.
pub const START_M: [f32; 2] = [23.5, 8.0];

/// A message with this tag comes back to its sender.
pub const ECHO_TAG: u32 = FIRST_GAME_TAG + 1;

wire_structs! {
    /// Takes its sender wherever it asks.
    pub struct Travel = 1024 {
        /// Where to.
        to: Destination,
    }
}

pub static GAME: LazyLock<Arc<Game>> = LazyLock::new(|| {
    let mut tuning = Tuning::default();
    tuning.creatures = Some(3);
    let maps = maps().expect("the maps are sound");
    let mut game = Game::new(&maps, tuning).expect("the maps are walkable");
    let travel = game.on_message(FIRST_GAME_TAG, |world, sender, envelope| {
        if let Ok(Travel { to }) = envelope.decode() {
            world.travel(sender, to);
        }
    });
    let echo = game.on_message(ECHO_TAG, |world, sender, envelope| {
        _ = world.outbox.push_envelope(sender, Channel::Ordered, envelope);
    });
    travel.and(echo).expect("the tags are free");
    game.into()
});

fn maps() -> Result<[Map; 3], MapError> {
    let door = |x, map, cell| Warp::new(Area::new(x, 0, 1, 16), map, Some(cell));
    let mut private = door(27, "inn", [4, 8]);
    private.private = true;
    let field = Map::from_floors("field", 48, 16, vec![0; 48 * 16])?;
    let planes = [0, 64, 72].map(|height| vec![height; 16 * 16]);
    let inn = Map::from_planes("inn", 16, 16, planes.into())?;
    // Large enough to be seamless, and to have chunks that are not loaded or out of reach.
    let road = Map::from_floors("road", 2048, 16, vec![0; 2048 * 16])?;
    Ok([
        field.with_warp(door(20, "inn", [4, 8]))?.with_warp(private)?,
        inn.with_warp(door(2, "field", [25, 8]))?.with_warp(door(6, "road", [1024, 8]))?,
        road,
    ])
}
