//! What is loaded at a time: one square of a map, with the warps and the creatures on it.

use std::sync::Arc;

use fastrand::Rng;
use throng_movement::Floors;

use super::places::place_within;
use super::warp::Warp;
use super::{Level, Spawn};
use crate::Kind;

/// Where a creature starts, and the area that it keeps to.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Placement {
    /// What it is.
    pub kind: Kind,
    /// Where it starts, in units.
    pub position: [i32; 3],
    /// The north-west and the south-east corner of its area, in units.
    pub area: [[i32; 2]; 2],
}

/// One square of a map. It never changes, so all worlds share it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Sector {
    /// The creatures that live in it.
    pub creatures: Vec<Placement>,
    pub(crate) floors: Arc<Floors>,
    pub(crate) warps: Vec<Warp>,
}

impl Level {
    /// Makes a sector, the same each time. This takes about a millisecond, so it is not for a tick.
    ///
    /// # Panics
    /// If it is off the map.
    pub fn load(&self, at: [u16; 2]) -> Sector {
        let floors = Floors::from_planes(&self.map.sector(at.map(u32::from)));
        let floors = Arc::new(floors.expect("a map's sectors are whole"));
        let mut terrain = self.outline.clone();
        terrain.set_sector(at, Some(Arc::clone(&floors)));

        let mut random =
            Rng::with_seed(self.seed ^ u64::from(at[0]) << 32 ^ u64::from(at[1]) << 48);
        let mut creatures = Vec::new();
        for spawn in self.spawns.iter().filter(|spawn| spawn.cells.within(at).count() > 0) {
            let cells = spawn.cells.within(at);
            let area =
                [cells.min, cells.max].map(|corner| corner.map(|at| at << terrain.cell_shift()));
            // A spawn that lies wholly inside walls places nothing.
            let places = (0..self.share(spawn, at))
                .map_while(|_| place_within(&terrain, cells, spawn.height, &mut random));
            creatures.extend(places.map(|position| Placement { kind: spawn.kind, position, area }));
        }
        let warps = self.warps.iter().filter(|warp| warp.cells.within(at).count() > 0);
        Sector { creatures, floors, warps: warps.copied().collect() }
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
