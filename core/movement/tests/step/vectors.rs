//! The golden walks of the protocol document.

use throng_codec::{Body, Gait, Input};

use crate::{Rig, WALL, terrain};

fn assert_documented(shown: &[usize], mut tick: impl FnMut(usize) -> Body) {
    let document = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference/protocol.md");
    let document = std::fs::read_to_string(document).unwrap();
    let mut rows = String::new();
    for ticks in 1..=shown[shown.len() - 1] {
        let Body { position, velocity, mode, .. } = tick(ticks);
        if shown.contains(&ticks) {
            rows += &format!("| {ticks} | {position:?} | {velocity:?} | {} |\n", mode.0);
        }
    }
    assert!(rows.lines().all(|row| document.contains(row)), "the document lacks\n{rows}");
}

#[test]
fn the_documented_walk_is_what_the_step_gives() {
    let mut rig = Rig::new(terrain(&[0, 8, 40, WALL]));
    assert_documented(&[1, 20, 40, 100], |_| {
        rig.hold([100, 90], Input::JUMP, 1);
        rig.body
    });
}

#[test]
fn the_documented_swim_is_what_the_step_gives() {
    let mut rig = Rig::flooded(terrain(&[0, -96, -96, -96, 0]));
    (rig.body.push, rig.body.push_ticks) = ([3000, 300], 3);
    assert_documented(&[3, 30, 80, 110, 140, 190, 200], |tick| {
        let buttons = match tick {
            ..=40 => 0,
            41..=80 => Input::DIVE,
            _ => Input::JUMP,
        };
        rig.body.gait = if (161..=190).contains(&tick) { Gait::FLIES } else { Gait::default() };
        rig.hold([100, 20], buttons, 1);
        rig.body
    });
}
