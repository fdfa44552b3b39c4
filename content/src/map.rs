//! A map: sectors of floors, and the warps and spawns that lie on them.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::error::{Fault, MapError};
use crate::limits::{MAX_NAME_BYTES, MAX_OBJECTS, MAX_SPAWN_COUNT};
use crate::marker::{Area, Spawn, Warp};
use crate::origin::Origin;
use crate::paint::Stroke;
use crate::size::Size;
use crate::terrain::Terrain;
use crate::{generate, grid, moving_ai, planes, tiled};

/// A grid of cells with its warps and spawns. It has at least one cell and is within the
/// [limits](crate::limits). Clones share their contents.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Map {
    name: Arc<str>,
    size: Size,
    terrain: Terrain,
    walkable: usize,
    warps: Arc<Vec<Warp>>,
    spawns: Arc<Vec<Spawn>>,
}

impl Map {
    /// In a plane of floors, no such floor; in a plane of ceilings, no ceiling. Nothing can enter
    /// a cell that lacks floor 0.
    pub const BLOCKED: i16 = i16::MAX;

    /// Reads a Moving AI (`.map`), Tiled (`.tmx`, `.tmj`, `.json`) or baked (`.grid`) map, chosen by the extension
    /// in any letter case. The map is named after the file.
    ///
    /// # Errors
    /// The file, or a tileset or template that it names, is unreadable, malformed or past a limit.
    pub fn load(path: &Path) -> Result<Map, MapError> {
        Self::read(Origin::Anywhere, path)
    }

    pub(crate) fn read(origin: Origin, path: &Path) -> Result<Map, MapError> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("grid") => grid::load(&name, origin, path),
            Some("map") => moving_ai::load(&name, origin, path),
            Some("tmx" | "tmj" | "json") => tiled::load(&name, origin, path),
            _ => {
                let cure =
                    "use a .map (Moving AI), a .tmx, .tmj or .json (Tiled) or a .grid (baked) file";
                Err(Fault::new("the extension names no map format", cure).in_file(path))
            }
        }
    }

    /// Makes a square map of level ground, terraced hills, obstacles, bridges, caves and wildlife.
    /// It holds no floors: each [sector](Self::sector) is generated when it is asked for. The same
    /// side and seed give the same map on every machine.
    ///
    /// # Errors
    /// The side is below 16 cells, or the map would be past a limit.
    pub fn generate(side_cells: u32, seed: u64) -> Result<Map, MapError> {
        generate::map(side_cells, seed)
    }

    /// Makes a map without warps or spawns from one floor a cell: its height in 1/32 m, or
    /// [`Map::BLOCKED`]. Cell (x, y) is at `y * width + x`.
    ///
    /// # Errors
    /// The size is zero or past a limit, or there is not one floor for each cell.
    pub fn from_floors(
        name: &str,
        width: u32,
        height: u32,
        floors: Vec<i16>,
    ) -> Result<Map, MapError> {
        Self::from_planes(name, width, height, vec![floors])
    }

    /// Makes a map without warps or spawns from planes like those of a [sector](Self::sector),
    /// each of `width` x `height` values.
    ///
    /// # Errors
    /// The size is zero or past a limit, there are not 1, 3, 5 or 7 planes of that size, or a
    /// cell's values are out of order or follow a [`Map::BLOCKED`].
    pub fn from_planes(
        name: &str,
        width: u32,
        height: u32,
        planes: Vec<Vec<i16>>,
    ) -> Result<Map, MapError> {
        let size = Size::new(width.into(), height.into()).map_err(|fault| fault.in_file(name))?;
        planes::check(size, &planes).map_err(|fault| fault.in_file(name))?;
        Ok(Self::new(name, size, Terrain::Packed(planes::pack(size, &planes).collect())))
    }

    pub(crate) fn new(name: &str, size: Size, terrain: Terrain) -> Self {
        let walkable =
            size.sector_areas().map(|area| terrain.walkable_in(size, area) as usize).sum();
        let (warps, spawns) = Default::default();
        Self { name: name.into(), size, terrain, walkable, warps, spawns }
    }

    pub(crate) fn with_objects(self, warps: Vec<Warp>, spawns: Vec<Spawn>) -> Self {
        Self { warps: warps.into(), spawns: spawns.into(), ..self }
    }

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    pub(crate) fn painted(self, strokes: Vec<Stroke>) -> Self {
        let Self { terrain, walkable, .. } =
            Self::new("", self.size, Terrain::Painted((self.terrain, strokes).into()));
        Self { terrain, walkable, ..self }
    }

    /// The same map under another name.
    pub fn named(self, name: &str) -> Map {
        Self { name: name.into(), ..self }
    }

    /// Adds a warp after the others.
    ///
    /// # Errors
    /// Its area is empty or not wholly on the map, or it is past a limit.
    pub fn with_warp(mut self, warp: Warp) -> Result<Map, MapError> {
        self.admit("warp", warp.area, &[&warp.name, &warp.destination_map])?;
        Arc::make_mut(&mut self.warps).push(warp);
        Ok(self)
    }

    /// Adds a spawn after the others.
    ///
    /// # Errors
    /// Its area is empty or not wholly on the map, or it is past a limit.
    pub fn with_spawn(mut self, spawn: Spawn) -> Result<Map, MapError> {
        self.admit("spawn", spawn.area, &[&spawn.creature])?;
        let creatures: u32 = self.spawns.iter().map(|spawn| spawn.count).sum();
        if spawn.count > MAX_SPAWN_COUNT - creatures {
            let cause = format!("the spawns are past the limit of {MAX_SPAWN_COUNT} creatures");
            return Err(Fault::new(cause, "lower their counts").in_file(self.name()));
        }
        Arc::make_mut(&mut self.spawns).push(spawn);
        Ok(self)
    }

    fn admit(&self, kind: &str, area: Area, names: &[&str]) -> Result<(), MapError> {
        let refuse = |cause: String, cure: &str| Err(Fault::new(cause, cure).in_file(self.name()));
        if !self.size.holds(area) {
            let Area { x, y, width, height } = area;
            let cause =
                format!("a {kind} of {width} x {height} cells at ({x}, {y}) is not on the map");
            return refuse(
                cause,
                &format!("give it at least one cell, within {} x {}", self.width(), self.height()),
            );
        }
        if names.iter().any(|name| name.len() > MAX_NAME_BYTES) {
            return refuse(
                format!("a name in a {kind} is past the limit of {MAX_NAME_BYTES} bytes"),
                "shorten it",
            );
        }
        if self.warps.len() + self.spawns.len() >= MAX_OBJECTS {
            return refuse(
                format!("the map is past the limit of {MAX_OBJECTS} objects"),
                "remove objects or split the map",
            );
        }
        Ok(())
    }

    /// The file's name without its extension, or `generated`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of cells in a row.
    pub fn width(&self) -> u32 {
        self.size.width()
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.size.height()
    }

    /// Builds the sector whose top left cell is `sector` times
    /// [`SECTOR_CELLS`](crate::limits::SECTOR_CELLS).
    ///
    /// It is 1, 3, 5 or 7 planes back to back, as few as it needs, each of 256 x 256 heights in
    /// 1/32 m, row by row. They are floor 0 (the lowest), the ceiling above it, floor 1, and so on.
    /// A cell's values ascend, `floor < ceiling <= next floor`, until one is [`Map::BLOCKED`], and
    /// then so are the rest. A ceiling with no floor above it is solid rock. Cells off the map are
    /// blocked.
    pub fn sector(&self, sector: [u32; 2]) -> Vec<i16> {
        self.terrain.sector(self.size, sector)
    }

    /// The number of cells with a floor in a sector, without building it.
    pub fn walkable_in(&self, sector: [u32; 2]) -> u32 {
        self.size.sector_area(sector).map_or(0, |area| self.terrain.walkable_in(self.size, area))
    }

    /// The number of cells with a floor.
    pub fn walkable(&self) -> usize {
        self.walkable
    }

    /// The warps, in the file's order.
    pub fn warps(&self) -> &[Warp] {
        &self.warps
    }

    /// The spawns, in the file's order.
    pub fn spawns(&self) -> &[Spawn] {
        &self.spawns
    }
}

/// Leaves out the floors, of which there may be millions.
impl fmt::Debug for Map {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Map")
            .field("name", &self.name)
            .field("size", &self.size)
            .field("warps", &self.warps)
            .field("spawns", &self.spawns)
            .finish_non_exhaustive()
    }
}
