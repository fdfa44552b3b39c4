//! LZ4 for large messages: a varint of the original size, then one LZ4 block.

use lz4_flex::block::{self, CompressTable};

use crate::limits::{COMPRESS_ABOVE_BYTES, MAX_MESSAGE_BYTES};
use crate::{DecodeError, Reader, Writer, varint_len};

/// LZ4 cannot shrink data by more than this factor.
const MAX_RATIO: usize = 255;

/// Compresses messages, reusing its memory.
pub struct Compressor {
    table: CompressTable,
    output: Vec<u8>,
}

impl Default for Compressor {
    fn default() -> Self {
        Self { table: CompressTable::large(), output: Vec::new() }
    }
}

impl Compressor {
    /// Returns the compressed form, if `message` is large enough and gets smaller.
    pub fn compress(&mut self, message: &[u8]) -> Option<&[u8]> {
        if message.len() <= COMPRESS_ABOVE_BYTES {
            return None;
        }
        let prefix = varint_len(message.len() as u64);
        let output =
            grown(&mut self.output, prefix + block::get_maximum_output_size(message.len()));
        Writer::new(output).varint(message.len() as u64);
        let len = block::compress_into_with_table(message, &mut output[prefix..], &mut self.table);
        Some(&output[..prefix + len.ok()?]).filter(|packed| packed.len() < message.len())
    }
}

/// Restores a message into `scratch`, which grows to at most [`MAX_MESSAGE_BYTES`].
pub fn decompress<'a>(packed: &[u8], scratch: &'a mut Vec<u8>) -> Result<&'a [u8], DecodeError> {
    let mut reader = Reader::new(packed);
    let len: usize = reader.varint_as()?;
    if len > MAX_MESSAGE_BYTES.min(packed.len().saturating_mul(MAX_RATIO)) {
        return Err(DecodeError::BadCompression);
    }
    let message = grown(scratch, len);
    match block::decompress_into(reader.rest(), message) {
        Ok(written) if written == len => Ok(message),
        _ => Err(DecodeError::BadCompression),
    }
}

fn grown(buffer: &mut Vec<u8>, len: usize) -> &mut [u8] {
    if buffer.len() < len {
        buffer.resize(len, 0);
    }
    &mut buffer[..len]
}
