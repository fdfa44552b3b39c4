//! The sectors that one world has loaded.

use std::sync::Arc;

use throng_movement::{Barrier, Terrain};
use throng_navigation::Atlas;

use crate::{Level, Sector};

/// As much of a map as one world has loaded.
#[derive(Debug)]
pub struct Land {
    pub(crate) terrain: Terrain,
    pub(crate) atlas: Atlas,
    sectors: Vec<Option<Arc<Sector>>>,
}

impl Land {
    /// Nothing of `level`.
    pub fn new(level: &Level) -> Self {
        let terrain = level.outline().clone();
        Self { sectors: vec![None; terrain.sector_count()], atlas: Atlas::new(&terrain), terrain }
    }

    /// The collision grid. What has not been loaded is blocked.
    #[inline]
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// A sector, if it is loaded.
    pub fn sector(&self, sector: [u16; 2]) -> Option<&Arc<Sector>> {
        self.sectors[self.terrain.sector_index(sector)?].as_ref()
    }

    /// Puts a sector in, or takes it out.
    ///
    /// # Panics
    /// If it is off the map.
    pub fn set_sector(&mut self, at: [u16; 2], sector: Option<Arc<Sector>>) {
        self.terrain.set_sector(at, sector.as_ref().map(|sector| Arc::clone(&sector.floors)));
        self.atlas.set_sector(at, sector.as_ref().map(|sector| Arc::clone(&sector.chart)));
        self.sectors[self.terrain.sector_index(at).expect("the terrain took it")] = sector;
    }

    /// Replaces the barriers with those of the shut doors that the world has or sees.
    pub fn set_barriers(&mut self, barriers: impl Iterator<Item = Barrier>) {
        self.terrain.set_barriers(barriers);
    }

    pub(crate) fn sector_at(&self, point: [i32; 2]) -> Option<&Arc<Sector>> {
        self.sector(self.terrain.sector_at(point))
    }
}
