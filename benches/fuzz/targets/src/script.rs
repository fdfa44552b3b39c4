//! An input, read as a list of steps and their arguments.
//!
//! Kept inputs depend on how a target reads them, so give new steps numbers that are still free.

use throng_codec::quantise::UNITS_PER_METRE;
use throng_codec::{Channel, Input, Writer};

/// Keeps one input to some milliseconds.
const MAX_STEPS: usize = 256;

/// Past its end it reads as zeros.
pub struct Script<'a> {
    rest: &'a [u8],
    steps: usize,
}

impl<'a> Script<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        Self { rest: input, steps: 0 }
    }

    /// The number of the next step, below 16.
    pub fn step(&mut self) -> Option<u8> {
        self.steps += 1;
        (!self.rest.is_empty() && self.steps <= MAX_STEPS).then(|| self.u8() % 16)
    }

    pub fn u8(&mut self) -> u8 {
        self.rest.split_off_first().copied().unwrap_or(0)
    }

    pub fn u16(&mut self) -> u16 {
        u16::from_le_bytes([self.u8(), self.u8()])
    }

    pub fn flag(&mut self) -> bool {
        self.u8() % 2 == 1
    }

    pub fn index(&mut self, len: usize) -> usize {
        usize::from(self.u8()) % len
    }

    /// One byte for a small number, or for one at the edge of an integer type.
    pub fn number(&mut self) -> u64 {
        match self.u8() {
            small @ ..0xf0 => small.into(),
            0xf0 => self.u16().into(),
            0xf1 => u64::from_le_bytes(std::array::from_fn(|_| self.u8())),
            edge => {
                let bits = [15, 16, 20, 31, 32, 63, 64][usize::from(edge - 0xf2) / 2];
                1_u64.unbounded_shl(bits).wrapping_sub((edge % 2).into())
            }
        }
    }

    /// Bytes of the input, after their length.
    pub fn bytes(&mut self) -> &'a [u8] {
        let len = self.number().min(self.rest.len() as u64);
        self.rest.split_off(..len as usize).unwrap_or_default()
    }

    /// Bytes that cost the input little: noise, which does not compress, and then a run that does.
    pub fn filler(&mut self, len: usize) -> Vec<u8> {
        let (seed, noisy_share) = (self.u8(), usize::from(self.u8()));
        let mut bytes = vec![seed; len];
        fastrand::Rng::with_seed(seed.into()).fill(&mut bytes[..len * noisy_share / 255]);
        bytes
    }

    /// In units: whole metres for a small number, and any other as it is.
    pub fn coordinate(&mut self) -> i32 {
        match self.number() {
            metres @ ..4096 => metres as i32 * UNITS_PER_METRE,
            units => units as i32,
        }
    }

    pub fn input(&mut self) -> Input {
        let mut input = Input::walking(self.u8().into());
        input.buttons = self.u8().into();
        input
    }

    pub fn channel(&mut self) -> Channel {
        [Channel::Unreliable, Channel::Ordered, Channel::Unordered][self.index(3)]
    }

    /// From nothing to 65 s, and mostly short.
    pub fn pause_us(&mut self) -> u64 {
        u64::from(self.u8()).pow(3) * 4
    }
}

/// What `write` writes, which must fit `room_bytes`.
pub fn written(room_bytes: usize, write: impl FnOnce(&mut Writer<'_>)) -> Vec<u8> {
    let mut bytes = vec![0; room_bytes];
    let mut writer = Writer::new(&mut bytes);
    write(&mut writer);
    let len = writer.finish().expect("the room was enough").len();
    bytes.truncate(len);
    bytes
}
