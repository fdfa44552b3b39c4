//! Combat at each step of a hand-off.

use throng_client::game::{Aim, Denial};
use throng_client::{Event, Input};
use throng_shards::Counter;

use super::bout::world;
use crate::stage::{Stage, at_each_step_of_its_hand_off};

const WORLD: &str = r#"
[spells]
jab = { range_m = 30, effects = [{ type = "damage", kind = "physical", amount = 10 }] }
maul = { range_m = 30, effects = [{ type = "damage", kind = "physical", amount = 400 }] }
ignite = { range_m = 30, effects = [{ type = "condition", condition = "burning" }] }
nova = { aim = "caster", radius_m = 20, effects = [{ type = "damage", kind = "cold", amount = 1 }] }
seeker = { range_m = 30, speed_m_per_s = 20, cooldown_s = 9, effects = [{ type = "damage", kind = "fire", amount = 10 }] }

[creatures]
prize = { experience = 30, wanders = false }

[spawns]
prize = { map = "field", creature = "prize", at = [136, 40] }

[conditions]
burning = { harmful = true, duration_s = 2, damage_per_s = 100, damage_kind = "fire" }
"#;

/// One stands on each shard.
const FOES: [usize; 2] = [0, 1];

fn at_each_step(test: impl Fn(&mut Stage, usize)) {
    let set_up = || {
        let mut stage = Stage::playing(&world(WORLD));
        for (player, east_m) in [(100, 120.0), (101, 138.0)] {
            stage.dial(player, Some([east_m, 30.0]));
        }
        let runner = stage.join_at(127.5);
        (stage, runner)
    };
    at_each_step_of_its_hand_off(set_up, |stage, runner| {
        test(stage, runner);
        assert_eq!(stage.total(Counter::Faults), 0);
        assert!(stage.actors.iter_mut().all(|actor| actor.take_denials().is_empty()));
    });
}

fn cast(stage: &mut Stage, actor: usize, spell: &str, other: usize) {
    let aim = Aim::Target(stage.actors[other].id());
    stage.actors[actor].session.cast(spell, aim).unwrap();
}

#[test]
fn damage_is_taken_exactly_once() {
    at_each_step(|stage, runner| {
        for foe in FOES {
            ["jab", "ignite", "nova"].into_iter().for_each(|spell| cast(stage, foe, spell, runner));
        }
        stage.run_ms(2500);
        // 2 × 10 + 2 × 1, and two seconds of one fire.
        assert_eq!(stage.actors[runner].vitals().health, 778);
        assert_eq!(stage.actors[runner].take_hits().len(), 6);
    });
}

#[test]
fn damage_is_dealt_and_reported_exactly_once() {
    at_each_step(|stage, runner| {
        cast(stage, runner, "jab", FOES[1]);
        cast(stage, runner, "seeker", FOES[0]);
        stage.run_ms(1000);
        assert_eq!(FOES.map(|foe| stage.actors[foe].vitals().health), [990; 2]);
        assert_eq!(stage.actors[runner].take_hits().len(), 2);
        cast(stage, runner, "seeker", FOES[0]);
        stage.run_ms(200);
        assert_eq!(stage.actors[runner].take_denials(), [Denial::COOLING_DOWN]);
    });
}

#[test]
fn a_kill_is_rewarded_exactly_once() {
    at_each_step(|stage, runner| {
        let prize = Aim::Target(stage.actors[runner].only("prize"));
        stage.actors[runner].session.cast("maul", prize).unwrap();
        stage.run_ms(1000);
        assert_eq!(stage.actors[runner].session.hero().sheet().experience, 30);
    });
}

#[test]
fn a_player_dies_once_and_respawns_with_one_owner() {
    at_each_step(|stage, runner| {
        FOES.repeat(2).into_iter().for_each(|foe| cast(stage, foe, "maul", runner));
        stage.run_ms(3500);
        stage.actors[runner].input = Input::default();
        let amounts: Vec<_> = stage.actors[runner].take_hits().iter().map(|it| it.amount).collect();
        assert_eq!(amounts, [400, 400, 200]);
        assert_eq!(
            stage.actors[runner].take(|it| matches!(it, Event::Died(_)).then_some(())).len(),
            1
        );
        stage.actors[runner].session.respawn().unwrap();
        stage.run_ms(1000);
        assert_eq!(stage.actors[runner].vitals().health, 500);
        assert!(stage.locate(stage.actors[runner].id()).is_some());
        assert_eq!(stage.total(Counter::Players), 3);
    });
}
