//! Shut doors.

use throng_codec::{Gait, Input};
use throng_movement::Barrier;

use crate::{EAST, Rig, STILL, terrain};

/// The door is in the third column, from 8,192 to 12,287.
fn shut(rig: &mut Rig, floor: i32) {
    rig.terrain.set_barriers([Barrier::new([2, 0], [1, 2], floor)].into_iter());
}

#[test]
fn a_barrier_stops_walks_jumps_and_pushes_until_it_is_gone() {
    let mut rig = Rig::new(terrain(&[0; 9]));
    shut(&mut rig, 0);
    assert_eq!(rig.hold(EAST, Input::JUMP, 99).0[0], 2048 + 15 * 341);
    (rig.body.push, rig.body.push_ticks) = ([9999, 0], 9);
    assert_eq!(rig.hold(STILL, 0, 9).0[0], 7163);
    rig.terrain.set_barriers(std::iter::empty());
    assert_eq!(rig.hold(EAST, 0, 20).0[0], 7163 + 20 * 341);
}

#[test]
fn a_body_walks_out_of_a_barrier_that_shuts_on_it_and_not_back_in() {
    let mut rig = Rig::new(terrain(&[0; 9]));
    rig.hold(EAST, 0, 20);
    shut(&mut rig, 0);
    assert_eq!(rig.hold(EAST, 0, 20).0[0], 2048 + 40 * 341);
    assert_eq!(rig.hold([-127, 0], 0, 99).0[0], 2048 + 34 * 341);
}

#[test]
fn a_body_passes_under_a_barrier_or_over_it() {
    let mut rig = Rig::new(terrain(&[0; 9]));
    shut(&mut rig, 7168);
    assert_eq!(rig.hold(EAST, 0, 40).0[0], 2048 + 40 * 341);

    shut(&mut rig, 0);
    rig.body.gait = Gait::FLIES;
    rig.hold(STILL, Input::JUMP, 37);
    assert_eq!(rig.hold([-127, 0], 0, 40).0, [2048, 2048, 37 * 341]);
}
