//! Taking off, hovering and coming down.

use throng_codec::{Gait, Input, Mode};
use throng_movement::Terrain;
use throng_movement::limits::MAX_ALTITUDE_UNITS;

use crate::{EAST, Rig, STILL, WALL, storeys, terrain};

fn flier(terrain: Terrain) -> Rig {
    let mut rig = Rig::new(terrain);
    rig.body.gait = Gait::FLIES;
    rig
}

#[test]
fn a_flier_takes_off_hovers_sinks_and_lands() {
    let mut rig = flier(terrain(&[0; 9]));
    assert_eq!(rig.hold(EAST, 0, 1), ([2389, 2048, 0], Mode::GROUNDED));
    assert_eq!(rig.hold(STILL, Input::JUMP, 10), ([2389, 2048, 3410], Mode::FLYING));
    assert_eq!(rig.hold(EAST, 0, 10), ([5799, 2048, 3410], Mode::FLYING));
    assert_eq!(rig.hold(STILL, Input::DIVE, 9), ([5799, 2048, 341], Mode::FLYING));
    assert_eq!(rig.hold(STILL, Input::DIVE, 1), ([5799, 2048, 0], Mode::GROUNDED));
}

#[test]
fn ceilings_blocked_cells_and_the_greatest_altitude_stop_a_flier() {
    let mut cave = flier(storeys(&[&[0], &[96], &[WALL]]));
    assert_eq!(cave.hold(STILL, Input::JUMP, 99), ([2048, 2048, 12_288 - 7168], Mode::FLYING));

    let mut rig = flier(terrain(&[0, WALL, 0]));
    rig.body.speed = i32::MAX;
    assert_eq!(rig.hold(EAST, Input::JUMP, 5000), ([2048, 2048, MAX_ALTITUDE_UNITS], Mode::FLYING));
}

#[test]
fn a_root_holds_a_flier_and_losing_the_gait_drops_it() {
    let mut rig = flier(terrain(&[0; 9]));
    rig.hold(STILL, Input::JUMP, 10);
    rig.body.gait = Gait::FLIES | Gait::ROOTED;
    assert_eq!(rig.hold(EAST, Input::DIVE, 9), ([2048, 2048, 3410], Mode::FLYING));
    rig.body.gait = Gait::default();
    assert_eq!(rig.hold(STILL, Input::JUMP, 3), ([2048, 2048, 3410 - 23 - 46], Mode::AIRBORNE));
    assert_eq!(rig.hold(STILL, 0, 60), ([2048, 2048, 0], Mode::GROUNDED));
}
