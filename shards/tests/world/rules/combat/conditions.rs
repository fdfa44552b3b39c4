//! Conditions, and what happens when one is applied again.

use throng_client::Key;
use throng_client::game::{Denial, Stat};
use throng_core::limits::MAX_CONDITIONS;

use super::bout::*;

const WORLD: &str = r#"
[spells]
ignite = { effects = [{ type = "condition", condition = "burning" }] }
doom = { effects = [{ type = "condition", condition = "doomed" }] }
brand = { effects = [{ type = "condition", condition = "branded" }] }
sunder = { effects = [{ type = "condition", condition = "sundered" }] }
freeze = { effects = [{ type = "damage", kind = "cold", amount = 1 }, { type = "condition", condition = "frozen" }] }
jab = { effects = [{ type = "damage", kind = "physical", amount = 1 }] }
purge = { effects = [{ type = "dispel" }] }
cleanse = { affects = "friends", effects = [{ type = "dispel" }] }
renew = { aim = "caster", effects = [{ type = "condition", condition = "healing" }] }
rage = { aim = "caster", effects = [{ type = "condition", condition = "rage" }] }
calm = { aim = "caster", effects = [{ type = "condition", condition = "calm" }] }
grow = { aim = "caster", effects = [{ type = "condition", condition = "giant" }] }

[conditions]
burning = { harmful = true, duration_s = 4, damage_per_s = 10, damage_kind = "fire" }
doomed = { harmful = true, duration_s = 2, damage_per_s = 10, damage_kind = "fire", stacking = "stack", max_stacks = 3 }
branded = { harmful = true, duration_s = 2, damage_per_s = 10, damage_kind = "fire", stacking = "replace" }
sundered = { harmful = true, duration_s = 2, stacking = "stack", max_stacks = 2, modifiers = [{ stat = "mana", add = -10, multiply = 0.5 }] }
frozen = { harmful = true, duration_s = 4, stuns = true, ends_on_damage = true }
healing = { duration_s = 3, healing_per_s = 15 }
rage = { group = "mood", modifiers = [{ stat = "damage", multiply = 2 }] }
calm = { group = "mood", modifiers = [{ stat = "block", add = 1 }, { resistance = "fire", add = 0.3 }] }
giant = { duration_s = 2, modifiers = [{ stat = "health", add = 500 }] }
"#;

#[test]
fn a_condition_acts_at_the_end_of_each_of_its_seconds() {
    let mut bout = Bout::pair(WORLD);
    bout.cast_at(ANN, "ignite", BEN).unwrap();
    let seen = bout.actors[ANN].session.entity(bout.id(BEN)).unwrap();
    assert!(seen.conditions().eq([Key::of("burning")]));
    assert_about_ms(200 + bout.time_ms(|bout| bout.health(BEN) == 990), 1060);
    assert_about_ms(bout.time_ms(|bout| !bout.has(BEN, "burning")), 3000);
    bout.run_ms(2000);
    let hits = bout.actors[ANN].take_hits();
    assert!(hits.iter().all(|hit| hit.is_periodic && hit.cause == Key::of("burning")));
    assert_eq!((hits.len(), bout.health(BEN)), (4, 960));

    bout.cast_own(BEN, "renew").unwrap();
    bout.amounts(BEN);
    bout.run_ms(4000);
    assert_eq!(bout.amounts(BEN), [15, 15, 10]);
}

#[test]
fn damage_each_second_is_resisted_and_never_blocked() {
    let mut bout = Bout::pair(WORLD);
    bout.cast_own(BEN, "calm").unwrap();
    bout.cast_at(ANN, "ignite", BEN).unwrap();
    bout.run_ms(5000);
    assert_eq!(bout.amounts(BEN), [7; 4]);
}

#[test]
fn a_refreshed_condition_lasts_its_whole_time_again_and_keeps_its_rhythm() {
    let mut bout = Bout::pair(WORLD);
    // From 0 to 1.6 s, so it ends at 5.6 s. Without its rhythm it would act only four times.
    (0..9).for_each(|_| bout.cast_at(ANN, "ignite", BEN).unwrap());
    assert_eq!(bout.hero(BEN).condition("burning").unwrap().stacks, 1);
    assert_about_ms(1800 + bout.time_ms(|bout| !bout.has(BEN, "burning")), 5650);
    assert_eq!(bout.amounts(BEN), [10; 5]);
}

#[test]
fn a_refresh_keeps_the_stronger_and_a_replacement_the_newer() {
    for (spell, amounts) in [("ignite", &[20; 4][..]), ("brand", &[10; 2])] {
        let mut bout = Bout::with(WORLD, &[127.0, 129.0, 131.0]);
        bout.cast_own(ANN, "rage").unwrap();
        [ANN, 2].into_iter().for_each(|actor| bout.cast_at(actor, spell, BEN).unwrap());
        bout.run_ms(5000);
        assert_eq!(bout.amounts(BEN), amounts);
    }
}

#[test]
fn stacks_count_in_full_up_to_their_most() {
    let mut bout = Bout::pair(WORLD);
    (0..4).for_each(|_| bout.cast_at(ANN, "doom", BEN).unwrap());
    bout.run_ms(3000);
    assert_eq!(bout.amounts(BEN), [30, 30]);

    // (100 - 10) × 0.5, then (100 - 20) × 0.5²
    for mana in [45.0, 20.0, 20.0] {
        bout.cast_at(ANN, "sunder", BEN).unwrap();
        assert_eq!(bout.hero(BEN).sheet().stat(Stat::MANA), mana);
    }
    bout.run_ms(2000);
    assert_eq!((bout.hero(BEN).sheet().stat(Stat::MANA), bout.vitals(BEN)[1]), (100.0, 20));
}

#[test]
fn conditions_of_one_group_replace_each_other() {
    let mut bout = Bout::pair(WORLD);
    ["rage", "grow", "calm"].into_iter().for_each(|spell| bout.cast_own(ANN, spell).unwrap());
    assert!(bout.hero(ANN).conditions().map(|it| it.key).eq(["giant", "calm"].map(Key::of)));
}

#[test]
fn health_that_a_buff_made_room_for_goes_with_it() {
    let mut bout = Bout::pair(WORLD);
    bout.cast_own(ANN, "grow").unwrap();
    assert_eq!(bout.health(ANN), 1000);
    bout.wound(ANN, 9999);
    assert_eq!(bout.health(ANN), 1500);
    bout.run_ms(2000);
    assert_eq!(bout.health(ANN), 1000);
}

#[test]
fn later_damage_ends_a_freeze() {
    let mut bout = Bout::pair(WORLD);
    bout.cast_at(ANN, "freeze", BEN).unwrap();
    assert_eq!(bout.cast_at(BEN, "jab", ANN), Err(Denial::STUNNED));
    bout.cast_at(ANN, "jab", BEN).unwrap();
    assert_eq!(bout.cast_at(BEN, "jab", ANN), Ok(()));
}

#[test]
fn a_dispel_takes_an_enemys_buffs_and_a_friends_afflictions() {
    for (actor, spell, left) in [(ANN, "purge", "burning"), (BEN, "cleanse", "rage")] {
        let mut bout = Bout::pair(WORLD);
        bout.cast_own(BEN, "rage").unwrap();
        bout.cast_at(ANN, "ignite", BEN).unwrap();
        bout.cast_at(actor, spell, BEN).unwrap();
        assert!(bout.hero(BEN).conditions().map(|it| it.key).eq([Key::of(left)]));
    }
}

#[test]
fn only_a_helpful_condition_can_be_cancelled() {
    let mut bout = Bout::pair(WORLD);
    bout.cast_own(BEN, "rage").unwrap();
    bout.cast_at(ANN, "ignite", BEN).unwrap();
    let verdicts =
        ["rage", "burning", "joy"].map(|id| bout.order(BEN, |it| it.cancel_condition(id)));
    assert_eq!(verdicts, [Ok(()), Err(Denial::HARMFUL), Err(Denial::UNKNOWN)]);
    assert_eq!(["rage", "burning"].map(|id| bout.has(BEN, id)), [false, true]);
}

#[test]
fn a_condition_too_many_pushes_out_the_first_to_end_of_its_own_sort() {
    let each = |line: fn(usize) -> String| (0..=MAX_CONDITIONS).map(line).collect::<String>();
    let spells = each(|n| {
        format!(
            "s{n} = {{ aim = 'caster', effects = [{{ type = 'condition', condition = 'c{n}' }}] }}\n"
        )
    });
    let conditions =
        each(|n| format!("c{n} = {{ duration_s = {}, harmful = {} }}\n", 60 + n, n == 0));
    let mut bout = Bout::pair(&format!("[spells]\n{spells}[conditions]\n{conditions}"));
    (0..=MAX_CONDITIONS).for_each(|n| bout.cast_own(ANN, &format!("s{n}")).unwrap());
    assert_eq!(bout.hero(ANN).conditions().len(), MAX_CONDITIONS);
    assert_eq!(["c0", "c1", "c2"].map(|id| bout.has(ANN, id)), [true, false, true]);
}
