//! The input that takes a body to a waypoint.

use throng_movement::Terrain;
use throng_movement::limits::{FULL_DIRECTION, MAX_SPEED_UNITS, RADIUS_UNITS};

use crate::limits::ARRIVAL_UNITS;
use crate::spot::{Span, Spot, is_tight};

/// One tick of a walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stride {
    /// For the [input](throng_codec::Input::direction).
    pub direction: [i8; 2],
    /// For the [body](throng_codec::Body::speed), in this tick. It is the speed asked for, except on
    /// half-metre cells, where a body changes pace to land exactly on a waypoint.
    pub speed: i32,
}

/// The stride from `position` to `waypoint` for a body of `speed` units a tick, or `None` once it
/// is near enough to turn to the next.
///
/// It never passes the waypoint. That may lie against a wall, and the movement step refuses the
/// whole of a stride that would enter one.
pub fn steer(
    terrain: &Terrain,
    position: [i32; 3],
    waypoint: [i32; 3],
    speed: i32,
) -> Option<Stride> {
    // A body that fills its cell has no room to turn early.
    let is_tight = is_tight(terrain);
    let left = [0, 1].map(|axis| i64::from(waypoint[axis]) - i64::from(position[axis]));
    let halt = is_tight.then(|| halt(terrain, position, left)).flatten();
    let left = halt.unwrap_or(left).map(|left| left as f64);
    let distance = (left[0] * left[0] + left[1] * left[1]).sqrt();
    if distance <= f64::from(if is_tight { 0 } else { ARRIVAL_UNITS }) {
        return None;
    }
    // A direction counts single units only at this speed, and fewer than one below it.
    let finest = FULL_DIRECTION as i32;
    let is_landing = is_tight && speed > 0 && distance <= f64::from(speed.min(finest));
    let speed = if is_landing { finest } else { speed };
    let direction = left.map(|left| {
        let full = left.abs() * f64::from(FULL_DIRECTION);
        let most = full / f64::from(speed.clamp(1, MAX_SPEED_UNITS));
        (full / distance).round().min(most).copysign(left) as i8
    });
    Some(Stride { direction, speed })
}

/// The way to the middle of the next half-metre cell of a straight or diagonal leg, if a body must
/// stop there. A stride across it touches the cells before and after at once, and those beside them.
fn halt(terrain: &Terrain, position: [i32; 3], left: [i64; 2]) -> Option<[i64; 2]> {
    let here = Spot::under(terrain, position)?;
    let signs = left.map(|left| left.signum() as i32);
    let cell = [0, 1].map(|axis| {
        (position[axis] + signs[axis] * RADIUS_UNITS - i32::from(signs[axis] < 0))
            >> terrain.cell_shift()
    });
    let centre = terrain.centre_of(cell);
    let way = [0, 1].map(|axis| i64::from(centre[axis] - position[axis]));
    let is_on_leg = way[0] * left[1] == way[1] * left[0]
        && (0..2).all(|axis| way[axis].abs() <= left[axis].abs());
    let around = (0..9).map(|index| [cell[0] + index % 3 - 1, cell[1] + index / 3 - 1]);
    let is_free =
        |spot: &Spot| !terrain.barriers().iter().any(|it| spot.span.is_barred(spot.cell, it));
    let is_roomy = || {
        let mut spots = around.map(|cell| Spot::beside(terrain, cell, here.span).filter(is_free));
        spots
            .try_fold(here.span, |span, spot| Some(span.join(spot?.span)))
            .is_some_and(Span::is_even)
    };
    (is_on_leg && !is_roomy()).then_some(way)
}
