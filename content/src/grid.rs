//! Throng's own map format, `.grid`, which `throng map bake` writes. `docs/build-a-game/maps.md` has its layout.

use std::path::Path;

use crate::error::{Fault, MapError};
use crate::limits::{MAX_FILE_BYTES, SECTOR_CELLS};
use crate::map::Map;
use crate::marker::Area;
use crate::origin::Origin;
use crate::sector::{MAX_PLANES, PLANE_CELLS};
use crate::size::Size;
use crate::terrain::Terrain;
use crate::{planes, text_file};

const MAGIC: &[u8; 8] = b"THRONGGR";
const FORMAT: u32 = 1;

pub(crate) fn load(name: &str, origin: Origin, path: &Path) -> Result<Map, MapError> {
    let bytes = origin
        .read(path, MAX_FILE_BYTES)
        .map_err(|error| text_file::unreadable_map(path, &error))?;
    let too_large = || {
        Fault::new(format!("it is past the limit of {} MiB", MAX_FILE_BYTES >> 20), "split the map")
    };
    bytes
        .ok_or_else(too_large)
        .and_then(|bytes| read(name, &bytes))
        .map_err(|fault| fault.in_file(path))
}

fn read(name: &str, bytes: &[u8]) -> Result<Map, Fault> {
    let foreign =
        || Fault::new("this is no baked map", "name a file that `throng map bake` has written");
    let mut rest = bytes.strip_prefix(MAGIC).ok_or_else(foreign)?;
    let format = number(&mut rest)?;
    if format != FORMAT {
        return Err(Fault::new(
            format!("its format is {format}, which this release does not know"),
            "update Throng",
        ));
    } else if number(&mut rest)? != checksum(rest) {
        return Err(damaged());
    }
    let size = Size::new(number(&mut rest)?.into(), number(&mut rest)?.into())?;
    let mut sectors = Vec::new();
    for Area { width, height, .. } in size.sector_areas() {
        let (count, len) = (number(&mut rest)? as usize, number(&mut rest)? as usize);
        let (own, block) =
            (Size::new(width.into(), height.into())?, rest.split_off(..len).ok_or_else(damaged)?);
        let expected =
            2 * Some(count).filter(|&it| it <= MAX_PLANES).ok_or_else(damaged)? * own.cells();
        let values =
            lz4_flex::block::decompress(block, expected).ok().filter(|it| it.len() == expected);
        let plane =
            |bytes: &[u8]| bytes.as_chunks().0.iter().map(|&it| i16::from_le_bytes(it)).collect();
        let planes: Vec<Vec<_>> =
            values.ok_or_else(damaged)?.chunks(2 * own.cells()).map(plane).collect();
        planes::check(own, &planes)?;
        sectors.extend(planes::pack(own, &planes));
    }
    Ok(Map::new(name, size, Terrain::Packed(sectors.into())))
}

impl Map {
    /// Its floors as a `.grid` file, which holds neither warps nor spawns.
    pub fn to_grid(&self) -> Vec<u8> {
        let mut body = [self.width(), self.height()].map(u32::to_le_bytes).concat();
        for area in self.size().sector_areas() {
            let values = self.sector([area.x, area.y].map(|it| it / SECTOR_CELLS));
            let rows = values
                .chunks(PLANE_CELLS)
                .flat_map(|it| it.chunks(SECTOR_CELLS as usize).take(area.height as usize));
            let bytes = Vec::from_iter(
                rows.flat_map(|row| &row[..area.width as usize]).flat_map(|it| it.to_le_bytes()),
            );
            let block = lz4_flex::block::compress(&bytes);
            body.extend(
                [values.len() / PLANE_CELLS, block.len()]
                    .map(|it| (it as u32).to_le_bytes())
                    .concat(),
            );
            body.extend(block);
        }
        [&MAGIC[..], &FORMAT.to_le_bytes(), &checksum(&body).to_le_bytes(), &body].concat()
    }
}

fn number(bytes: &mut &[u8]) -> Result<u32, Fault> {
    let (first, rest) = bytes.split_first_chunk().ok_or_else(damaged)?;
    *bytes = rest;
    Ok(u32::from_le_bytes(*first))
}

fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}

fn damaged() -> Fault {
    Fault::new("the baked map is damaged or cut short", "bake it again")
}
