//! A map as the game uses it. It holds no terrain itself, and makes sectors on demand.

mod cells;
mod places;
mod sector;
mod warp;

use std::collections::BTreeMap;

use throng_codec::Physics;
use throng_codec::quantise::units;
use throng_content::Map;
use throng_movement::Terrain;
use throng_movement::limits::{CELL_SHIFTS, MAX_PLANES, SECTOR_CELLS};

pub(crate) use self::cells::Cells;
pub(crate) use self::places::place_near;
pub use self::sector::{Placement, Sector};
use self::warp::Warp;
pub(crate) use self::warp::is_at_height;
use crate::{GameError, MapId, Tuning};

const _: () = {
    assert!(Map::BLOCKED == Terrain::BLOCKED);
    assert!(throng_content::limits::SECTOR_CELLS as usize == SECTOR_CELLS);
    assert!(2 * throng_content::limits::MAX_FLOORS - 1 == MAX_PLANES);
    use throng_content::limits::{BODY_STEPS, DRAUGHT_STEPS};
    use throng_movement::limits::{HEIGHT_UNITS, SWIM_DEPTH_UNITS, UNITS_PER_FLOOR_STEP};
    assert!(BODY_STEPS as i32 == HEIGHT_UNITS / UNITS_PER_FLOOR_STEP);
    assert!(DRAUGHT_STEPS as i32 == SWIM_DEPTH_UNITS / UNITS_PER_FLOOR_STEP);
};

/// A map as the game uses it.
#[derive(Debug)]
pub struct Level {
    id: MapId,
    map: Map,
    outline: Terrain,
    whole: Cells,
    walkable: u64,
    physics: Physics,
    warps: Vec<Warp>,
    dead_ends: Vec<String>,
    misdirected: Vec<[u32; 2]>,
    seed: u64,
}

impl Level {
    pub(crate) fn new(
        map: &Map,
        (maps, ids): (&[Map], &BTreeMap<String, MapId>),
        water_m: Option<f32>,
        tuning: &Tuning,
    ) -> Result<Self, GameError> {
        let (id, cells) = (ids[map.name()], [map.width(), map.height()]);
        let outline = CELL_SHIFTS
            .into_iter()
            .find(|shift| 1 << shift == units(tuning.cell_m))
            .and_then(|shift| Terrain::new(cells, shift))
            .ok_or(GameError::CellSize(tuning.cell_m))?;
        let (whole, walkable) =
            (Cells { min: [0; 2], max: cells.map(u32::cast_signed) }, map.walkable());
        if walkable == 0 {
            return Err(GameError::NothingWalkable(map.name().into()));
        }

        let (mut warps, mut dead_ends, mut misdirected) = (Vec::new(), Vec::new(), Vec::new());
        for warp in map.warps() {
            let name = &warp.destination_map;
            match if name.is_empty() { Some(&id) } else { ids.get(name) } {
                Some(&to) => {
                    warps.push(Warp::new(warp, to, &outline));
                    misdirected.extend(
                        misses(warp, &maps[usize::from(to.0)])
                            .then_some([warp.area.x, warp.area.y]),
                    );
                }
                None => dead_ends.push(name.clone()),
            }
        }
        dead_ends.sort();
        dead_ends.dedup();

        let mut physics = throng_movement::physics(tuning.tick_hz);
        physics.water = water_m.map_or(physics.water, units);
        let (map, walkable, seed) =
            (map.clone(), walkable as u64, tuning.seed ^ u64::from(id.0) << 16);
        Ok(Self { id, map, outline, whole, walkable, physics, warps, dead_ends, misdirected, seed })
    }

    /// The map's name.
    pub fn name(&self) -> &str {
        self.map.name()
    }

    /// The map's size and its division into sectors, as a terrain without any floors.
    #[inline]
    pub fn outline(&self) -> &Terrain {
        &self.outline
    }

    /// The constants of the movement step on it.
    #[inline]
    pub fn physics(&self) -> &Physics {
        &self.physics
    }

    /// The share of a sector's cells that have a floor.
    pub fn walkable_share(&self, sector: [u16; 2]) -> f64 {
        let cells = self.whole.within(sector).count();
        f64::from(self.map.walkable_in(sector.map(u32::from))) / cells.max(1) as f64
    }

    /// The maps that its warps name and the game lacks. Those warps do nothing.
    pub fn dead_ends(&self) -> &[String] {
        &self.dead_ends
    }

    /// The first cell of each warp that names half a cell, or one off its destination. Those warps
    /// lead to anywhere on that map.
    pub fn misdirected_warps(&self) -> &[[u32; 2]] {
        &self.misdirected
    }

    pub(crate) fn has_warps(&self) -> bool {
        !self.warps.is_empty()
    }
}

fn misses(warp: &throng_content::Warp, to: &Map) -> bool {
    match (warp.destination_x, warp.destination_y) {
        (Some(x), Some(y)) => x >= to.width() || y >= to.height(),
        (x, y) => x.or(y).is_some(),
    }
}
