//! Areas, projectiles and lag compensation.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2 as SOUTH;

use throng_client::game::{Aim, Denial};
use throng_client::{Channel, Input, Key};
use throng_codec::Gait;
use throng_codec::play::Cast;
use throng_codec::quantise::units;

use super::bout::*;

const WORLD: &str = r#"
[spells]
blast = { aim = "ground", range_m = 20, radius_m = 3, max_targets = 2, effects = [{ type = "damage", kind = "fire", amount = 10 }] }
nova = { aim = "caster", radius_m = 5, effects = [{ type = "damage", kind = "cold", amount = 10 }] }
seeker = { range_m = 30, speed_m_per_s = 10, effects = [{ type = "damage", kind = "fire", amount = 10 }] }
arrow = { aim = "direction", range_m = 30, speed_m_per_s = 10, effects = [{ type = "damage", kind = "physical", amount = 10 }] }
beam = { aim = "direction", range_m = 40, effects = [{ type = "damage", kind = "fire", amount = 10 }], caster_effects = [{ type = "condition", condition = "braced" }] }
sprint = { aim = "caster", effects = [{ type = "condition", condition = "swift" }] }

[conditions]
braced = { duration_s = 1, roots = true }
swift = { modifiers = [{ stat = "speed", multiply = 6 }] }
"#;

fn healths(bout: &Bout) -> Vec<u32> {
    (0..bout.actors.len()).map(|actor| bout.health(actor)).collect()
}

fn chest(east_m: f32) -> Aim {
    Aim::Point([east_m, 32.0, 1.0])
}

#[test]
fn an_area_takes_the_nearest_within_its_radius_on_both_sides_of_the_border() {
    let mut bout = Bout::with(WORLD, &[115.0, 127.0, 130.0, 130.5, 133.6]);
    // They are 1, 2, 2.5 and 5.6 m from it, and it takes two.
    bout.cast(ANN, "blast", Aim::Point([128.0, 32.0, 0.0])).unwrap();
    assert_eq!(healths(&bout), [1000, 990, 990, 1000, 1000]);
    // The last two are 3.1 m and no distance from it.
    bout.cast(ANN, "blast", Aim::Point([133.6, 32.0, 0.0])).unwrap();
    assert_eq!(healths(&bout), [1000, 990, 990, 1000, 990]);
    assert_eq!(bout.cast(ANN, "blast", Aim::Point([135.1, 32.0, 0.0])), Err(Denial::OUT_OF_RANGE));
    assert_eq!(bout.cast_own(ANN, "blast"), Err(Denial::NO_TARGET));
}

#[test]
fn an_area_spares_its_caster_and_those_behind_a_wall() {
    let mut bout = Bout::new(WORLD);
    [138.5, 135.0, 142.0].into_iter().for_each(|east_m| _ = bout.join_where([east_m, 15.0]));
    bout.cast_own(ANN, "nova").unwrap();
    assert_eq!(healths(&bout), [1000, 990, 1000]);
}

#[test]
fn a_projectile_at_a_target_takes_its_time_and_cannot_be_dodged() {
    let mut bout = Bout::with(WORLD, &[115.0, 135.0]);
    bout.cast_at(ANN, "seeker", BEN).unwrap();
    bout.actors[BEN].input = Input::walking(SOUTH);
    // 20 m at 10 m/s.
    assert_about_ms(200 + bout.time_ms(|bout| bout.health(BEN) == 990), 2060);
}

#[test]
fn an_aimed_projectile_strikes_the_first_in_its_way_and_can_be_dodged() {
    let mut bout = Bout::with(WORLD, &[115.0, 130.0, 135.0, 146.0]);
    let mut shoot = |dodger: Option<usize>| {
        bout.cast(ANN, "arrow", chest(146.0)).unwrap();
        dodger.into_iter().for_each(|actor| bout.actors[actor].input = Input::walking(SOUTH));
        bout.run_ms(3500);
        healths(&bout)
    };
    assert_eq!(shoot(None), [1000, 990, 1000, 1000]);
    assert_eq!(shoot(Some(1)), [1000, 990, 990, 1000]);
    // The last is 31 m away.
    assert_eq!(shoot(Some(2)), [1000, 990, 990, 1000]);
}

#[test]
fn a_wall_stops_what_is_aimed() {
    let mut bout = Bout::new(WORLD);
    [126.0, 141.5].into_iter().for_each(|east_m| _ = bout.join_where([east_m, 15.0]));
    for spell in ["arrow", "beam"] {
        bout.cast(ANN, spell, Aim::Point([141.5, 15.0, 1.0])).unwrap();
    }
    bout.run_ms(3000);
    assert_eq!(bout.health(BEN), 1000);
}

#[test]
fn a_shot_at_a_runner_as_drawn_hits_unless_the_lag_is_too_long() {
    // The runner is drawn about 100 ms late, and the round trip comes on top.
    for (one_way_ms, health) in [(40, 990), (200, 1000)] {
        let mut bout = Bout::with(WORLD, &[120.0, 132.0]);
        bout.delay_us = one_way_ms * 1000..=one_way_ms * 1000;
        bout.run_ms(4000);
        bout.actors[BEN].input = Input::walking(SOUTH);
        bout.run_ms(1000);
        let [x, y, _] = bout.actors[ANN].session.entity(bout.id(BEN)).unwrap().pose().position;
        assert!(bout.position_m(bout.id(BEN))[1] - y > 0.4);
        bout.cast(ANN, "beam", Aim::Point([x, y, 1.0])).unwrap();
        bout.run_ms(600);
        assert_eq!(bout.health(BEN), health, "{one_way_ms} ms");
    }
}

/// Ann shoots at where Ben was some ticks ago. Returns their number when the shot is judged, and
/// whether it hits. He runs 0.5 m a tick, which is his radius, and she aims half of that behind him.
fn shoot_into_the_past(east_m: f32, back_ticks: u64) -> (u64, bool) {
    let (mut bout, mut trail) = (Bout::new(WORLD), BTreeMap::new());
    bout.join_where([110.0, 18.0]);
    bout.join_where([east_m, 2.0]);
    bout.cast_own(BEN, "sprint").unwrap();
    bout.actors[BEN].input = Input::walking(SOUTH);
    let [ann, ben] = [ANN, BEN].map(|actor| bout.id(actor));
    bout.run_until(|stage| {
        trail.insert(stage.locate(ben).unwrap().1.tick, stage.body(ben).position);
        stage.position_m(ben)[1] > 24.0
    });
    let seen_tick = trail.last_key_value().unwrap().0 - back_ticks;
    let [x, y, _] = trail[&seen_tick];
    let cast = Cast::new(Key::of("beam"), None, Some([x, y - units(0.25), units(1.0)]), seen_tick);
    bout.actors[ANN].session.send(Channel::Ordered, &cast).unwrap();
    bout.run_until(|stage| stage.body(ann).gait.has(Gait::ROOTED));
    let age_ticks = bout.region(0).tick - seen_tick;
    bout.run_ms(200);
    (age_ticks, bout.health(BEN) < 1000)
}

#[test]
fn an_aimed_attack_is_rewound_by_up_to_200_ms_and_no_further() {
    for east_m in [124.0, 132.0] {
        let shots: Vec<_> = (3..15).map(|back| shoot_into_the_past(east_m, back)).collect();
        // 200 ms are 12 ticks.
        assert!(shots.contains(&(12, true)) && shots.contains(&(13, false)), "{shots:?}");
        assert!(shots.iter().all(|&(age_ticks, hits)| hits == (age_ticks <= 12)), "{shots:?}");
    }
}
