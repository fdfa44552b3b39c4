//! An entity's state as other players see it.

use crate::{Body, Mode, quantise};

/// An entity's quantised state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct State {
    /// In [quanta](quantise::QUANTA_PER_METRE).
    pub position: [i32; 3],
    /// See [`quantise::speed`].
    pub velocity: [i8; 3],
    /// See [`quantise::coarse_angle`].
    pub yaw: u8,
    /// See [`quantise::coarse_angle`].
    pub pitch: u8,
    /// How it moves.
    pub mode: Mode,
}

impl State {
    /// Quantises an exact state.
    #[inline]
    pub fn of(body: &Body, yaw: u16, pitch: u16, tick_hz: u16) -> Self {
        Self {
            position: body.position.map(quantise::quanta),
            velocity: body.velocity.map(|part| quantise::speed(part, tick_hz)),
            yaw: quantise::coarse_angle(yaw),
            pitch: quantise::coarse_angle(pitch),
            mode: body.mode,
        }
    }

    /// Packs the state for the wire.
    #[inline]
    pub fn pack(&self) -> PackedState {
        let [x, y, z] = self.position.map(i32::cast_unsigned);
        let [east, south, up] = self.velocity.map(i8::cast_unsigned);
        PackedState([
            x & 0xffff | y << 16,
            z & 0xff_ffff,
            u32::from_le_bytes([east, south, up, 0]),
            u32::from_le_bytes([self.yaw, self.pitch, self.mode.0, 0]),
        ])
    }

    /// Replaces one group. `anchor` is the observer's position in quanta.
    #[inline]
    pub(super) fn unpack_group(&mut self, group: usize, word: u32, anchor: [i32; 2]) {
        let [a, b, c, _] = word.to_le_bytes();
        match group {
            0 => {
                self.position[0] = quantise::widen(word as u16, anchor[0]);
                self.position[1] = quantise::widen((word >> 16) as u16, anchor[1]);
            }
            1 => self.position[2] = (word << 8).cast_signed() >> 8,
            2 => self.velocity = [a, b, c].map(u8::cast_signed),
            _ => (self.yaw, self.pitch, self.mode) = (a, b, Mode(c)),
        }
    }
}

/// The four groups of a [`State`] as they go on the wire: position, height, velocity and stance.
///
/// The position keeps its low 16 bits, which name one place within 512 m of any observer. It
/// needs no baseline, and so is the same for every observer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PackedState(pub [u32; 4]);

impl PackedState {
    /// The bytes of each group that are sent.
    pub(super) const GROUP_BYTES: [usize; 4] = [4, 3, 3, 3];

    /// In quanta.
    #[inline]
    pub fn height(&self) -> i32 {
        (self.0[1] << 8).cast_signed() >> 8
    }
}
