//! An entity's exact state, as the server and a predicting client both hold it.

use crate::{DecodeError, Reader, Wire, Writer, wire_structs};

/// Names an entity on every shard and client. It is not reused while the server runs.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    bytemuck::Pod,
    bytemuck::Zeroable,
)]
#[repr(transparent)]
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
    /// In water that is too deep to stand in.
    pub const SWIMMING: Self = Self(2);
    /// Held in the air by [`Gait::FLIES`].
    pub const FLYING: Self = Self(3);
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

/// What a body may do besides walking, or may not, as flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gait(pub u8);

impl Gait {
    /// Its inputs do not move it. It is still pushed, and still falls.
    pub const ROOTED: Self = Self(1);
    /// It may fly.
    pub const FLIES: Self = Self(2);

    /// Whether all of `flags` are set.
    #[inline]
    pub const fn has(self, flags: Self) -> bool {
        self.0 & flags.0 == flags.0
    }
}

impl std::ops::BitOr for Gait {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What the movement step reads and writes. Lengths are in
/// [units](crate::quantise::UNITS_PER_METRE); x is east, y is south and z is up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Body {
    /// Where the feet are.
    pub position: [i32; 3],
    /// Units a tick.
    pub velocity: [i32; 3],
    /// How it moves.
    pub mode: Mode,
    /// Units a tick at full input.
    pub speed: i32,
    /// Units a tick east and south, in place of the walk: a knockback, a dash or a flight in fear.
    pub push: [i32; 2],
    /// The steps that the push still lasts.
    pub push_ticks: u16,
    /// What it may do.
    pub gait: Gait,
}

impl Body {
    /// One that is not pushed, and has no flag in its gait.
    #[inline]
    pub const fn new(position: [i32; 3], velocity: [i32; 3], mode: Mode, speed: i32) -> Self {
        Self { position, velocity, mode, speed, push: [0; 2], push_ticks: 0, gait: Gait(0) }
    }
}

/// A push is rare, so the gait shares a varint with a bit that says whether one follows.
impl Wire<'_> for Body {
    #[inline]
    fn write(&self, writer: &mut Writer<'_>) {
        self.position.write(writer);
        self.velocity.write(writer);
        self.mode.write(writer);
        self.speed.write(writer);
        let pushed = (self.push, self.push_ticks) != ([0; 2], 0);
        writer.varint(u64::from(self.gait.0) << 1 | u64::from(pushed));
        if pushed {
            self.push.write(writer);
            self.push_ticks.write(writer);
        }
    }

    #[inline]
    fn read(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        let (position, velocity) = (Wire::read(reader)?, Wire::read(reader)?);
        let mut body = Self::new(position, velocity, Wire::read(reader)?, Wire::read(reader)?);
        let flags = reader.varint()?;
        body.gait = Gait((flags >> 1).try_into().map_err(|_| DecodeError::OutOfRange)?);
        if flags & 1 != 0 {
            (body.push, body.push_ticks) = (Wire::read(reader)?, Wire::read(reader)?);
        }
        Ok(body)
    }
}

wire_structs! {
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
        /// The height of the map's water surface, or [`DRY`](Self::DRY).
        water: i32,
        /// A swimmer's share of its speed.
        swim_percent: u8,
    }
}

impl Physics {
    /// The [`water`](Self::water) of a map that has none.
    pub const DRY: i32 = i32::MIN;
}
