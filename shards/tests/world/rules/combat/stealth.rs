//! Stealth.

use throng_client::game::{Aim, Denial, Status};
use throng_client::{EntityId, Event, Input};

use super::bout::*;
use crate::stage::EAST;

const WORLD: &str = r#"
[factions]
folk = {}
beasts = { enemies = ["folk"] }

[races.human]
faction = "folk"

[spells]
swing = { cooldown_s = 1, effects = [{ type = "damage", kind = "physical", amount = 1 }] }
sneak = { aim = "caster", effects = [{ type = "condition", condition = "hidden" }] }
peer = { aim = "caster", effects = [{ type = "condition", condition = "keen" }] }
jab = { range_m = 30, effects = [{ type = "damage", kind = "physical", amount = 10 }] }
bolt = { range_m = 30, cast_s = 1, effects = [{ type = "damage", kind = "fire", amount = 10 }] }
nova = { aim = "caster", radius_m = 5, effects = [{ type = "damage", kind = "cold", amount = 10 }] }

[conditions]
hidden = { hides = true, ends_on_damage = true, ends_on_action = true, modifiers = [{ stat = "damage", multiply = 3 }] }
keen = { reveals = true, duration_s = 2 }

[creatures]
wolf = { faction = "beasts", wanders = false, aggro_m = 8, attack = "glare" }

[spawns]
wolf = { map = "field", creature = "wolf", at = [145, 34] }
"#;

fn sees(bout: &Bout, actor: usize, other: usize) -> bool {
    bout.actors[actor].session.entity(bout.id(other)).is_some()
}

fn with_ann_hidden() -> Bout {
    let mut bout = Bout::pair(WORLD);
    bout.cast_own(ANN, "sneak").unwrap();
    bout.time_ms(|bout| !sees(bout, BEN, ANN));
    bout
}

#[test]
fn the_hidden_are_never_sent_on_either_side_of_a_border_nor_while_crossing_it() {
    let mut bout = with_ann_hidden();
    bout.actors[BEN].events.clear();
    let (id, newcomer) = (bout.id(ANN), bout.join_where([125.0, 30.0]));
    bout.actors[ANN].input = Input::walking(EAST);
    bout.run_ms(1500);
    assert_eq!(bout.locate(id).unwrap().0, 1);
    for actor in [BEN, newcomer] {
        assert!(
            !bout.actors[actor].events.iter().any(|it| matches!(it, Event::Enter(it) if *it == id))
        );
    }
}

#[test]
fn the_hidden_are_refused_as_targets_like_those_that_do_not_exist() {
    let mut bout = with_ann_hidden();
    for id in [bout.id(ANN), EntityId(9999)] {
        assert_eq!(bout.cast(BEN, "jab", Aim::Target(id)), Err(Denial::NO_TARGET));
        assert_eq!(bout.order(BEN, |session| session.attack(id)), Err(Denial::NO_TARGET));
        assert_eq!(bout.order(BEN, |session| session.duel(id)), Err(Denial::NO_TARGET));
    }
}

#[test]
fn hiding_escapes_a_cast_and_an_auto_attack() {
    let mut bout = Bout::pair(WORLD);
    let id = bout.id(ANN);
    bout.cast_at(BEN, "bolt", ANN).unwrap();
    bout.order(BEN, |session| session.attack(id)).unwrap();
    bout.cast_own(ANN, "sneak").unwrap();
    bout.run_ms(2000);
    assert_eq!(bout.actors[BEN].take_denials(), [Denial::NO_TARGET; 2]);
    assert_eq!(bout.health(ANN), 1000);
}

#[test]
fn keen_eyes_see_the_hidden_while_they_last() {
    let mut bout = with_ann_hidden();
    bout.cast_own(BEN, "peer").unwrap();
    bout.run_ms(300);
    assert!(bout.actors[BEN].status_of(bout.id(ANN)).is(Status::HIDDEN));
    bout.run_ms(2000);
    assert!(!sees(&bout, BEN, ANN));
    bout.cast_own(BEN, "peer").unwrap();
    assert_eq!(bout.hit(BEN, "jab", ANN).amount, 10);
}

#[test]
fn an_area_finds_the_hidden_and_the_damage_shows_them() {
    let mut bout = with_ann_hidden();
    bout.cast_own(BEN, "nova").unwrap();
    bout.run_ms(300);
    assert_eq!((bout.health(ANN), sees(&bout, BEN, ANN)), (990, true));
}

#[test]
fn a_blow_from_hiding_has_its_bonus_and_ends_it() {
    let mut bout = with_ann_hidden();
    assert_eq!([(); 2].map(|()| bout.hit(ANN, "jab", BEN).amount), [30, 10]);
    assert!(sees(&bout, BEN, ANN));
}

#[test]
fn creatures_ignore_the_hidden() {
    let mut bout = with_ann_hidden();
    bout.actors[ANN].input = Input::walking(EAST);
    bout.run_ms(3400);
    bout.actors[ANN].input = Input::default();
    bout.run_ms(2000);
    assert!(!bout.is_fighting(ANN));
    bout.order(ANN, |session| session.cancel_condition("hidden")).unwrap();
    assert!(bout.time_ms(|bout| bout.is_fighting(ANN)) < 1000);
}
