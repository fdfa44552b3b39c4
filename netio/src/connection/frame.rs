//! The frames inside a sealed datagram.

use throng_codec::{Channel, DecodeError, Flags, Reader, Wire, Writer};

use crate::Close;
use crate::reliable::{Segment, Shape};

// A data frame's kind is its channel, with the header's bits for a fragment and for compression.
const CHANNEL_BITS: u8 = 0x03;
pub(crate) const TAIL: u8 = 0x80;
const CLOSE: u8 = 0x81;
const CHALLENGE: u8 = 0x82;
const RESPONSE: u8 = 0x83;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Frame<'a> {
    /// One unreliable message that runs to the end of the datagram.
    Tail(&'a [u8]),
    /// A bundle of unreliable messages.
    Unreliable(&'a [u8]),
    Reliable(Channel, Segment<'a>),
    Close(Close),
    /// Asks the peer to prove that it is at the address that this was sent to.
    Challenge(u64),
    Response(u64),
}

impl<'a> Frame<'a> {
    /// What the header says of a datagram whose first frame this is.
    pub fn summary(&self) -> (Channel, Flags) {
        match *self {
            Self::Reliable(channel, Segment { shape: Shape::Fragment { compressed, .. }, .. }) => {
                (channel, Flags::FRAGMENT.with(Flags::COMPRESSED, compressed))
            }
            Self::Reliable(channel, Segment { bytes, .. }) => (channel, bundle_flags(bytes)),
            Self::Unreliable(bytes) => (Channel::Unreliable, bundle_flags(bytes)),
            _ => Default::default(),
        }
    }

    pub fn write(&self, writer: &mut Writer<'_>) {
        match *self {
            Self::Tail(message) => {
                writer.u8(TAIL);
                writer.bytes(message);
            }
            Self::Unreliable(bundle) => {
                writer.u8(Channel::Unreliable as u8);
                writer.prefixed(bundle);
            }
            Self::Reliable(channel, Segment { id, shape: Shape::Bundle, bytes }) => {
                writer.u8(channel as u8);
                writer.varint(id);
                writer.prefixed(bytes);
            }
            Self::Reliable(
                channel,
                Segment { id, shape: Shape::Fragment { index, total_bytes, .. }, bytes },
            ) => {
                writer.u8(channel as u8 | self.summary().1.0);
                writer.varint(id);
                [index, total_bytes].write(writer);
                writer.prefixed(bytes);
            }
            Self::Close(close) => {
                writer.u8(CLOSE);
                close.write(writer);
            }
            Self::Challenge(secret) => {
                writer.u8(CHALLENGE);
                writer.u64(secret);
            }
            Self::Response(secret) => {
                writer.u8(RESPONSE);
                writer.u64(secret);
            }
        }
    }

    #[inline]
    pub fn read(reader: &mut Reader<'a>) -> Result<Self, DecodeError> {
        match reader.u8()? {
            TAIL => Ok(Self::Tail(reader.rest())),
            CLOSE => Close::read(reader).map(Self::Close),
            CHALLENGE => reader.u64().map(Self::Challenge),
            RESPONSE => reader.u64().map(Self::Response),
            0 => reader.prefixed().map(Self::Unreliable),
            kind => Self::read_reliable(kind, reader),
        }
    }

    fn read_reliable(kind: u8, reader: &mut Reader<'a>) -> Result<Self, DecodeError> {
        let channel = Channel::try_from(kind & CHANNEL_BITS)?;
        let flags = Flags(kind & !CHANNEL_BITS);
        let compressed = flags.contains(Flags::COMPRESSED);
        let id = reader.varint()?;
        let shape = if flags == Flags::default() {
            Shape::Bundle
        } else if flags == Flags::FRAGMENT.with(Flags::COMPRESSED, compressed)
            && channel != Channel::Unreliable
        {
            let [index, total_bytes] = Wire::read(reader)?;
            Shape::Fragment { index, total_bytes, compressed }
        } else {
            return Err(DecodeError::OutOfRange);
        };
        Ok(Self::Reliable(channel, Segment { id, shape, bytes: reader.prefixed()? }))
    }
}

/// The low bit of a bundle says whether its first message is compressed.
fn bundle_flags(bundle: &[u8]) -> Flags {
    Flags::default().with(Flags::COMPRESSED, bundle.first().is_some_and(|byte| byte & 1 == 1))
}
