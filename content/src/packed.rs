//! Sectors at rest, compressed so that a map nobody is on costs little.

use std::ops::Range;
use std::sync::Arc;

use crate::limits::SECTOR_CELLS;
use crate::map::Map;
use crate::marker::Area;
use crate::sector::{PLANE_CELLS, Sector};

/// The part of a sector that lies on the map, as LZ4. The bytes never leave the process, so they
/// are in its own byte order.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct PackedSector {
    bytes: Arc<[u8]>,
    planes: usize,
    walkable: u32,
}

impl PackedSector {
    pub fn new(sector: Sector, area: Area) -> Self {
        let values = sector.into_values();
        let planes = values.len() / PLANE_CELLS;
        let cropped = rows(planes, area).map(|row| &values[row]).collect::<Vec<_>>().concat();
        let lowest = &cropped[..cropped.len() / planes];
        let walkable = lowest.iter().filter(|&&floor| floor != Map::BLOCKED).count() as u32;
        let bytes = lz4_flex::block::compress(bytemuck::cast_slice(&cropped)).into();
        Self { bytes, planes, walkable }
    }

    pub fn walkable(&self) -> u32 {
        self.walkable
    }

    /// `area` is the one that it was packed with.
    pub fn unpack(&self, area: Area) -> Vec<i16> {
        let mut cropped = vec![0; self.planes * (area.width * area.height) as usize];
        lz4_flex::block::decompress_into(&self.bytes, bytemuck::cast_slice_mut(&mut cropped))
            .expect("`new` compressed these bytes");
        if cropped.len() == self.planes * PLANE_CELLS {
            return cropped;
        }
        let mut values = vec![Map::BLOCKED; self.planes * PLANE_CELLS];
        for (row, cropped) in rows(self.planes, area).zip(cropped.chunks(area.width as usize)) {
            values[row].copy_from_slice(cropped);
        }
        values
    }
}

/// Where the rows that lie on the map are among a sector's values.
fn rows(planes: usize, area: Area) -> impl Iterator<Item = Range<usize>> {
    let start = |plane, y| plane * PLANE_CELLS + (y * SECTOR_CELLS) as usize;
    let starts = (0..planes).flat_map(move |plane| (0..area.height).map(move |y| start(plane, y)));
    starts.map(move |start| start..start + area.width as usize)
}
