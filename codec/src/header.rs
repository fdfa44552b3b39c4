//! The 14 bytes that start every datagram.

use crate::DecodeError;

/// Names a connection on every shard. It has 24 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnectionId(u32);

impl ConnectionId {
    /// The number of ids.
    pub const COUNT: u32 = 1 << 24;

    /// Takes the low 24 bits of `id`.
    #[inline]
    pub const fn new(id: u32) -> Self {
        Self(id % Self::COUNT)
    }

    /// The id as a number.
    #[inline]
    pub const fn get(self) -> u32 {
        self.0
    }
}

/// What the transport promises about a message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channel {
    /// At most once, in any order.
    #[default]
    Unreliable = 0,
    /// Exactly once, in the order sent.
    Ordered = 1,
    /// Exactly once, in any order.
    Unordered = 2,
}

impl TryFrom<u8> for Channel {
    type Error = DecodeError;

    #[inline]
    fn try_from(byte: u8) -> Result<Self, DecodeError> {
        match byte {
            0 => Ok(Self::Unreliable),
            1 => Ok(Self::Ordered),
            2 => Ok(Self::Unordered),
            _ => Err(DecodeError::OutOfRange),
        }
    }
}

/// The header's flag bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags(pub u8);

impl Flags {
    /// The payload is encrypted (0x01) with ChaCha20-Poly1305 (0x02).
    pub const SEALED: Self = Self(0x03);
    /// Flips each time the sender's key rotates.
    pub const KEY_PHASE: Self = Self(0x04);
    /// The first frame is a fragment.
    pub const FRAGMENT: Self = Self(0x08);
    /// The first frame is part of a compressed message.
    pub const COMPRESSED: Self = Self(0x10);
    /// The payload starts with acknowledgements.
    pub const ACKS: Self = Self(0x20);
    /// The datagram is part of a handshake.
    pub const HANDSHAKE: Self = Self(0x40);

    /// Whether all bits of `other` are set.
    #[inline]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Adds `other` if `condition` holds.
    #[inline]
    #[must_use]
    pub const fn with(self, other: Self, condition: bool) -> Self {
        Self(self.0 | if condition { other.0 } else { 0 })
    }
}

/// The start of a datagram. It travels in the clear, and the seal covers it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Header {
    /// The connection.
    pub connection: ConnectionId,
    /// The shard that owns the connection, as far as the sender knows.
    pub route: u8,
    /// The channel of the first frame.
    pub channel: Channel,
    /// See [`Flags`].
    pub flags: Flags,
    /// Counts the datagrams in one direction, and is never reused.
    pub sequence: u64,
}

impl Header {
    /// The encoded size.
    pub const BYTES: usize = 14;

    /// Where the route is, for the kernel's steering program.
    pub const ROUTE_OFFSET: usize = 3;

    /// Encodes the header.
    #[inline]
    pub fn to_bytes(self) -> [u8; Self::BYTES] {
        let mut bytes = [0; Self::BYTES];
        bytes[..4].copy_from_slice(&self.id().to_le_bytes());
        bytes[4] = self.channel as u8;
        bytes[5] = self.flags.0;
        bytes[6..].copy_from_slice(&self.sequence.to_le_bytes());
        bytes
    }

    /// Reads the header at the start of `datagram`.
    #[inline]
    pub fn parse(datagram: &[u8]) -> Result<Self, DecodeError> {
        let [a, b, c, route, channel, flags, sequence @ ..] =
            *datagram.first_chunk::<{ Self::BYTES }>().ok_or(DecodeError::Truncated)?;
        Ok(Self {
            connection: ConnectionId(u32::from_le_bytes([a, b, c, 0])),
            route,
            channel: channel.try_into()?,
            flags: Flags(flags),
            sequence: u64::from_le_bytes(sequence),
        })
    }

    /// The datagram's nonce: the first four and the last eight bytes of the header.
    #[inline]
    pub fn nonce(self) -> [u8; 12] {
        let mut nonce = [0; 12];
        nonce[..4].copy_from_slice(&self.id().to_le_bytes());
        nonce[4..].copy_from_slice(&self.sequence.to_le_bytes());
        nonce
    }

    #[inline]
    fn id(self) -> u32 {
        u32::from(self.route) << 24 | self.connection.0
    }
}
