//! The sectors that one world has loaded.

use std::sync::Arc;

use throng_movement::Terrain;

use crate::{Level, Sector};

/// As much of a map as one world has loaded.
#[derive(Debug)]
pub struct Land {
    terrain: Terrain,
    sectors: Vec<Option<Arc<Sector>>>,
}

impl Land {
    /// Nothing of `level`.
    pub fn new(level: &Level) -> Self {
        let terrain = level.outline().clone();
        Self { sectors: vec![None; terrain.sector_count()], terrain }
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
        self.sectors[self.terrain.sector_index(at).expect("the terrain took it")] = sector;
    }

    pub(crate) fn sector_at(&self, point: [i32; 2]) -> Option<&Arc<Sector>> {
        self.sector(self.terrain.sector_at(point))
    }
}
