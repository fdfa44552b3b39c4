//! Knockback, dashes and roots.

use throng_codec::{Gait, Input, Mode};

use crate::{EAST, Rig, STILL, WALL, terrain};

#[test]
fn a_push_replaces_the_walk_until_it_has_run_out() {
    let mut rig = Rig::new(terrain(&[0; 9]));
    (rig.body.push, rig.body.push_ticks) = ([0, 1000], 3);
    assert_eq!(rig.hold(EAST, 0, 3).0, [2048, 5048, 0]);
    assert_eq!((rig.body.push, rig.body.push_ticks), ([0; 2], 0));
    assert_eq!(rig.hold(EAST, 0, 1).0, [2389, 5048, 0]);
}

#[test]
fn the_hardest_push_keeps_its_direction_and_slides_along_a_thin_wall() {
    let mut rig = Rig::new(terrain(&[0, 0, WALL, 0, 0]));
    (rig.body.push, rig.body.push_ticks) = ([1 << 30, 1 << 28], 10);
    assert_eq!(rig.hold(STILL, 0, 1).0, [4096, 2560, 0]);
    assert_eq!(rig.hold(STILL, 0, 20).0, [6144, 7168, 0]);
    (rig.body.push, rig.body.push_ticks) = ([i32::MIN, 0], 1);
    assert_eq!(rig.hold(STILL, 0, 1).0, [4096, 7168, 0]);
}

#[test]
fn a_rooted_body_neither_walks_nor_jumps_but_is_pushed_and_falls() {
    let mut rig = Rig::new(terrain(&[64, 0, 0]));
    rig.body.gait = Gait::ROOTED | Gait::FLIES;
    assert_eq!(rig.hold(EAST, Input::JUMP, 9), ([2048, 2048, 8192], Mode::GROUNDED));
    (rig.body.push, rig.body.push_ticks) = ([2000, 0], 2);
    assert_eq!(rig.hold(EAST, Input::JUMP, 4), ([6048, 2048, 8192 - 23 - 46], Mode::AIRBORNE));
    assert_eq!(rig.hold(EAST, Input::JUMP, 60), ([6048, 2048, 0], Mode::GROUNDED));
}
