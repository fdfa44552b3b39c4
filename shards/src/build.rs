//! Makes the shards of a game and wires them together.

use std::sync::Arc;

use throng_core::{Game, Instance, MapId};
use throng_netio::{Gate, GateSettings};

use crate::lanes::Peers;
use crate::{Layout, Loader, Settings, SettingsError, Shard};

/// Makes the shards of a game, and the loader without which nobody can enter it.
///
/// `entropy` is called once for each shard. On a real server it must return fresh bytes from the
/// operating system's random source.
pub fn build(
    game: Arc<Game>,
    settings: Settings,
    gate: &GateSettings,
    mut entropy: impl FnMut() -> [u8; 32],
) -> Result<(Vec<Shard>, Loader), SettingsError> {
    settings.check(game.tuning().tick_hz)?;
    let maps = (0..game.levels().len() as u16).map(MapId);
    let layouts: Vec<_> = maps
        .filter(|&map| game.is_seamless(Instance::shared(map)))
        .map(|map| (map, Layout::first(game.level(map), settings.shards)))
        .collect();

    let mut loader = Loader::new(Arc::clone(&game));
    let shards = (0..).zip(Peers::wire_all(settings.shards, settings.ring_batches));
    let shards = shards.map(|(index, peers)| {
        let gate = Gate::new(gate.clone(), index, entropy());
        Shard::new(index, Arc::clone(&game), settings, &layouts, gate, peers, loader.connect())
    });
    Ok((shards.collect(), loader))
}
