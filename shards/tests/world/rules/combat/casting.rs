//! Cast times, cooldowns, costs and all that ends a cast.

use throng_client::game::{Aim, Denial};
use throng_client::{EntityId, Input, Key};
use throng_core::limits::{MAX_COOLDOWNS, MAX_MISSILES};

use super::bout::*;
use crate::stage::{EAST, WEST};

const WORLD: &str = r#"
[combat]
global_cooldown_s = 1.5

[spells]
bolt = { cast_s = 1, range_m = 20, cost = { mana = 30 }, effects = [{ type = "damage", kind = "fire", amount = 50 }] }
meteor = { cast_s = 2, cooldown_s = 5, range_m = 20, effects = [{ type = "damage", kind = "fire", amount = 70 }] }
jab = { global_cooldown = false, range_m = 20, effects = [{ type = "damage", kind = "physical", amount = 1 }] }
hex = { global_cooldown = false, range_m = 20, line_of_sight = false, effects = [{ type = "damage", kind = "fire", amount = 1 }] }
rite = { global_cooldown = false, aim = "caster", cost = { health = 100, mana = 20, stamina = 30 }, effects = [{ type = "restore", mana = 5 }] }
rest = { global_cooldown = false, aim = "caster", peaceful = true, effects = [{ type = "heal", amount = 1 }] }
kick = { global_cooldown = false, effects = [{ type = "interrupt" }] }
bash = { global_cooldown = false, effects = [{ type = "condition", condition = "stunned" }] }
hush = { global_cooldown = false, effects = [{ type = "condition", condition = "silenced" }] }
ride = { global_cooldown = false, aim = "caster", effects = [{ type = "condition", condition = "horse" }] }
pray = { global_cooldown = false, aim = "caster", cast_s = 0.6, effects = [{ type = "heal", amount = 1 }] }

[conditions]
stunned = { harmful = true, duration_s = 2, stuns = true }
silenced = { harmful = true, duration_s = 2, silences = true }
horse = { modifiers = [{ stat = "speed", multiply = 2 }] }
"#;

#[test]
fn a_spell_lands_and_is_paid_for_when_its_cast_time_is_over() {
    let mut bout = Bout::pair(WORLD);
    bout.cast_at(ANN, "bolt", BEN).unwrap();
    let seen = bout.actors[BEN].session.entity(bout.id(ANN)).unwrap();
    assert_eq!((seen.casting(), seen.target()), (Some(Key::of("bolt")), Some(bout.id(BEN))));
    assert_eq!(bout.vitals(ANN), [1000, 100, 100]);
    assert_eq!(bout.cast_at(ANN, "jab", BEN), Err(Denial::CASTING));
    assert_about_ms(400 + bout.time_ms(|bout| bout.health(BEN) == 950), 1050);
    bout.run_ms(100);
    assert_eq!((bout.vitals(ANN), bout.hero(ANN).casting()), ([1000, 70, 100], None));
}

#[test]
fn the_global_cooldown_lasts_a_second_and_a_half_from_the_start_of_a_cast() {
    let mut bout = Bout::pair(WORLD);
    bout.cast_at(ANN, "bolt", BEN).unwrap();
    bout.run_ms(1000);
    assert_eq!(bout.cast_at(ANN, "jab", BEN), Ok(()));
    bout.run_ms(60);
    // At 1.46 s.
    assert_eq!(bout.cast_at(ANN, "bolt", BEN), Err(Denial::GLOBAL_COOLDOWN));
    assert_eq!(bout.cast_at(ANN, "bolt", BEN), Ok(()));
    // A client that waits for as long as it was told to is never refused.
    bout.time_ms(|bout| bout.hero(ANN).global_cooldown().is_zero());
    assert_eq!(bout.cast_at(ANN, "bolt", BEN), Ok(()));
}

#[test]
fn a_cooldown_runs_from_the_end_of_the_cast() {
    let mut bout = Bout::pair(WORLD);
    bout.cast_at(ANN, "meteor", BEN).unwrap();
    // It is ready at 2 + 5 s.
    bout.run_ms(6600);
    assert_about_ms(bout.hero(ANN).cooldown("meteor").as_millis() as u64, 250);
    assert_eq!(bout.cast_at(ANN, "meteor", BEN), Err(Denial::COOLING_DOWN));
    bout.run_ms(40);
    assert_eq!(bout.cast_at(ANN, "meteor", BEN), Ok(()));
}

#[test]
fn a_cost_is_paid_whole_or_not_at_all_and_never_kills() {
    let mut bout = Bout::pair(WORLD);
    let id = bout.id(ANN);
    let lacks = [
        ([100, 20, 30], Denial::NO_HEALTH),
        ([101, 19, 30], Denial::NO_MANA),
        ([101, 20, 29], Denial::NO_STAMINA),
    ];
    for (vitals, denial) in lacks {
        bout.set_vitals(id, vitals);
        assert_eq!((bout.cast_own(ANN, "rite"), bout.vitals(ANN)), (Err(denial), vitals));
    }
    bout.set_vitals(id, [101, 20, 30]);
    assert_eq!((bout.cast_own(ANN, "rite"), bout.vitals(ANN)), (Ok(()), [1, 5, 0]));
}

#[test]
fn a_target_must_be_there_alive_and_in_range() {
    let mut bout = Bout::with(WORLD, &[115.0, 134.9, 135.1]);
    assert_eq!(bout.cast_at(ANN, "jab", BEN), Ok(()));
    assert_eq!(bout.cast_at(ANN, "jab", 2), Err(Denial::OUT_OF_RANGE));
    assert_eq!(bout.cast_at(ANN, "jab", ANN), Err(Denial::NOT_AN_ENEMY));
    assert_eq!(bout.cast_own(ANN, "jab"), Err(Denial::NO_TARGET));
    assert_eq!(bout.cast(ANN, "jab", Aim::Target(EntityId(9999))), Err(Denial::NO_TARGET));
    assert_eq!(bout.cast_at(ANN, "wish", BEN), Err(Denial::UNKNOWN));
    assert_eq!(bout.cast_at(ANN, "glare", BEN), Err(Denial::NOT_LEARNT));
    bout.wound(BEN, 0);
    assert_eq!(bout.cast_at(ANN, "jab", BEN), Err(Denial::TARGET_DEAD));
    assert_eq!(bout.cast_at(BEN, "jab", ANN), Err(Denial::DEAD));
}

#[test]
fn a_wall_stops_a_spell_that_needs_sight() {
    let mut bout = Bout::new(WORLD);
    [126.0, 143.0].into_iter().for_each(|east_m| _ = bout.join_where([east_m, 15.0]));
    assert_eq!(bout.cast_at(ANN, "jab", BEN), Err(Denial::OUT_OF_SIGHT));
    assert_eq!(bout.hit(ANN, "hex", BEN).amount, 1);
}

#[test]
fn a_target_escapes_a_cast_by_getting_two_metres_beyond_its_range() {
    // From 19 m, at 5 m/s.
    for (walk_ms, denials, health) in [(500, &[][..], 930), (700, &[Denial::OUT_OF_RANGE], 1000)] {
        let mut bout = Bout::with(WORLD, &[115.0, 134.0]);
        bout.cast_at(ANN, "meteor", BEN).unwrap();
        bout.actors[BEN].input = Input::walking(EAST);
        bout.run_ms(walk_ms);
        bout.actors[BEN].input = Input::default();
        bout.run_ms(2000);
        assert_eq!((&bout.actors[ANN].take_denials()[..], bout.health(BEN)), (denials, health));
    }
}

#[test]
fn a_cast_that_is_broken_says_why_and_costs_only_its_global_cooldown() {
    let breaks: [(fn(&mut Bout), _); 6] = [
        (|bout| bout.actors[ANN].input = Input::walking(WEST), Denial::MOVED),
        (|bout| bout.actors[ANN].session.cancel_cast().unwrap(), Denial::CANCELLED),
        (|bout| bout.cast_at(BEN, "kick", ANN).unwrap(), Denial::INTERRUPTED),
        (|bout| bout.cast_at(BEN, "bash", ANN).unwrap(), Denial::STUNNED),
        (|bout| bout.cast_at(BEN, "hush", ANN).unwrap(), Denial::SILENCED),
        (|bout| bout.wound(ANN, 0), Denial::DEAD),
    ];
    for (break_it, denial) in breaks {
        let mut bout = Bout::pair(WORLD);
        bout.cast_at(ANN, "bolt", BEN).unwrap();
        break_it(&mut bout);
        bout.run_ms(1000);
        assert_eq!(bout.actors[ANN].take_denials(), [denial]);
        assert_eq!((bout.health(BEN), bout.vitals(ANN)[1]), (1000, 100));
        assert!(bout.hero(ANN).casting().is_none() && !bout.hero(ANN).global_cooldown().is_zero());
    }
}

#[test]
fn damage_does_not_break_a_cast_and_an_instant_spell_is_cast_on_the_move() {
    let mut bout = Bout::pair(WORLD);
    bout.cast_at(ANN, "bolt", BEN).unwrap();
    bout.actors[BEN].input = Input::walking(EAST);
    (0..5).for_each(|_| bout.cast_at(BEN, "jab", ANN).unwrap());
    assert_eq!([ANN, BEN].map(|actor| bout.health(actor)), [995, 950]);
}

#[test]
fn a_rider_who_stops_and_casts_in_one_frame_has_not_moved() {
    let mut bout = Bout::pair(WORLD);
    bout.delay_us = 20_000..=60_000;
    bout.cast_own(ANN, "ride").unwrap();
    for heading in [EAST, WEST].repeat(8) {
        bout.actors[ANN].input = Input::walking(heading);
        bout.run_ms(700);
        bout.actors[ANN].input = Input::default();
        assert_eq!(bout.cast_own(ANN, "pray"), Ok(()));
        bout.run_ms(700);
    }
    assert_eq!(bout.amounts(ANN).len(), 16);
}

#[test]
fn the_stunned_and_the_silenced_cannot_cast_until_that_is_over() {
    for (spell, denial) in [("bash", Denial::STUNNED), ("hush", Denial::SILENCED)] {
        let mut bout = Bout::pair(WORLD);
        bout.cast_at(BEN, spell, ANN).unwrap();
        bout.run_ms(1700);
        assert_eq!(bout.cast_at(ANN, "jab", BEN), Err(denial));
        assert_eq!(bout.cast_at(ANN, "jab", BEN), Ok(()));
    }
}

#[test]
fn a_peaceful_spell_waits_until_six_seconds_after_the_last_blow() {
    let mut bout = Bout::pair(WORLD);
    bout.cast_at(ANN, "jab", BEN).unwrap();
    bout.run_ms(5400);
    assert_eq!([ANN, BEN].map(|actor| bout.cast_own(actor, "rest")), [Err(Denial::IN_COMBAT); 2]);
    bout.run_ms(100);
    assert_eq!([ANN, BEN].map(|actor| bout.cast_own(actor, "rest")), [Ok(()); 2]);
}

#[test]
fn a_cooldown_too_many_is_refused_and_none_is_forgotten() {
    let spell = |n| {
        format!(
            "s{n} = {{ aim = 'caster', cooldown_s = 60, effects = [{{ type = 'heal', amount = 1 }}] }}\n"
        )
    };
    let spells: String = (0..=MAX_COOLDOWNS).map(spell).collect();
    let mut bout = Bout::pair(&format!("[spells]\n{spells}"));
    (0..MAX_COOLDOWNS).for_each(|n| bout.cast_own(ANN, &format!("s{n}")).unwrap());
    assert_eq!(bout.cast_own(ANN, &format!("s{MAX_COOLDOWNS}")), Err(Denial::FULL));
    assert_eq!(bout.cast_own(ANN, "s0"), Err(Denial::COOLING_DOWN));
}

#[test]
fn a_projectile_too_many_is_refused_as_busy() {
    let toml = r#"
        [spells]
        snail = { aim = "ground", range_m = 99, radius_m = 1, speed_m_per_s = 1, effects = [{ type = "interrupt" }] }
    "#;
    let (mut bout, far) = (Bout::with(toml, &[100.0; 16]), Aim::Point([10.0, 32.0, 0.0]));
    for _ in 0..MAX_MISSILES / 16 {
        bout.actors.iter_mut().for_each(|actor| actor.session.cast("snail", far).unwrap());
        bout.run_ms(32);
    }
    bout.run_ms(100);
    assert_eq!(bout.cast(ANN, "snail", far), Err(Denial::BUSY));
}
