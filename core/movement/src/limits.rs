//! The bounds of space and speed. Within them no coordinate overflows.

use std::ops::RangeInclusive;

use throng_codec::quantise::{QUANTA_PER_METRE, UNITS_PER_METRE};

/// A player stands still, on the server and in its client, until the terrain this near is there.
pub const NEEDED_TERRAIN_UNITS: i32 = 2 * UNITS_PER_METRE;

/// Half the side of the square that a body occupies: a quarter of a metre.
pub const RADIUS_UNITS: i32 = UNITS_PER_METRE / 4;

/// A body's height: 1.75 m.
pub const HEIGHT_UNITS: i32 = 7 * UNITS_PER_METRE / 4;

/// A barrier's height: 3 m.
pub const BARRIER_UNITS: i32 = 3 * UNITS_PER_METRE;

/// Floors and ceilings are stored in 1/32 m.
pub const UNITS_PER_FLOOR_STEP: i32 = UNITS_PER_METRE / 32;

/// The heights that one cell stores: four floors, and the three ceilings between them.
pub const MAX_PLANES: usize = 7;

/// The cells along one side of a sector, which is what a server loads at a time.
pub const SECTOR_CELLS: usize = 256;

/// A cell is `1 << shift` units wide: from half a metre to four metres.
pub const CELL_SHIFTS: RangeInclusive<u8> = 11..=14;

/// The most cells along one side of a map.
pub const MAX_SIDE_CELLS: u32 = 16_384;

/// The most that a body walks or is pushed along an axis in one tick. A higher speed is cut to
/// this, so nothing passes through a wall.
pub const MAX_SPEED_UNITS: i32 = UNITS_PER_METRE / 2;

/// How far below the surface a floating body's feet are: 1.2 m. In less water it wades.
pub const SWIM_DEPTH_UNITS: i32 = 6 * UNITS_PER_METRE / 5;

/// No body flies or floats higher than this: 2,048 m, twice the highest floor.
pub const MAX_ALTITUDE_UNITS: i32 = 2048 * UNITS_PER_METRE;

/// The longest blink: 128 m. A longer one is cut to this.
pub const MAX_BLINK_UNITS: i32 = 128 * UNITS_PER_METRE;

/// A blink goes in strides of at most this, so it ends as near as this to what stops it.
pub const BLINK_STRIDE_UNITS: i32 = UNITS_PER_METRE / 16;

/// The length of an input's direction at full speed.
pub const FULL_DIRECTION: f32 = 127.0;

const _: () = {
    let smallest_cell = 1 << *CELL_SHIFTS.start();
    // A body then covers at most two cells along each axis, and never skips one.
    assert!(2 * RADIUS_UNITS <= smallest_cell && MAX_SPEED_UNITS <= smallest_cell);
    assert!((MAX_SIDE_CELLS as i64) << *CELL_SHIFTS.end() <= 1 << 28);
    assert!(BLINK_STRIDE_UNITS < MAX_SPEED_UNITS);
    assert!(MAX_ALTITUDE_UNITS > i16::MAX as i32 * UNITS_PER_FLOOR_STEP + HEIGHT_UNITS);
    // Snapshots give a height as a signed 24-bit number of quanta.
    assert!(2 * MAX_ALTITUDE_UNITS / UNITS_PER_METRE * QUANTA_PER_METRE < 1 << 23);
};
