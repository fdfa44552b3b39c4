//! Draws the tile layers of a Tiled map, visible or not, into its sectors.

use std::ops::Range;

use super::document::{Place, UNITS_PER_M};
use super::encoding;
use super::layers::{Layers, Patch};
use super::sketch::Sketch;
use super::tileset::Tilesets;
use crate::error::MapError;
use crate::limits::{
    FILE_BYTES_PER_HEIGHT_SECTOR, FREE_HEIGHT_SECTORS, MAX_HEIGHT_M, MAX_HEIGHT_RUNS, SECTOR_CELLS,
};
use crate::packed::PackedSector;
use crate::terrain::Terrain;

pub(super) fn terrain(
    layers: &Layers,
    tilesets: &Tilesets,
    file_bytes: u64,
) -> Result<Terrain, MapError> {
    let mut canvas = Canvas {
        layers,
        tilesets,
        sketches: layers.grid.size.sector_areas().map(|_| Sketch::default()).collect(),
        runs: 0,
        height_sectors: 0,
        max_height_sectors: FREE_HEIGHT_SECTORS + file_bytes / FILE_BYTES_PER_HEIGHT_SECTOR,
    };
    for patch in &layers.patches {
        encoding::decode(patch, |row, gids| canvas.draw_row(patch, row, gids))?;
    }
    canvas.pack()
}

/// What a tile does to its cell.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Nothing,
    Blocked,
    Level { layer: usize, top: i16, is_wall: bool },
}

struct Canvas<'a> {
    layers: &'a Layers<'a>,
    tilesets: &'a Tilesets,
    sketches: Vec<Sketch>,
    runs: usize,
    height_sectors: u64,
    max_height_sectors: u64,
}

impl Canvas<'_> {
    fn draw_row(&mut self, patch: &Patch, row: usize, gids: &[u32]) -> Result<(), MapError> {
        let (y, place) = (patch.corner[1] + row as i64, &patch.content.place);
        let (mut mark, mut columns) = (Mark::Nothing, patch.corner[0]..patch.corner[0]);
        for same in gids.chunk_by(|left, right| left == right) {
            let next = self.mark(patch, same[0])?;
            if next != mark {
                self.draw(mark, y, columns.clone(), place)?;
                (mark, columns.start) = (next, columns.end);
            }
            columns.end += same.len() as i64;
        }
        self.draw(mark, y, columns, place)
    }

    fn mark(&self, patch: &Patch, gid: u32) -> Result<Mark, MapError> {
        let Some(tile) = self.tilesets.find(gid, &patch.content.place)? else {
            return Ok(Mark::Nothing);
        };
        let blocks = if patch.is_collision { !tile.is_walkable_marker() } else { tile.is_solid() };
        let Some(layer) = patch.elevation else {
            return Ok(if blocks { Mark::Blocked } else { Mark::Nothing });
        };
        let elevation = &self.layers.elevations[layer];
        let top = elevation.height.saturating_add(tile.height()?);
        if top.saturating_abs() > MAX_HEIGHT_M * UNITS_PER_M {
            let cause = format!(
                "the heights of the layer and a tile add up past the limit of {MAX_HEIGHT_M} m"
            );
            return Err(elevation.place.error(cause, "bring one of them nearer to 0"));
        }
        Ok(Mark::Level { layer, top, is_wall: blocks })
    }

    fn draw(
        &mut self,
        mark: Mark,
        y: i64,
        columns: Range<i64>,
        place: &Place,
    ) -> Result<(), MapError> {
        if mark == Mark::Nothing {
            return Ok(());
        }
        let Some((y, mut columns)) = self.layers.grid.clip(y, columns) else { return Ok(()) };
        while !columns.is_empty() {
            let x = columns.start;
            columns.start = (x + 1).next_multiple_of(SECTOR_CELLS).min(columns.end);
            let first = (y % SECTOR_CELLS * SECTOR_CELLS + x % SECTOR_CELLS) as usize;
            let cells = first..first + (columns.start - x) as usize;
            let sector = self.layers.grid.size.sector_index(x, y);
            if let Mark::Level { layer, top, is_wall } = mark {
                self.count_run(!self.sketches[sector].has_layer(layer), place)?;
                self.sketches[sector].lay(layer, cells, top, is_wall);
            } else {
                self.sketches[sector].block(cells);
            }
        }
        Ok(())
    }

    fn count_run(&mut self, enters_sector: bool, place: &Place) -> Result<(), MapError> {
        self.runs += 1;
        self.height_sectors += u64::from(enters_sector);
        if self.runs > MAX_HEIGHT_RUNS {
            let cause = format!(
                "the layers with a height are past the limit of {MAX_HEIGHT_RUNS} runs of tiles"
            );
            return Err(place.error(cause, "make the heights change less often, or split the map"));
        }
        if self.height_sectors > self.max_height_sectors {
            let cause = format!(
                "the layers with a height are past the limit of {} sectors for a file this short",
                self.max_height_sectors
            );
            return Err(place.error(cause, "save the layers with zlib or as CSV, or split the map"));
        }
        Ok(())
    }

    fn pack(self) -> Result<Terrain, MapError> {
        let mut sectors: Vec<PackedSector> = Vec::with_capacity(self.sketches.len());
        let mut previous = None;
        for (area, sketch) in self.layers.grid.size.sector_areas().zip(self.sketches) {
            // Alike neighbours are built once, so that a vast, plain map costs next to nothing.
            let current = (area.width, area.height, sketch);
            sectors.push(match sectors.last() {
                Some(last) if previous.as_ref() == Some(&current) => last.clone(),
                _ => PackedSector::new(current.2.build(area, &self.layers.elevations)?, area),
            });
            previous = Some(current);
        }
        Ok(Terrain::Packed(sectors.into()))
    }
}
