//! Decodes a patch into global tile ids, a row at a time. It stops at the patch's declared size.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::document::{Place, REPAIR};
use super::layers::Patch;
use crate::error::{MapError, quoted, reported};
use crate::text_file::line_breaks;

const TILE_BYTES: usize = size_of::<u32>();
/// A zstd encoder that is not told the length may ask for this window, however short the data.
const USUAL_WINDOW_BYTES: u64 = 8 << 20;
/// The largest window that zstd uses at any level.
const MAX_WINDOW_BYTES: u64 = 128 << 20;

/// Appends the next ids to a row, as many as asked for unless the data ends.
type Source<'a> = Box<dyn FnMut(&mut Vec<u32>, usize) -> Result<(), MapError> + 'a>;

/// Gives `visit` the index of each row and its ids, with their flip bits.
pub(super) fn decode(
    patch: &Patch,
    mut visit: impl FnMut(usize, &[u32]) -> Result<(), MapError>,
) -> Result<(), MapError> {
    let mut source = match patch.encoding {
        None => from_tiles(patch.content.tiles.iter().copied().map(Ok)),
        Some(encoding) if encoding.is("csv") => from_tiles(csv(patch)),
        Some(encoding) if encoding.is("base64") => base64(patch)?,
        Some(encoding) => return Err(encoding.invalid("save the layers as CSV or Base64")),
    };
    let (width, height) = (patch.size.width() as usize, patch.size.height() as usize);
    let expected = patch.size.cells();
    let miscounted = |found: String| {
        let cause =
            format!("the data holds {found} tiles, but {width} x {height} needs {expected}");
        patch.content.place.error(cause, "correct the data or the size")
    };
    let mut row = Vec::with_capacity(width);
    for y in 0..height {
        source(&mut row, width)?;
        if row.len() < width {
            return Err(miscounted((y * width + row.len()).to_string()));
        }
        visit(y, &row)?;
        row.clear();
    }
    source(&mut row, 1)?;
    if row.is_empty() { Ok(()) } else { Err(miscounted(format!("more than {expected}"))) }
}

fn from_tiles<'a>(mut tiles: impl Iterator<Item = Result<u32, MapError>> + 'a) -> Source<'a> {
    Box::new(move |row, count| {
        tiles.by_ref().take(count).try_for_each(|tile| tile.map(|tile| row.push(tile)))
    })
}

fn csv(patch: &Patch) -> impl Iterator<Item = Result<u32, MapError>> {
    let text = patch.content.text.trim_end();
    text.split_terminator(',').map(str::trim).map(move |field| {
        field.parse().map_err(|_| {
            let before = &text.as_bytes()[..field.as_ptr().addr() - text.as_ptr().addr()];
            let start = &patch.content.text_place;
            Place { line: start.line + line_breaks(before), ..start.clone() }.error(
                format!("{} is not a tile id", quoted(field)),
                "write whole numbers with commas between",
            )
        })
    })
}

fn base64<'a>(patch: &Patch<'a>) -> Result<Source<'a>, MapError> {
    let place = &patch.content.place;
    let digits = patch.content.text.trim_end().trim_end_matches('=').bytes();
    let digits: Vec<u8> = digits.filter(|digit| !digit.is_ascii_whitespace()).collect();
    let packed = STANDARD_NO_PAD.decode(digits).map(io::Cursor::new).map_err(|error| {
        place.error(format!("the data is not Base64: {}", reported(error)), REPAIR)
    })?;

    let damaged = move |error: io::Error| {
        place.error(format!("the data does not decompress: {}", reported(error)), REPAIR)
    };
    let mut reader: Box<dyn Read> = match patch.compression {
        None => Box::new(packed),
        Some(method) if method.is("gzip") => Box::new(GzDecoder::new(packed)),
        Some(method) if method.is("zlib") => Box::new(ZlibDecoder::new(packed)),
        Some(method) if method.is("zstd") => {
            Box::new(zstd(packed, patch.size.cells()).map_err(damaged)?)
        }
        Some(method) => return Err(method.invalid("compress the layers with gzip, zlib or zstd")),
    };
    let mut bytes = Vec::new();
    Ok(Box::new(move |row, count| {
        bytes.clear();
        reader
            .by_ref()
            .take((count * TILE_BYTES) as u64)
            .read_to_end(&mut bytes)
            .map_err(damaged)?;
        let (tiles, []) = bytes.as_chunks::<TILE_BYTES>() else {
            return Err(place.error("the data ends in the middle of a tile", REPAIR));
        };
        row.extend(tiles.iter().copied().map(u32::from_le_bytes));
        Ok(())
    }))
}

fn zstd(packed: impl Read, tiles: usize) -> io::Result<impl Read> {
    // The decoder fills its window before it yields a byte, so the window needs a bound too.
    let bytes = ((tiles + 1) * TILE_BYTES) as u64;
    let window_bytes = bytes.next_power_of_two().clamp(USUAL_WINDOW_BYTES, MAX_WINDOW_BYTES);
    StreamingDecoder::new_with_max_window_size(packed, window_bytes).map_err(io::Error::other)
}
