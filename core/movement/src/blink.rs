//! A straight walk that takes no time.

use throng_codec::{Body, Mode, Physics};

use crate::limits::{BLINK_STRIDE_UNITS, MAX_BLINK_UNITS};
use crate::walk::Walk;
use crate::{Terrain, float_line};

/// Moves `body` at once by up to `distance_units` along `heading`, whose length does not matter.
///
/// It stops at the first wall, ledge or barrier, and does not slide. A walker follows the floor,
/// down any drop, and crosses water at the surface. A body in the air or under water keeps its
/// height until it meets a floor. The gait and the push neither matter nor change.
pub fn blink(
    body: &mut Body,
    heading: [i32; 2],
    distance_units: i32,
    terrain: &Terrain,
    physics: &Physics,
) {
    if heading == [0; 2] {
        return;
    }
    let distance = distance_units.clamp(0, MAX_BLINK_UNITS);
    let [east, south] = heading.map(f64::from);
    let length = (east * east + south * south).sqrt();
    let whole = [east, south].map(|part| (part * f64::from(distance) / length) as i32);

    let strides = (distance + BLINK_STRIDE_UNITS - 1) / BLINK_STRIDE_UNITS;
    for stride in 0..strides {
        let mut walk = Walk::new(body.position, terrain, physics);
        walk.look_around();
        let length = |axis: usize| {
            let after =
                |stride: i32| i64::from(whole[axis]) * i64::from(stride) / i64::from(strides);
            (after(stride + 1) - after(stride)) as i32
        };
        if !(0..2).all(|axis| walk.advance(axis, length(axis))) {
            return;
        }
        body.position[..2].copy_from_slice(&walk.at);
        settle(body, walk.gap.ground, float_line(physics));
    }
}

fn settle(body: &mut Body, ground: i32, float_line: i32) {
    let z = body.position[2];
    if z <= ground || matches!(body.mode, Mode::GROUNDED | Mode::SWIMMING) {
        (body.position[2], body.velocity[2]) = (ground.max(z.min(float_line)), 0);
        body.mode = if ground < float_line { Mode::SWIMMING } else { Mode::GROUNDED };
    }
}
