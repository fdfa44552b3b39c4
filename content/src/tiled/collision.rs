//! Which cells of a Tiled map are blocked.

use super::encoding;
use super::layers::Layers;
use super::tileset::{Tile, Tilesets};
use crate::error::MapError;
use crate::map::Map;

/// A cell is blocked if any layer blocks it, visible or not.
pub(super) fn floors(layers: &Layers, tilesets: &Tilesets) -> Result<Vec<i16>, MapError> {
    let mut floors = vec![0; layers.grid.size.cells()];
    for patch in &layers.patches {
        let gids = encoding::decode(patch)?;
        for (y, row) in (patch.corner[1]..).zip(gids.chunks(patch.size.width() as usize)) {
            for (x, &gid) in (patch.corner[0]..).zip(row) {
                let tile = tilesets.find(gid, &patch.content.place)?;
                if tile.is_some_and(|tile| blocks(tile, patch.is_collision))
                    && let Some(index) = layers.grid.index([x, y])
                {
                    floors[index] = Map::BLOCKED;
                }
            }
        }
    }
    Ok(floors)
}

fn blocks(tile: Tile, in_collision_layer: bool) -> bool {
    if in_collision_layer { !tile.is_walkable_marker() } else { tile.is_solid() }
}
