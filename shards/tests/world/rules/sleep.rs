//! Creatures sleep when nobody is near.

use throng_client::Input;
use throng_shards::Counter;

use super::valley::valley;
use crate::stage::{EAST, Stage};

const FLOCK: &str = r#"
    creatures.sheep = {}
    spawns.flock = { map = "field", creature = "sheep", at = [220, 40], size = [20, 20], count = 50 }"#;

fn positions(stage: &Stage) -> Vec<Vec<i32>> {
    stage.region(1).entities.motion().positions().map(<[_]>::to_vec).into()
}

#[test]
fn creatures_sleep_out_of_sight_and_wake_before_a_player_of_another_shard_sees_them() {
    let mut stage = valley(FLOCK);
    let actor = stage.join_at(10.0);
    stage.run_ms(2000);
    let before = positions(&stage);
    stage.run_ms(5000);
    assert_eq!(
        (stage.each(Counter::Asleep), stage.total(Counter::Ghosts), positions(&stage)),
        (vec![0, 50], 0, before)
    );

    stage.actors[actor].input = Input::walking(EAST);
    stage.run_until(|stage| stage.actors[actor].east_m() > 127.0);
    stage.stand_still();
    stage.run_ms(1500);
    assert!(!stage.actors[actor].all("sheep").is_empty() && stage.total(Counter::Handoffs) == 0);
    stage.assert_views_are_true();

    stage.teleport(actor, 0, 0, [10.0, 32.0]);
    stage.run_ms(3000);
    assert_eq!(stage.total(Counter::Asleep), 50);
}

#[test]
fn an_action_wakes_its_target() {
    let mut stage = valley(FLOCK);
    stage.join_at(10.0);
    stage.run_ms(2000);
    stage.set_vitals(stage.region(1).entities.ids()[0], [0; 3]);
    assert_eq!([Counter::Asleep, Counter::Deaths].map(|it| stage.total(it)), [49, 1]);
}
