//! What spells do to bodies. Each test crosses the border while a tenth of all datagrams are lost.

use std::f32::consts::FRAC_PI_2 as SOUTH;

use throng_client::game::{Aim, CueKind, Denial};
use throng_client::{Event, Input, Key};
use throng_codec::Mode;

use super::bout::*;
use crate::stage::{EAST, WEST};

const WORLD: &str = r#"
[emotes]
wave = {}

[spells]
shove = { range_m = 30, effects = [{ type = "knockback", distance_m = 8, duration_s = 0.5 }] }
chill = { range_m = 30, effects = [{ type = "condition", condition = "slowed" }] }
snare = { range_m = 30, effects = [{ type = "condition", condition = "snared" }] }
scare = { range_m = 30, effects = [{ type = "condition", condition = "feared" }] }
jab = { range_m = 50, effects = [{ type = "damage", kind = "physical", amount = 1 }] }
dash = { aim = "caster", effects = [{ type = "dash", distance_m = 10, duration_s = 0.5 }] }
blink = { aim = "caster", effects = [{ type = "blink", distance_m = 20 }] }
ride = { aim = "caster", effects = [{ type = "condition", condition = "horse" }] }
soar = { aim = "caster", effects = [{ type = "condition", condition = "griffin" }] }

[conditions]
slowed = { harmful = true, duration_s = 60, modifiers = [{ stat = "speed", multiply = 0.5 }] }
snared = { harmful = true, duration_s = 3, roots = true }
feared = { harmful = true, duration_s = 2, fears = true, stacking = "replace" }
horse = { ends_on_damage = true, modifiers = [{ stat = "speed", multiply = 1.6 }] }
griffin = { ends_on_damage = true, flies = true }
"#;

/// Ben stands at 125 m and faces east, and Ann at 120 m.
fn lossy(toml: &str) -> Bout {
    let mut bout = Bout::with(toml, &[120.0, 125.0]);
    (bout.loss, bout.delay_us) = (0.1, 20_000..=40_000);
    bout.run_ms(1000);
    bout
}

/// Casts at Ben, and waits until he is told of the condition.
fn afflict(bout: &mut Bout, actor: usize, spell: &str, condition: &str) {
    bout.cast_at(actor, spell, BEN).unwrap();
    bout.time_ms(|bout| bout.has(BEN, condition));
}

/// Once all is still, Ben, Ann and the server must agree where he is. Returns that.
fn settle(bout: &mut Bout) -> [f32; 3] {
    bout.actors[BEN].input = bout.actors[BEN].input.released();
    bout.run_ms(3000);
    bout.assert_views_are_true();
    bout.position_m(bout.id(BEN))
}

/// He walks east over the border, at a speed that his client predicts.
fn pace_m_per_s(bout: &mut Bout) -> f32 {
    bout.run_ms(500);
    let (from_m, corrections) =
        (bout.actors[BEN].east_m(), bout.actors[BEN].session.stats().corrections);
    bout.actors[BEN].input = Input::walking(EAST);
    bout.run_ms(3000);
    let to_m = settle(bout)[0];
    assert_eq!(bout.actors[BEN].session.stats().corrections, corrections);
    assert_eq!(bout.locate(bout.id(BEN)).unwrap().0, 1);
    (to_m - from_m) / 3.0
}

#[test]
fn a_knockback_carries_its_distance_away_from_the_caster() {
    let mut bout = lossy(WORLD);
    bout.cast_at(ANN, "shove", BEN).unwrap();
    assert_near(settle(&mut bout)[0], 133.0, 0.05);
}

#[test]
fn withholding_inputs_delays_a_knockback_or_fear_by_only_half_a_second() {
    // That leaves fear 1.5 s at 5 m/s.
    for (spell, east_m) in [("shove", 133.0), ("scare", 132.5)] {
        let mut bout = Bout::with(WORLD, &[120.0, 125.0]);
        bout.actors[BEN].frozen = true;
        bout.cast_at(ANN, spell, BEN).unwrap();
        bout.run_ms(2500);
        assert_near(bout.position_m(bout.id(BEN))[0], east_m, 0.4);
        bout.actors[BEN].frozen = false;
        assert_near(settle(&mut bout)[0], east_m, 0.4);
    }
}

#[test]
fn a_dash_and_a_blink_go_the_way_that_the_caster_faces() {
    for (spell, distance_m) in [("dash", 10.0), ("blink", 20.0)] {
        let mut bout = lossy(WORLD);
        for (heading, east_m, shard) in [(EAST, 125.0 + distance_m, 1), (WEST, 125.0, 0)] {
            bout.actors[BEN].input = Input::walking(heading).released();
            bout.run_ms(300);
            bout.cast_own(BEN, spell).unwrap();
            assert_near(settle(&mut bout)[0], east_m, 0.05);
            assert_eq!(bout.locate(bout.id(BEN)).unwrap().0, shard);
        }
    }
}

#[test]
fn a_wall_stops_a_knockback_a_dash_and_a_blink() {
    for (actor, spell) in [(ANN, "shove"), (BEN, "dash"), (BEN, "blink")] {
        let mut bout = Bout::new(WORLD);
        [127.0, 135.0].into_iter().for_each(|east_m| _ = bout.join_where([east_m, 15.0]));
        bout.cast_at(actor, spell, BEN).unwrap();
        assert_near(settle(&mut bout)[0], 139.5, 0.45);
    }
}

#[test]
fn a_slow_and_a_mount_multiply_the_speed() {
    for (actor, spell, condition, pace) in
        [(ANN, "chill", "slowed", 2.5), (BEN, "ride", "horse", 8.0)]
    {
        let mut bout = lossy(WORLD);
        afflict(&mut bout, actor, spell, condition);
        assert_near(pace_m_per_s(&mut bout), pace, 0.1);
    }
}

#[test]
fn a_root_holds_a_runner_for_its_duration_and_forbids_a_dash() {
    let mut bout = lossy(WORLD);
    bout.actors[BEN].input = Input::walking(EAST);
    afflict(&mut bout, ANN, "snare", "snared");
    let held_at = bout.position_m(bout.id(BEN));
    bout.actors[BEN].session.cast("dash", Aim::None).unwrap();
    bout.run_ms(2000);
    assert_eq!(bout.actors[BEN].take_denials(), [Denial::ROOTED]);
    assert_eq!(bout.position_m(bout.id(BEN)), held_at);
    assert_near(bout.actors[BEN].east_m(), held_at[0].into(), 0.01);
    bout.run_ms(3000);
    assert!(settle(&mut bout)[0] > held_at[0] + 9.0);
}

#[test]
fn fear_makes_its_bearer_run_from_the_caster_whatever_it_presses() {
    let mut bout = lossy(WORLD);
    afflict(&mut bout, ANN, "scare", "feared");
    bout.actors[BEN].input = Input::walking(SOUTH);
    bout.actors[BEN].session.emote("wave").unwrap();
    bout.run_ms(1000);
    assert_eq!(bout.actors[BEN].take_denials(), [Denial::STUNNED]);
    // 2 s at 5 m/s.
    let [x, y, _] = settle(&mut bout);
    assert_near(x, 135.0, 0.2);
    assert_near(y, 32.0, 0.05);
}

#[test]
fn a_root_holds_the_afraid_whichever_comes_first() {
    // Fear has 200 ms to itself, or none.
    for (spells, east_m) in [(["scare", "snare"], 126.0), (["snare", "scare"], 125.0)] {
        let mut bout = Bout::with(WORLD, &[120.0, 125.0]);
        spells.into_iter().for_each(|spell| bout.cast_at(ANN, spell, BEN).unwrap());
        assert_near(settle(&mut bout)[0], east_m, 0.2);
    }
}

#[test]
fn a_flier_stays_up_until_a_hit_ends_its_flight() {
    let mut bout = lossy(WORLD);
    afflict(&mut bout, BEN, "soar", "griffin");
    bout.actors[BEN].input.buttons = Input::JUMP;
    bout.run_ms(1000);
    // 1 s at 5 m/s.
    let height_m = settle(&mut bout)[2];
    assert_near(height_m, 5.0, 0.5);
    assert_near(pace_m_per_s(&mut bout), 5.0, 0.1);
    let id = bout.id(BEN);
    assert_eq!((bout.body(id).mode, bout.position_m(id)[2]), (Mode::FLYING, height_m));
    bout.cast_at(ANN, "jab", BEN).unwrap();
    assert_eq!((settle(&mut bout)[2], bout.body(id).mode), (0.0, Mode::GROUNDED));
}

#[test]
fn deep_water_is_swum_at_60_percent_and_can_be_dived_into() {
    let mut bout = lossy(&format!("{WORLD}[maps.field]\nfile = 'field.map'\nwater_m = 5"));
    bout.actors[BEN].input.buttons = Input::JUMP;
    bout.run_ms(3000);
    assert!(settle(&mut bout)[2] > 3.0);
    assert_near(pace_m_per_s(&mut bout), 3.0, 0.1);
    assert_eq!(bout.body(bout.id(BEN)).mode, Mode::SWIMMING);
    bout.actors[BEN].input.buttons = Input::DIVE;
    bout.run_ms(3000);
    assert_eq!(bout.position_m(bout.id(BEN))[2], 0.0);
}

#[test]
fn each_emote_and_spell_is_shown_once_across_the_border() {
    let mut bout = Bout::pair(WORLD);
    assert_eq!(bout.order(ANN, |session| session.emote("jig")), Err(Denial::UNKNOWN));
    bout.loss = 0.1;
    for _ in 0..2 {
        bout.order(ANN, |session| session.emote("wave")).unwrap();
        bout.run_ms(1000);
    }
    bout.cast_own(ANN, "ride").unwrap();
    bout.run_ms(1000);
    let (id, latecomer) = (bout.id(ANN), bout.join_where([131.0, 32.0]));
    let cue = |event: &Event| match event {
        Event::Cue(by, cue) if *by == id => Some((cue.kind, cue.subject)),
        _ => None,
    };
    let wave = (CueKind::EMOTE, Key::of("wave"));
    assert_eq!(bout.actors[BEN].take(cue), [wave, wave, (CueKind::SPELL, Key::of("ride"))]);
    assert_eq!(bout.actors[latecomer].take(cue), []);
}
