//! How a content id travels.

use bytemuck::{Pod, Zeroable};

use crate::{DecodeError, Reader, Wire, Writer};

/// Stands for the id of a spell, a creature or any other template: its 32-bit FNV-1a hash.
///
/// ```
/// assert_eq!(throng_codec::Key::of("a").0, 0xe40c_292c);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Key(pub u32);

impl Key {
    /// Names nothing. No id has it.
    pub const NONE: Self = Self(0);

    /// The key of `id`.
    pub const fn of(id: &str) -> Self {
        let (mut hash, mut rest) = (0x811c_9dc5_u32, id.as_bytes());
        while let [byte, later @ ..] = rest {
            (hash, rest) = ((hash ^ *byte as u32).wrapping_mul(0x0100_0193), later);
        }
        Self(hash)
    }
}

impl From<&str> for Key {
    fn from(id: &str) -> Self {
        Self::of(id)
    }
}

impl From<Key> for u32 {
    fn from(key: Key) -> Self {
        key.0
    }
}

impl Wire<'_> for Key {
    #[inline]
    fn write(&self, writer: &mut Writer<'_>) {
        writer.bytes(&self.0.to_le_bytes());
    }

    #[inline]
    fn read(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        reader.array().map(u32::from_le_bytes).map(Self)
    }
}
