//! Moving at once.

use throng_codec::{Gait, Input, Mode};
use throng_movement::limits::MAX_BLINK_UNITS;
use throng_movement::{Barrier, blink};

use crate::{Rig, STILL, WALL, storeys, terrain};

impl Rig {
    fn blink(&mut self, heading: [i32; 2], distance_units: i32) -> ([i32; 3], Mode) {
        blink(&mut self.body, heading, distance_units, &self.terrain, &self.physics);
        (self.body.position, self.body.mode)
    }
}

#[test]
fn a_blink_goes_its_distance_whatever_the_length_of_the_heading() {
    for scale in [1, 1 << 28] {
        let mut rig = Rig::new(terrain(&[0; 9]));
        assert_eq!(rig.blink([3 * scale, 4 * scale], 10_000).0, [8048, 10_048, 0]);
    }
    let mut rig = Rig::new(terrain(&[0; 200]));
    assert_eq!([rig.blink([0, 0], 999).0, rig.blink([1, 0], -999).0], [[2048, 2048, 0]; 2]);
    assert_eq!(rig.blink([1, 0], i32::MAX).0[0], 2048 + MAX_BLINK_UNITS);
}

#[test]
fn a_blink_stops_at_walls_ledges_and_barriers_without_sliding() {
    for obstacle in [WALL, 17] {
        let mut rig = Rig::new(terrain(&[0, 0, obstacle, 0]));
        assert_eq!(rig.blink([1, 0], 25_600).0, [7168, 2048, 0]);
        assert_eq!(rig.blink([1, 1], 25_600).0, [7168, 2048, 0]);
    }
    let mut rig = Rig::new(terrain(&[0; 9]));
    rig.terrain.set_barriers([Barrier::new([2, 0], [1, 1], 0)].into_iter());
    assert_eq!(rig.blink([1, 0], 25_600).0, [7168, 2048, 0]);
}

#[test]
fn a_blink_follows_stairs_drops_and_its_own_storey() {
    let mut rig = Rig::new(terrain(&[0, 16, 32, 48, -64, 48]));
    assert_eq!(rig.blink([1, 0], 12_288), ([14_336, 2048, 6144], Mode::GROUNDED));
    assert_eq!(rig.blink([1, 0], 12_288), ([19_456, 2048, -8192], Mode::GROUNDED));

    for first in [0, 72] {
        let mut rig = Rig::new(storeys(&[&[first, 0, 0], &[WALL, 64, 64], &[WALL, 72, 72]]));
        assert_eq!(rig.blink([1, 0], 8192).0, [10_240, 2048, i32::from(first) * 128]);
    }
}

#[test]
fn a_blink_crosses_water_at_the_surface_and_a_flier_keeps_its_height() {
    let mut rig = Rig::flooded(terrain(&[0, -96, -96, -24]));
    assert_eq!(rig.blink([1, 0], 8192), ([10_240, 2048, -4915], Mode::SWIMMING));
    assert_eq!(rig.blink([1, 0], 4096), ([14_336, 2048, -3072], Mode::GROUNDED));

    let mut rig = Rig::new(terrain(&[0, -96, 0]));
    rig.body.gait = Gait::FLIES;
    rig.hold(STILL, Input::JUMP, 1);
    assert_eq!(rig.blink([1, 0], 8192), ([10_240, 2048, 341], Mode::FLYING));
}
