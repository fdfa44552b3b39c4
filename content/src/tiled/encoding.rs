//! Decodes a patch into global tile ids. It never produces more than the patch's declared size.

use std::borrow::Cow;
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

/// One id for each cell of the patch, row by row, with its flip bits.
pub(super) fn decode<'a>(patch: &Patch<'a>) -> Result<Cow<'a, [u32]>, MapError> {
    let tiles: Cow<[u32]> = match patch.encoding {
        None => patch.content.tiles.as_slice().into(),
        Some(encoding) if encoding.is("csv") => csv(patch)?.into(),
        Some(encoding) if encoding.is("base64") => base64(patch)?.into(),
        Some(encoding) => return Err(encoding.invalid("save the layers as CSV or Base64")),
    };
    let (found, expected) = (tiles.len(), patch.size.cells());
    if found != expected {
        let found =
            if found > expected { format!("more than {expected}") } else { found.to_string() };
        let (width, height) = (patch.size.width(), patch.size.height());
        let cause =
            format!("the data holds {found} tiles, but {width} x {height} needs {expected}");
        return Err(patch.content.place.error(cause, "correct the data or the size"));
    }
    Ok(tiles)
}

/// Stops one tile past the declared size.
fn csv(patch: &Patch) -> Result<Vec<u32>, MapError> {
    let text = patch.content.text.trim_end();
    let fields = text.split_terminator(',').take(patch.size.cells() + 1).map(str::trim);
    let tiles = fields.map(|field| {
        field.parse().map_err(|_| {
            let before = &text.as_bytes()[..field.as_ptr().addr() - text.as_ptr().addr()];
            let start = &patch.content.text_place;
            Place { line: start.line + line_breaks(before), ..start.clone() }.error(
                format!("{} is not a tile id", quoted(field)),
                "write whole numbers with commas between",
            )
        })
    });
    tiles.collect()
}

/// Stops one tile past the declared size.
fn base64(patch: &Patch) -> Result<Vec<u32>, MapError> {
    let place = &patch.content.place;
    let digits = patch.content.text.trim_end().trim_end_matches('=').bytes();
    let digits: Vec<u8> = digits.filter(|digit| !digit.is_ascii_whitespace()).collect();
    let packed = STANDARD_NO_PAD.decode(digits).map_err(|error| {
        place.error(format!("the data is not Base64: {}", reported(error)), REPAIR)
    })?;

    let max_bytes = ((patch.size.cells() + 1) * TILE_BYTES) as u64;
    let bytes = match patch.compression {
        None => read(packed.as_slice(), max_bytes),
        Some(method) if method.is("gzip") => read(GzDecoder::new(packed.as_slice()), max_bytes),
        Some(method) if method.is("zlib") => read(ZlibDecoder::new(packed.as_slice()), max_bytes),
        Some(method) if method.is("zstd") => read_zstd(&packed, max_bytes),
        Some(method) => return Err(method.invalid("compress the layers with gzip, zlib or zstd")),
    };
    let bytes = bytes.map_err(|error| {
        place.error(format!("the data does not decompress: {}", reported(error)), REPAIR)
    })?;

    match bytes.as_chunks::<TILE_BYTES>() {
        (tiles, []) => Ok(tiles.iter().copied().map(u32::from_le_bytes).collect()),
        _ => Err(place.error("the data ends in the middle of a tile", REPAIR)),
    }
}

fn read_zstd(packed: &[u8], max_bytes: u64) -> io::Result<Vec<u8>> {
    // The decoder fills its window before it yields a byte, so the window needs a bound too.
    let window_bytes = max_bytes.next_power_of_two().max(USUAL_WINDOW_BYTES);
    let decoder = StreamingDecoder::new_with_max_window_size(packed, window_bytes);
    read(decoder.map_err(io::Error::other)?, max_bytes)
}

fn read(reader: impl Read, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(max_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}
