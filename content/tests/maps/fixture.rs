//! Writes small maps to a temporary folder and reads them back.

use std::io::Write;
use std::path::MAIN_SEPARATOR;

use base64::Engine;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use throng_content::limits::SECTOR_CELLS;
use throng_content::{Area, Map};

/// Loads the first of the files. An error comes without the folder's path.
pub fn load_all(files: &[(&str, impl AsRef<[u8]>)]) -> Result<Map, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }
    let prefix = format!("{}{MAIN_SEPARATOR}", folder.path().display());
    Map::load(&folder.path().join(files[0].0))
        .map_err(|error| error.to_string().replace(&prefix, ""))
}

pub fn load(name: &str, contents: impl AsRef<[u8]>) -> Result<Map, String> {
    load_all(&[(name, contents)])
}

#[track_caller]
pub fn assert_refused(result: Result<Map, String>, start: &str) {
    let message = result.unwrap_err();
    assert!(message.starts_with(start), "{message}");
    assert!(message.contains("; ") && !message.contains('\n'), "{message}");
}

pub const PLANE_CELLS: usize = SECTOR_CELLS.pow(2) as usize;

/// Planes that span the map, as many as its tallest sector has.
pub fn planes(map: &Map) -> Vec<Vec<i16>> {
    let [width, height, side] = [map.width(), map.height(), SECTOR_CELLS].map(|n| n as usize);
    let mut planes = Vec::new();
    for top in (0..height).step_by(side) {
        for left in (0..width).step_by(side) {
            let sector = [left, top].map(|cell| (cell / side) as u32);
            let values = map.sector(sector);
            let walkable = values[..PLANE_CELLS].iter().filter(|&&floor| floor != Map::BLOCKED);
            assert_eq!(map.walkable_in(sector) as usize, walkable.count());
            let count = planes.len().max(values.len() / PLANE_CELLS);
            planes.resize(count, vec![Map::BLOCKED; width * height]);
            for (index, &value) in
                values.iter().enumerate().filter(|(_, value)| **value != Map::BLOCKED)
            {
                let (x, y) = (left + index % side, top + index / side % side);
                assert!(x < width && y < height, "cells off the map are blocked");
                planes[index / PLANE_CELLS][y * width + x] = value;
            }
        }
    }
    planes
}

/// The lowest floor of each cell.
pub fn floors(map: &Map) -> Vec<i16> {
    planes(map).swap_remove(0)
}

/// The rows, with `#` for a blocked cell.
pub fn picture(map: &Map) -> Vec<String> {
    let cell = |&floor| if floor == Map::BLOCKED { '#' } else { '.' };
    floors(map).chunks(map.width() as usize).map(|row| row.iter().map(cell).collect()).collect()
}

pub fn rectangle(area: Area) -> [u32; 4] {
    [area.x, area.y, area.width, area.height]
}

/// A map of 10-pixel tiles whose `body` begins on line 2. Tile 1 is the walkable marker.
pub fn tmx(width: u32, height: u32, body: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="{width}" height="{height}" tilewidth="10" tileheight="10"><tileset firstgid="1" name="collision"/>
{body}
</map>"#
    )
}

/// Like [`tmx`].
pub fn tmj(width: u32, height: u32, layers: &str) -> String {
    format!(
        r#"{{"width":{width},"height":{height},"tilewidth":10,"tileheight":10,"tilesets":[{{"firstgid":1,"name":"collision"}}],"layers":[
{layers}
]}}"#
    )
}

pub fn infinite(map: &str) -> String {
    map.replacen("<map ", r#"<map infinite="1" "#, 1).replacen(
        r#"{"width""#,
        r#"{"infinite":true,"width""#,
        1,
    )
}

pub fn csv_layer(name: &str, csv: &str) -> String {
    format!(r#"<layer name="{name}"><data encoding="csv">{csv}</data></layer>"#)
}

pub fn base64_layer(compression: &str, data: &str) -> String {
    format!(
        r#"<layer name="Collision"><data encoding="base64" compression="{compression}">
  {data}
</data></layer>"#
    )
}

pub const COMPRESSIONS: [&str; 4] = ["", "gzip", "zlib", "zstd"];

pub fn packed(tiles: &[u32], compression: &str) -> String {
    let bytes: Vec<u8> = tiles.iter().flat_map(|tile| tile.to_le_bytes()).collect();
    let mut packed = Vec::new();
    match compression {
        "gzip" => GzEncoder::new(&mut packed, Compression::fast()).write_all(&bytes).unwrap(),
        "zlib" => ZlibEncoder::new(&mut packed, Compression::fast()).write_all(&bytes).unwrap(),
        "zstd" => packed = compress_to_vec(bytes.as_slice(), CompressionLevel::Fastest),
        _ => packed = bytes,
    }
    base64::engine::general_purpose::STANDARD.encode(packed)
}
