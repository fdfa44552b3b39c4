//! One channel's receiving end, without a thought for memory or speed.

use std::collections::BTreeMap;

use throng_codec::Channel;

use super::Delivery;
use super::frame::{Fragment, SEGMENT_BYTES, Segment, entries, plain};

const WINDOW_SEGMENTS: u64 = 64;

#[derive(Default)]
pub struct Stream {
    /// The first segment that has not arrived.
    pub next_id: u64,
    /// Those after it that have. `None` stands for one that has been delivered.
    ahead: BTreeMap<u64, Option<Segment>>,
    /// The fragment that must come next, and the bytes before it.
    partial: Option<(Fragment, Vec<u8>)>,
}

impl Stream {
    pub fn has_room_for(&self, segment: &Segment) -> bool {
        segment.id < self.next_id + WINDOW_SEGMENTS
    }

    /// The segments that a receiver has to keep.
    pub fn held_segments(&self) -> usize {
        let joined = self.partial.as_ref().map_or(0, |(_, bytes)| bytes.len() / SEGMENT_BYTES);
        joined + self.ahead.values().flatten().count()
    }

    /// Adds the messages that `segment` completes. `None` means that the protocol was violated.
    pub fn take(&mut self, segment: Segment, delivered: &mut Vec<Delivery>) -> Option<()> {
        let id = segment.id;
        if segment.channel == Channel::Unreliable {
            return self.consume(segment, delivered);
        } else if id < self.next_id || self.ahead.contains_key(&id) {
            return Some(());
        }
        if segment.channel == Channel::Unordered && segment.fragment.is_none() {
            self.ahead.insert(id, None);
            self.consume(segment, delivered)?;
        } else {
            self.ahead.insert(id, Some(segment));
        }
        while let Some(waiting) = self.ahead.remove(&self.next_id) {
            self.next_id += 1;
            waiting.map_or(Some(()), |segment| self.consume(segment, delivered))?;
        }
        Some(())
    }

    fn consume(&mut self, segment: Segment, delivered: &mut Vec<Delivery>) -> Option<()> {
        let Segment { channel, fragment, bytes, .. } = segment;
        let Some(fragment) = fragment else {
            if channel == Channel::Ordered && self.partial.is_some() {
                return None;
            }
            for (message, compressed) in entries(&bytes)? {
                delivered.push((channel, plain(message, compressed)?));
            }
            return Some(());
        };
        let first = (Fragment { index: 0, ..fragment }, Vec::new());
        let (expected, mut joined) = self.partial.take().unwrap_or(first);
        if fragment != expected {
            return None;
        }
        joined.extend(bytes);
        if joined.len() as u64 == fragment.total_bytes {
            delivered.push((channel, plain(&joined, fragment.compressed)?));
        } else {
            self.partial = Some((Fragment { index: fragment.index + 1, ..fragment }, joined));
        }
        Some(())
    }
}
