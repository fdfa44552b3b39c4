//! Fixed-point lengths and angles.
//!
//! The simulation counts in *units*. Snapshots show other entities in coarser *quanta*.

use std::f32::consts::TAU;

/// Units in a metre.
pub const UNITS_PER_METRE: i32 = 4096;

/// Quanta in a metre. Rounding to them moves a point by at most 1.4 cm.
pub const QUANTA_PER_METRE: i32 = 64;

const UNITS_PER_QUANTUM: i32 = UNITS_PER_METRE / QUANTA_PER_METRE;

/// Steps of a snapshot's velocity in one metre a second.
const SPEED_STEPS: i32 = 4;

/// The nearest number of units. It saturates, and NaN becomes zero.
#[inline]
pub fn units(metres: f32) -> i32 {
    (metres * UNITS_PER_METRE as f32).round() as i32
}

/// The metres in `units`.
#[inline]
pub fn metres(units: i32) -> f32 {
    units as f32 / UNITS_PER_METRE as f32
}

/// The nearest number of quanta.
#[inline]
pub fn quanta(units: i32) -> i32 {
    units.wrapping_add(UNITS_PER_QUANTUM / 2).div_euclid(UNITS_PER_QUANTUM)
}

/// The metres in `quanta`.
#[inline]
pub fn quanta_to_metres(quanta: i32) -> f32 {
    quanta as f32 / QUANTA_PER_METRE as f32
}

/// The number nearest to `anchor` whose low 16 bits are `low`.
#[inline]
pub fn widen(low: u16, anchor: i32) -> i32 {
    anchor.wrapping_add(i32::from(low.wrapping_sub(anchor as u16) as i16))
}

/// The nearest quarter metre a second, saturating at 31.75 m/s.
#[inline]
pub fn speed(units_per_tick: i32, tick_hz: u16) -> i8 {
    const UNITS_PER_STEP: i32 = UNITS_PER_METRE / SPEED_STEPS;
    let units_per_s = units_per_tick.clamp(-(1 << 15), 1 << 15) * i32::from(tick_hz.min(1 << 14));
    (units_per_s + UNITS_PER_STEP / 2).div_euclid(UNITS_PER_STEP).clamp(-127, 127) as i8
}

/// The metres a second in a quantised [`speed`].
#[inline]
pub fn speed_to_metres_per_s(speed: i8) -> f32 {
    f32::from(speed) / SPEED_STEPS as f32
}

/// The nearest 65,536th of a turn. NaN becomes zero.
#[inline]
pub fn angle(radians: f32) -> u16 {
    (radians / TAU * 65536.0).round() as i64 as u16
}

/// The nearest 256th of a turn, as snapshots show an [`angle`].
#[inline]
pub fn coarse_angle(angle: u16) -> u8 {
    (angle.wrapping_add(0x80) >> 8) as u8
}

/// The radians in a [`coarse_angle`], from -π to just below π.
#[inline]
pub fn coarse_angle_to_radians(angle: u8) -> f32 {
    f32::from(angle as i8) * (TAU / 256.0)
}
