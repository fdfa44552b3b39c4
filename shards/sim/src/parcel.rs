//! The payloads of pings and letters.

use std::fmt;

use fastrand::Rng;

use crate::digest::Digest;

/// What tells one payload from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Parcel {
    number: u32,
    bytes: usize,
    digest: Digest,
}

impl Parcel {
    pub fn of(payload: &[u8]) -> Self {
        let mut digest = Digest::default();
        digest.bytes(payload);
        let number = payload.first_chunk().map_or(0, |&number| u32::from_le_bytes(number));
        Self { number, bytes: payload.len(), digest }
    }
}

impl fmt::Display for Parcel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "number {} of {} bytes", self.number, self.bytes)
    }
}

/// A payload that starts with as much of `number` as fits. Every second one compresses.
pub(crate) fn payload(number: u32, bytes: usize, random: &mut Rng) -> Vec<u8> {
    let mut payload = vec![0; bytes];
    let noise_bytes = if random.bool() { bytes } else { bytes / 3 };
    random.fill(&mut payload[..noise_bytes]);
    payload.iter_mut().zip(number.to_le_bytes()).for_each(|(place, byte)| *place = byte);
    payload
}
