//! What a player wants to do in each tick.

use crate::limits::{MAX_INPUTS_PER_MESSAGE, NUMBERS_START};
use crate::{DecodeError, Message, Reader, Wire, Writer, quantise, wire_structs};

/// One tick of intent. Every bit pattern is valid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Input {
    /// East and south. A length of 127 or more is full speed.
    pub direction: [i8; 2],
    /// Where the player looks, as an [angle](quantise::angle) from east towards south.
    pub yaw: u16,
    /// How far up the player looks, as an [angle](quantise::angle).
    pub pitch: u16,
    /// [`JUMP`](Self::JUMP), [`DIVE`](Self::DIVE), and fourteen bits for the game.
    pub buttons: u16,
    /// Bytes for the game.
    pub game: [u8; 4],
}

impl Input {
    /// The button that starts a jump, and takes a swimmer or a flier up.
    pub const JUMP: u16 = 1;

    /// The button that takes a swimmer or a flier down, unless [`JUMP`](Self::JUMP) is held too.
    pub const DIVE: u16 = 2;

    /// Walks at full speed, facing `heading_radians` from east towards south.
    pub fn walking(heading_radians: f32) -> Self {
        let (south, east) = heading_radians.sin_cos();
        Self {
            direction: [east, south].map(|part| (part * 128.0).round() as i8),
            yaw: quantise::angle(heading_radians),
            ..Self::default()
        }
    }

    /// The same view, with nothing pressed.
    #[must_use]
    pub fn released(self) -> Self {
        Self { yaw: self.yaw, pitch: self.pitch, ..Self::default() }
    }
}

/// Writes an input as a mask of the fields that differ from the one before, then those fields.
macro_rules! delta_fields {
    ($($bit:literal $field:ident),*) => {
        impl Input {
            #[inline]
            fn write_delta(&self, previous: &Self, writer: &mut Writer<'_>) {
                let mask = $(u8::from(self.$field != previous.$field) << $bit)|*;
                writer.u8(mask);
                $(if mask >> $bit & 1 != 0 { self.$field.write(writer); })*
            }

            #[inline]
            fn read_delta(&mut self, reader: &mut Reader<'_>) -> Result<(), DecodeError> {
                let mask = reader.u8()?;
                if mask & !($(1 << $bit)|*) != 0 {
                    return Err(DecodeError::OutOfRange);
                }
                $(if mask >> $bit & 1 != 0 { self.$field = Wire::read(reader)?; })*
                Ok(())
            }
        }
    };
}
delta_fields!(0 direction, 1 yaw, 2 pitch, 3 buttons, 4 game);

wire_structs! {
    /// The snapshots that a client has applied.
    pub struct SnapshotAck {
        /// The newest one's number; [`NUMBERS_START`] before the first.
        newest: u16,
        /// Bit `n` stands for snapshot `newest - 1 - n`.
        earlier: u8,
    }
}

impl Default for SnapshotAck {
    fn default() -> Self {
        Self::new(NUMBERS_START, 0)
    }
}

impl SnapshotAck {
    /// Notes snapshot `number`, unless it is no newer than the newest. Says whether it was noted.
    #[inline]
    pub fn advance(&mut self, number: u16) -> bool {
        let ahead = number.wrapping_sub(self.newest) as i16;
        if ahead > 0 {
            let seen = u32::from(self.earlier) << 1 | 1;
            *self = Self::new(number, (seen << (ahead - 1).min(8)) as u8);
        }
        ahead > 0
    }

    /// Whether snapshot `number` is known to have been applied, or `None` if it still may be.
    #[inline]
    pub fn verdict(self, number: u16) -> Option<bool> {
        let back = u32::try_from(self.newest.wrapping_sub(number).cast_signed()).ok()?;
        Some((u16::from(self.earlier) << 1 | 1).unbounded_shr(back) & 1 != 0)
    }
}

/// From the client, unreliable, every tick: its newest inputs, with repeats of those before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inputs<'a> {
    /// The snapshots that the client has applied.
    pub ack: SnapshotAck,
    /// The number of the first input. Numbers rise by one from [`NUMBERS_START`], and wrap.
    pub first: u16,
    count: u8,
    /// Checked to hold `count` whole inputs.
    deltas: &'a [u8],
}

impl Inputs<'_> {
    /// Appends a whole message with up to [`MAX_INPUTS_PER_MESSAGE`] of `inputs`, oldest first.
    #[inline]
    pub fn encode_from(
        ack: SnapshotAck,
        first: u16,
        inputs: impl ExactSizeIterator<Item = Input>,
        writer: &mut Writer<'_>,
    ) {
        let count = inputs.len().min(MAX_INPUTS_PER_MESSAGE);
        writer.varint(Self::TAG.into());
        writer.prefixed_with(|writer| {
            Self { ack, first, count: count as u8, deltas: &[] }.write(writer);
            let mut previous = Input::default();
            for input in inputs.take(count) {
                input.write_delta(&previous, writer);
                previous = input;
            }
        });
    }

    /// The inputs with their numbers, oldest first.
    #[inline]
    pub fn numbered(&self) -> impl Iterator<Item = (u16, Input)> {
        let (mut reader, mut input) = (Reader::new(self.deltas), Input::default());
        (0..self.count).map_while(move |index| {
            input.read_delta(&mut reader).ok()?;
            Some((self.first.wrapping_add(index.into()), input))
        })
    }
}

impl<'a> Wire<'a> for Inputs<'a> {
    #[inline]
    fn write(&self, writer: &mut Writer<'_>) {
        self.ack.write(writer);
        writer.u16(self.first);
        writer.u8(self.count);
        writer.bytes(self.deltas);
    }

    #[inline]
    fn read(reader: &mut Reader<'a>) -> Result<Self, DecodeError> {
        let (ack, first, count) = (Wire::read(reader)?, reader.u16()?, reader.u8()?);
        if usize::from(count) > MAX_INPUTS_PER_MESSAGE {
            return Err(DecodeError::OutOfRange);
        }
        let rest = reader.clone().rest();
        (0..count).try_for_each(|_| Input::default().read_delta(reader))?;
        Ok(Self { ack, first, count, deltas: &rest[..rest.len() - reader.clone().rest().len()] })
    }
}

impl<'a> Message<'a> for Inputs<'a> {
    const TAG: u32 = 1;
}
