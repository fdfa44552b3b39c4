//! The contents of a sealed datagram.

use throng_codec::limits::MAX_MESSAGE_BYTES;
use throng_codec::{Channel, Flags, Reader, decompress};

use crate::script::written;

pub const SEGMENT_BYTES: usize = 1120;

pub const TAIL: u8 = 0x80;
const CLOSE: u8 = 0x81;
const CHALLENGE: u8 = 0x82;
pub const RESPONSE: u8 = 0x83;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fragment {
    pub index: u64,
    pub total_bytes: u64,
    pub compressed: bool,
}

/// A fragment, or else a bundle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    pub channel: Channel,
    pub id: u64,
    pub fragment: Option<Fragment>,
    pub bytes: Vec<u8>,
}

pub enum Frame {
    Tail(Vec<u8>),
    Data(Segment),
    Close,
    Challenge(u64),
    Response(u64),
}

impl Segment {
    pub fn to_frame(&self) -> Vec<u8> {
        written(64 + self.bytes.len(), |writer| {
            let flags = self.fragment.map_or(Flags::default(), |fragment| {
                Flags::FRAGMENT.with(Flags::COMPRESSED, fragment.compressed)
            });
            writer.u8(self.channel as u8 | flags.0);
            if self.channel != Channel::Unreliable {
                writer.varint(self.id);
            }
            if let Some(Fragment { index, total_bytes, .. }) = self.fragment {
                writer.varint(index);
                writer.varint(total_bytes);
            }
            writer.prefixed(&self.bytes);
        })
    }

    fn is_sound(&self) -> bool {
        let Some(Fragment { index, total_bytes, .. }) = self.fragment else {
            return self.bytes.len() <= SEGMENT_BYTES && entries(&self.bytes).is_some();
        };
        let left = total_bytes.saturating_sub(index.saturating_mul(SEGMENT_BYTES as u64));
        total_bytes <= MAX_MESSAGE_BYTES as u64
            && left > 0
            && self.bytes.len() as u64 == left.min(SEGMENT_BYTES as u64)
    }
}

/// The highest sequence that a payload acknowledges, and its frames, if all of it is well formed.
pub fn parse(flags: Flags, payload: &[u8]) -> Option<(u64, Vec<Frame>)> {
    let (mut reader, mut acknowledged) = (Reader::new(payload), 0);
    if flags.contains(Flags::ACKS) {
        acknowledged = reader.varint().ok()?;
        reader.varint_as::<u32>().ok()?;
        reader.varint().ok()?;
    }
    let mut frames = Vec::new();
    while !reader.is_empty() {
        frames.push(frame(&mut reader)?);
    }
    Some((acknowledged, frames))
}

fn frame(reader: &mut Reader<'_>) -> Option<Frame> {
    match reader.u8().ok()? {
        TAIL => Some(Frame::Tail(reader.rest().into())),
        CLOSE => reader.bytes(3).ok().map(|_| Frame::Close),
        CHALLENGE => reader.u64().ok().map(Frame::Challenge),
        RESPONSE => reader.u64().ok().map(Frame::Response),
        kind @ (0..=2 | 0x09 | 0x0a | 0x19 | 0x1a) => {
            let (channel, flags) = (Channel::try_from(kind & 3).ok()?, Flags(kind));
            let id = if channel == Channel::Unreliable { 0 } else { reader.varint().ok()? };
            let mut fragment = None;
            if flags.contains(Flags::FRAGMENT) {
                let (index, total_bytes) = (reader.varint().ok()?, reader.varint().ok()?);
                let compressed = flags.contains(Flags::COMPRESSED);
                fragment = Some(Fragment { index, total_bytes, compressed });
            }
            let segment = Segment { channel, id, fragment, bytes: reader.prefixed().ok()?.into() };
            segment.is_sound().then_some(Frame::Data(segment))
        }
        _ => None,
    }
}

/// A message as it stands in a bundle.
pub fn entry(message: &[u8], compressed: bool) -> Vec<u8> {
    written(10 + message.len(), |writer| {
        writer.varint(2 * message.len() as u64 + u64::from(compressed));
        writer.bytes(message);
    })
}

/// The messages of a bundle, and whether each is compressed.
pub fn entries(bundle: &[u8]) -> Option<Vec<(&[u8], bool)>> {
    let (mut reader, mut entries) = (Reader::new(bundle), Vec::new());
    while !reader.is_empty() {
        let prefix: usize = reader.varint_as().ok()?;
        entries.push((reader.bytes(prefix / 2).ok()?, prefix % 2 == 1));
    }
    Some(entries)
}

/// The scratch space is new, so a block that reads what an earlier message left there differs.
pub fn plain(message: &[u8], compressed: bool) -> Option<Vec<u8>> {
    if compressed {
        decompress(message, &mut Vec::new()).ok().map(Vec::from)
    } else {
        Some(message.into())
    }
}
