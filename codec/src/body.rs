//! An entity's exact state, as the server and a predicting client both hold it.

use crate::{DecodeError, Reader, Wire, Writer, wire_structs};

/// Names an entity on every shard and client. It is not reused while the server runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId(pub u64);

impl Wire<'_> for EntityId {
    #[inline]
    fn write(&self, writer: &mut Writer<'_>) {
        writer.varint(self.0);
    }

    #[inline]
    fn read(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        reader.varint().map(Self)
    }
}

/// How a body moves. Later versions may add modes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mode(pub u8);

impl Mode {
    /// Standing or walking on a floor.
    pub const GROUNDED: Self = Self(0);
    /// Jumping or falling.
    pub const AIRBORNE: Self = Self(1);
}

impl Wire<'_> for Mode {
    #[inline]
    fn write(&self, writer: &mut Writer<'_>) {
        writer.u8(self.0);
    }

    #[inline]
    fn read(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        reader.u8().map(Self)
    }
}

wire_structs! {
    /// What the movement step reads and writes. Lengths are in
    /// [units](crate::quantise::UNITS_PER_METRE); x is east, y is south and z is up.
    #[derive(Default)]
    pub struct Body {
        /// Where the feet are.
        position: [i32; 3],
        /// Units a tick.
        velocity: [i32; 3],
        /// How it moves.
        mode: Mode,
        /// Units a tick at full input.
        speed: i32,
    }

    /// The constants of the movement step, in units and ticks.
    pub struct Physics {
        /// The vertical speed lost in each tick in the air.
        gravity: i32,
        /// The vertical speed at the start of a jump.
        jump_speed: i32,
        /// The fastest fall.
        fall_speed: i32,
        /// The highest ledge that can be walked up or down.
        step_height: i32,
    }
}
