//! Wading, swimming, diving and getting out.

use throng_codec::{Gait, Input, Mode};

use crate::{EAST, Rig, STILL, WALL, storeys, terrain};

const LINE: i32 = -4915;

fn afloat(row: &[i16]) -> Rig {
    let mut rig = Rig::flooded(terrain(row));
    assert_eq!(rig.hold(STILL, 0, 300), ([2048, 2048, LINE], Mode::SWIMMING));
    rig
}

#[test]
fn shallow_water_is_waded_at_full_speed() {
    let mut rig = Rig::flooded(terrain(&[-38; 9]));
    assert_eq!(rig.hold(EAST, 0, 10), ([2048 + 3410, 2048, -4864], Mode::GROUNDED));
}

#[test]
fn a_swimmer_is_slower_dives_to_the_bottom_and_comes_up() {
    let mut rig = afloat(&[-96; 9]);
    assert_eq!(rig.hold(EAST, 0, 10).0, [2048 + 2040, 2048, LINE]);
    assert_eq!(rig.hold(STILL, Input::DIVE, 10).0[2], LINE - 2040);
    assert_eq!(rig.hold(STILL, Input::DIVE, 99), ([4088, 2048, -12_288], Mode::SWIMMING));
    assert_eq!(rig.hold(STILL, 0, 10).0[2], -12_288 + 590);
    assert_eq!(rig.hold(STILL, Input::JUMP, 10).0[2], -12_288 + 590 + 2040);
}

#[test]
fn water_ends_a_fall() {
    let mut rig = Rig::flooded(terrain(&[3200, -960]));
    let depths: Vec<_> = (0..400).map(|_| rig.hold(EAST, 0, 1).0[2]).collect();
    assert!(depths.iter().all(|&z| z >= LINE - 2048) && depths[399] == LINE);
}

#[test]
fn a_beach_is_walked_up_and_a_bank_takes_a_jump() {
    let (position, mode) = afloat(&[-96, -40, -24, -8, 8]).hold(EAST, 0, 200);
    assert_eq!((position[2], mode), (1024, Mode::GROUNDED));

    let mut rig = afloat(&[-96, 8, 8]);
    assert_eq!(rig.hold(EAST, 0, 60), ([2048 + 5 * 204, 2048, LINE], Mode::SWIMMING));
    assert_eq!(rig.hold(EAST, Input::JUMP, 1), ([3068, 2048, LINE + 478], Mode::AIRBORNE));
    let (position, mode) = rig.hold(EAST, 0, 60);
    assert_eq!((position[2], mode), (1024, Mode::GROUNDED));
}

#[test]
fn only_a_flier_leaves_open_water() {
    let mut rig = afloat(&[-96; 9]);
    assert_eq!(rig.hold(EAST, Input::JUMP, 10), ([4088, 2048, LINE], Mode::SWIMMING));
    rig.body.gait = Gait::FLIES;
    assert_eq!(rig.hold(STILL, Input::JUMP, 2), ([4088, 2048, LINE + 204 + 341], Mode::FLYING));
    assert_eq!(rig.hold(STILL, Input::DIVE, 2), ([4088, 2048, LINE - 137], Mode::SWIMMING));
}

#[test]
fn a_rooted_swimmer_floats_up_as_far_as_the_ceiling() {
    let mut rig = Rig::flooded(storeys(&[&[-200], &[-100], &[WALL]]));
    rig.body.gait = Gait::ROOTED;
    assert_eq!(rig.hold(EAST, Input::DIVE, 200), ([2048, 2048, -12_800 - 7168], Mode::SWIMMING));
}
