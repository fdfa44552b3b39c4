//! A map: a grid of floors, and the warps and spawns that lie on it.

use std::fmt;
use std::path::Path;

use crate::error::{Fault, MapError};
use crate::size::Size;
use crate::{generate, moving_ai, tiled};

/// A grid of floors with its warps and spawns. It has at least one cell and is within the
/// [limits](crate::limits).
#[derive(Clone, PartialEq, Eq)]
pub struct Map {
    name: String,
    size: Size,
    floors: Vec<i16>,
    warps: Vec<Warp>,
    spawns: Vec<Spawn>,
}

impl Map {
    /// The floor of a cell that nothing can enter.
    pub const BLOCKED: i16 = i16::MAX;

    /// Reads a Moving AI (`.map`) or Tiled (`.tmx`, `.tmj`, `.json`) map, chosen by the extension
    /// in any letter case. The map is named after the file and its floors are at height 0.
    ///
    /// # Errors
    /// The file, or a tileset or template that it names, is unreadable, malformed or past a limit.
    pub fn load(path: &Path) -> Result<Map, MapError> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("map") => moving_ai::load(&name, path),
            Some("tmx" | "tmj" | "json") => tiled::load(&name, path),
            _ => {
                let cure = "use a .map (Moving AI) or a .tmx, .tmj or .json (Tiled) file";
                Err(Fault::new("the extension names no map format", cure).in_file(path))
            }
        }
    }

    /// Makes a square map of level ground, terraced hills, obstacles and wildlife. The same side
    /// and seed give the same map on every machine.
    ///
    /// # Errors
    /// The side is below 16 cells, or the map would be past a limit.
    pub fn generate(side_cells: u32, seed: u64) -> Result<Map, MapError> {
        generate::map(side_cells, seed)
    }

    /// Makes a map without warps or spawns from [floors](Self::floors).
    ///
    /// # Errors
    /// The size is zero or past a limit, or there is not one floor for each cell.
    pub fn from_floors(
        name: &str,
        width: u32,
        height: u32,
        floors: Vec<i16>,
    ) -> Result<Map, MapError> {
        let size = Size::new(width.into(), height.into()).map_err(|fault| fault.in_file(name))?;
        if floors.len() != size.cells() {
            let cause = format!("{} floors do not fill {width} x {height} cells", floors.len());
            return Err(Fault::new(cause, format!("pass {} floors", size.cells())).in_file(name));
        }
        Ok(Self::new(name, size, floors))
    }

    pub(crate) fn new(name: &str, size: Size, floors: Vec<i16>) -> Self {
        assert_eq!(floors.len(), size.cells());
        Self { name: name.to_owned(), size, floors, warps: Vec::new(), spawns: Vec::new() }
    }

    pub(crate) fn with_objects(self, warps: Vec<Warp>, spawns: Vec<Spawn>) -> Self {
        Self { warps, spawns, ..self }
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

    /// Each cell's floor height in 1/32 m, or [`Map::BLOCKED`]. Cell (x, y) is at
    /// `y * width + x`, and row 0 is the file's first.
    pub fn floors(&self) -> &[i16] {
        &self.floors
    }

    /// Counts the cells that are not blocked.
    pub fn walkable(&self) -> usize {
        self.floors.iter().filter(|&&floor| floor != Self::BLOCKED).count()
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

/// A rectangle of at least one cell, wholly on its map. It may include blocked cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Area {
    /// The first column.
    pub x: u32,
    /// The first row.
    pub y: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

/// An area that sends whoever enters it elsewhere. The destination is as the file gives it: the
/// map may not exist, and the cell may not be on it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warp {
    /// The object's name, which may be empty.
    pub name: String,
    /// Where the warp is entered.
    pub area: Area,
    /// The name of the map that it leads to, or empty if it names none.
    pub destination_map: String,
    /// The column that it leads to, if it names one.
    pub destination_x: Option<u32>,
    /// The row that it leads to, if it names one.
    pub destination_y: Option<u32>,
}

/// An area where creatures of one kind live.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spawn {
    /// The kind of creature: the object's name, else its `monster_id`, else `creature`.
    pub creature: String,
    /// Where they appear.
    pub area: Area,
    /// How many live at once.
    pub count: u32,
}
