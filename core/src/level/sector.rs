//! What is loaded at a time: one square of a map, with the warps and the creatures on it.

use std::sync::Arc;

use fastrand::Rng;
use throng_codec::Key;
use throng_movement::{Floors, Terrain};
use throng_navigation::Chart;

use super::Level;
use super::places::{place_near, place_within};
use super::warp::Warp;
use crate::rulebook::Spawn;
use crate::{Kind, Rulebook};

/// Where a creature or an object starts, and the area that it keeps to or fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Placement {
    /// Names it on its map, also after a reload or a restart.
    pub key: u64,
    /// What it is.
    pub kind: Kind,
    /// Where it starts, in units.
    pub position: [i32; 3],
    /// The north-west and the south-east corner of its area, in units.
    pub area: [[i32; 2]; 2],
    /// Its [marks](crate::realm::Mark) go to the realm.
    pub is_persistent: bool,
    /// It is there while it has a mark, too.
    pub is_object: bool,
    /// None if it comes from the map's own file.
    pub(crate) spawn: Key,
    /// An object's type, so that a reload which changes that replaces it.
    form: u8,
}

/// One square of a map. It never changes, so all worlds share it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Sector {
    /// The creatures and objects in it.
    pub placements: Vec<Placement>,
    /// The version of the content that those come from.
    pub version: u64,
    pub(crate) floors: Arc<Floors>,
    pub(crate) chart: Arc<Chart>,
    pub(crate) warps: Vec<Warp>,
}

impl Level {
    /// Makes a sector, the same each time. This takes milliseconds, so it is not for a tick.
    ///
    /// # Panics
    /// If it is off the map.
    pub fn load(&self, at: [u16; 2], rulebook: &Rulebook) -> Sector {
        let floors = Floors::from_planes(&self.map.sector(at.map(u32::from)));
        let floors = Arc::new(floors.expect("a map's sectors are whole"));
        let mut terrain = self.outline.clone();
        terrain.set_sector(at, Some(Arc::clone(&floors)));

        let spawns = rulebook.sheet(self.id).spawns.iter();
        let spawns = spawns.filter(|spawn| spawn.cells.within(at).count() > 0);
        let warps = self.warps.iter().filter(|warp| warp.cells.within(at).count() > 0);
        Sector {
            placements: spawns.flat_map(|spawn| self.place(spawn, at, &terrain)).collect(),
            version: rulebook.version(),
            chart: Chart::new(&terrain, at).into(),
            floors,
            warps: warps.copied().collect(),
        }
    }

    /// A spawn that lies wholly inside walls places nothing.
    fn place(&self, spawn: &Spawn, at: [u16; 2], terrain: &Terrain) -> Vec<Placement> {
        let name = u64::from(spawn.number) << 32 | u64::from(at[0]) << 16 | u64::from(at[1]);
        let (mut keys, mut random) = (Rng::with_seed(name), Rng::with_seed(self.seed ^ !name));
        let part = spawn.cells.within(at);
        let (cells, places): (_, Vec<_>) = if spawn.fills_its_area() {
            let middle = Some(spawn.cells.middle()).filter(|&cell| part.contains(cell));
            let place = |cell| {
                place_near(terrain, terrain.centre_of(cell), spawn.height)
                    .or_else(|| place_within(terrain, part, spawn.height, &mut random))
            };
            (spawn.cells, middle.and_then(place).into_iter().collect())
        } else {
            let place = |_| place_within(terrain, part, spawn.height, &mut random);
            (part, (0..self.share(spawn, at)).map_while(place).collect())
        };
        let area = [cells.min, cells.max].map(|corner| corner.map(|at| at << terrain.cell_shift()));
        let Spawn { kind, key: spawn, is_persistent, object, .. } = *spawn;
        let (is_object, form) = (object.is_some(), object.map_or(0, |it| it as u8));
        let placement = |position| {
            let key = keys.u64(..) >> 1 | 1;
            Placement { key, kind, position, area, is_persistent, is_object, spawn, form }
        };
        places.into_iter().map(placement).collect()
    }

    /// How many of a spawn's creatures live in a sector. They are divided by walkable ground, and
    /// the shares add up to the count.
    fn share(&self, spawn: &Spawn, at: [u16; 2]) -> u64 {
        let ground = |sector| {
            (spawn.cells.within(sector).count() as f64 * self.walkable_share(sector)).ceil() as u64
        };
        let before: u64 = spawn.cells.sectors().take_while(|&other| other != at).map(ground).sum();
        let total = spawn.cells.sectors().map(ground).sum::<u64>().max(1);
        let creatures_on = |ground: u64| u64::from(spawn.count) * ground / total;
        creatures_on(before + ground(at)) - creatures_on(before)
    }
}
