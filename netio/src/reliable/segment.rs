//! What a segment holds.

use throng_codec::limits::MAX_MESSAGE_BYTES;
use throng_codec::{DecodeError, Reader, Writer, varint_len};

use super::Block;
use crate::DropReason;
use crate::limits::SEGMENT_BYTES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// Whole messages, each after a varint of twice its length, plus one if it is compressed.
    Bundle,
    /// Part `index` of a message of `total_bytes`. All parts but the last fill their segment.
    Fragment { index: u32, total_bytes: u32, compressed: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Segment<'a> {
    pub id: u64,
    pub shape: Shape,
    pub bytes: &'a [u8],
}

impl Shape {
    /// Checks all that can be known from one segment alone.
    pub fn check(self, bytes: &[u8]) -> Result<(), DropReason> {
        match self {
            Self::Bundle if bytes.len() > SEGMENT_BYTES => Err(DropReason::Malformed),
            Self::Bundle => Ok(bundled(bytes).try_for_each(|entry| entry.map(drop))?),
            Self::Fragment { index, total_bytes, .. } => {
                let before = u64::from(index) * SEGMENT_BYTES as u64;
                let expected =
                    u64::from(total_bytes).saturating_sub(before).min(SEGMENT_BYTES as u64);
                let sound = total_bytes as usize <= MAX_MESSAGE_BYTES
                    && expected > 0
                    && expected == bytes.len() as u64;
                if sound { Ok(()) } else { Err(DropReason::BadFragment) }
            }
        }
    }
}

/// The bytes that a message of `len` takes in a bundle.
pub(crate) fn bundle_entry_len(len: usize) -> usize {
    varint_len(len as u64 * 2) + len
}

/// Appends a message to a bundle that has room for it.
pub(crate) fn push_bundled(bundle: &mut Block, message: &[u8], compressed: bool) {
    let mut prefix = [0; 2];
    let mut writer = Writer::new(&mut prefix);
    writer.varint(message.len() as u64 * 2 + u64::from(compressed));
    for part in [&*writer.finish().expect("a bundled message is short"), message] {
        bundle.try_extend_from_slice(part).expect("the caller checked the room");
    }
}

/// The messages of a bundle, and whether each is compressed.
pub(crate) fn bundled(bytes: &[u8]) -> impl Iterator<Item = Result<(&[u8], bool), DecodeError>> {
    let mut reader = Reader::new(bytes);
    std::iter::from_fn(move || {
        reader.next_item(|reader| {
            let prefix: usize = reader.varint_as()?;
            Ok((reader.bytes(prefix / 2)?, prefix % 2 == 1))
        })
    })
}
