//! Makes the shards of a world and wires them together.

use std::sync::Arc;

use throng_core::Game;
use throng_netio::{Gate, GateSettings};

use crate::lanes::wire_all;
use crate::{Layout, Settings, SettingsError, Shard};

/// The shard that admits `player`, which its tokens must name. One shard then sees all of a
/// player's connections, and can end an old one when a new one arrives.
pub fn home_shard(player: u64, shards: usize) -> u8 {
    (player % shards as u64) as u8
}

/// Makes the shards of a world, each with the creatures of its region.
///
/// `entropy` is called once for each shard. On a real server it must return fresh bytes from the
/// operating system's random source.
pub fn build(
    game: Game,
    settings: Settings,
    gate: &GateSettings,
    mut entropy: impl FnMut() -> [u8; 32],
) -> Result<Vec<Shard>, SettingsError> {
    settings.check(game.tuning().tick_hz)?;
    let game = Arc::new(game);
    let layout = Layout::new(game.level.terrain(), settings.shards);

    let mut shards: Vec<_> = (0..)
        .zip(wire_all(settings.shards))
        .map(|(index, lanes)| {
            let gate = Gate::new(gate.clone(), index, entropy());
            Shard::new(index, Arc::clone(&game), settings, layout.clone(), gate, lanes)
        })
        .collect();
    for placement in game.level.creatures(game.tuning().seed) {
        shards[usize::from(layout.owner(placement.position))]
            .world_mut()
            .spawn_creature(&placement);
    }
    Ok(shards)
}
