//! What the layers draw in one sector. It takes memory by what is drawn, not by the sector's size,
//! because every sector's sketch is held until the last layer has been read.

use std::ops::Range;

use super::layers::Elevation;
use super::levels::{Level, Levels};
use crate::error::MapError;
use crate::limits::{MAX_FLOORS, SECTOR_CELLS};
use crate::map::Map;
use crate::marker::Area;
use crate::sector::{PLANE_CELLS, Sector};

const WORD_BITS: usize = u64::BITS as usize;

/// Cells are numbered as in a plane.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Sketch {
    /// A bit for each cell, or empty if none is blocked.
    blocked: Vec<u64>,
    /// Each layer with a height that draws here, in the file's order, by its index among those.
    layers: Vec<(usize, Vec<Run>)>,
}

/// Neighbours in a row that one layer gives the same level.
#[derive(Clone, PartialEq)]
struct Run {
    first: u16,
    last: u16,
    top: i16,
    is_wall: bool,
}

const _: () = assert!(PLANE_CELLS - 1 <= u16::MAX as usize);

impl Sketch {
    pub fn block(&mut self, cells: Range<usize>) {
        self.blocked.resize(PLANE_CELLS / WORD_BITS, 0);
        for word in cells.start / WORD_BITS..cells.end.div_ceil(WORD_BITS) {
            let start = cells.start.max(word * WORD_BITS);
            let end = cells.end.min((word + 1) * WORD_BITS);
            self.blocked[word] |= (u64::MAX >> (WORD_BITS - (end - start))) << (start % WORD_BITS);
        }
    }

    /// Whether `layer`, which is the one being read, has drawn here.
    pub fn has_layer(&self, layer: usize) -> bool {
        self.layers.last().is_some_and(|&(last, _)| last == layer)
    }

    pub fn lay(&mut self, layer: usize, cells: Range<usize>, top: i16, is_wall: bool) {
        let run = Run { first: cells.start as u16, last: (cells.end - 1) as u16, top, is_wall };
        match self.layers.last_mut() {
            Some((last, runs)) if *last == layer => runs.push(run),
            _ => self.layers.push((layer, vec![run])),
        }
    }

    /// `area` is the part of the sector that lies on the map.
    pub fn build(&self, area: Area, elevations: &[Elevation]) -> Result<Sector, MapError> {
        let mut sector = Sector::level(area.width, area.height);
        let ground = sector.plane_mut(0);
        for (word, &bits) in self.blocked.iter().enumerate().filter(|&(_, &bits)| bits != 0) {
            for bit in (0..WORD_BITS).filter(|bit| (bits >> bit) & 1 == 1) {
                ground[word * WORD_BITS + bit] = Map::BLOCKED;
            }
        }
        for (cell, levels) in self.stack(area, elevations)?.iter().enumerate() {
            if std::mem::replace(&mut sector.plane_mut(0)[cell], Map::BLOCKED) == Map::BLOCKED {
                continue;
            }
            for (index, (floor, ceiling)) in levels.floors().enumerate() {
                sector.plane_mut(2 * index)[cell] = floor;
                if ceiling != Map::BLOCKED {
                    sector.plane_mut(2 * index + 1)[cell] = ceiling;
                }
            }
        }
        Ok(sector)
    }

    /// The levels of each cell up to the last that is drawn in.
    fn stack(&self, area: Area, elevations: &[Elevation]) -> Result<Vec<Levels>, MapError> {
        let ends =
            self.layers.iter().flat_map(|(_, runs)| runs).map(|run| usize::from(run.last) + 1);
        let mut cells = vec![Levels::ground(); ends.max().unwrap_or(0)];
        for (layer, runs) in &self.layers {
            let elevation = &elevations[*layer];
            for &Run { first, last, top, is_wall } in runs {
                let level =
                    Level { top, underside: top.saturating_sub(elevation.thickness), is_wall };
                for cell in u32::from(first)..=last.into() {
                    cells[cell as usize].lay(level).map_err(|_| {
                        let (x, y) = (area.x + cell % SECTOR_CELLS, area.y + cell / SECTOR_CELLS);
                        let cause =
                            format!("cell ({x}, {y}) is past the limit of {MAX_FLOORS} floors");
                        elevation
                            .place
                            .error(cause, "erase its tile in one of the layers with a height")
                    })?;
                }
            }
        }
        Ok(cells)
    }
}
