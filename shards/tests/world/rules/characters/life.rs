//! Regeneration, death, respawning and logging out.

use throng_client::game::{Aim, Denial, Status};
use throng_client::{Event, Input};

use crate::rules::combat::bout::*;
use crate::stage::{EAST, Hero};

const WORLD: &str = r#"
[death]
forced_respawn_s = 10
experience_lost = 0.2

[stats]
health = { base = 1000 }
health_regeneration = { base = 0.04 }
mana_regeneration = { base = 0.02 }

[maps.field]
file = "field.map"
pvp = "all"
graveyard = "chapel"

[places]
chapel = { map = "field", at = [20, 40] }
barrow = { map = "field", at = [230, 40] }

[zones]
moor = { map = "field", at = [131, 0], size = [50, 64], graveyard = "barrow" }

[spells]
jab = { range_m = 30, effects = [{ type = "damage", kind = "physical", amount = 100 }] }
maul = { range_m = 30, effects = [{ type = "damage", kind = "physical", amount = 5000 }] }
shove = { range_m = 30, effects = [{ type = "knockback", distance_m = 8, duration_s = 0.5 }] }
rage = { aim = "caster", effects = [{ type = "condition", condition = "rage" }] }

[conditions]
rage = { modifiers = [{ stat = "armour", add = 0.1 }] }

[creatures]
prize = { experience = 30, wanders = false }
ogre = { stats = { health = 9000 }, wanders = false, attack = "maul" }

[spawns]
prize = { map = "field", creature = "prize", at = [129, 36] }
ogre = { map = "field", creature = "ogre", at = [129, 28] }
"#;

fn respawn(bout: &mut Bout, actor: usize) -> Result<(), Denial> {
    bout.order(actor, |session| session.respawn())
}

/// Ben is a character that is saved.
fn with_a_character() -> (Bout, Hero) {
    let mut bout = Bout::with(WORLD, &[127.0]);
    let hero = bout.enrol("Ben");
    bout.join_as(hero, 129.0);
    (bout, hero)
}

#[test]
fn a_share_of_the_most_comes_back_each_second() {
    let mut bout = Bout::pair(WORLD);
    let id = bout.id(ANN);
    bout.set_vitals(id, [900, 50, 50]);
    // 4% of 1,000, 2% of 100, and nothing.
    for vitals in [[940, 52, 50], [980, 54, 50], [1000, 56, 50]] {
        bout.run_ms(1000);
        assert_eq!(bout.vitals(ANN), vitals);
    }
}

#[test]
fn health_comes_back_only_after_a_fight_and_mana_during_it() {
    let mut bout = Bout::pair(WORLD);
    let id = bout.id(BEN);
    bout.set_vitals(id, [1000, 50, 100]);
    bout.cast_at(ANN, "jab", BEN).unwrap();
    bout.run_ms(5200);
    assert_eq!(bout.vitals(BEN), [900, 60, 100]);
    assert!(bout.time_ms(|bout| bout.health(BEN) == 940) < 1700);
}

#[test]
fn the_dead_lose_their_conditions_and_can_neither_move_nor_heal() {
    let mut bout = Bout::pair(WORLD);
    bout.cast_own(BEN, "rage").unwrap();
    (0..2).for_each(|_| bout.cast_at(ANN, "maul", BEN).unwrap());
    let killers =
        bout.actors[BEN].take(|it| if let Event::Died(it) = it { it.killer } else { None });
    assert_eq!(killers, [bout.id(ANN)]);
    bout.actors[BEN].input = Input::walking(EAST);
    bout.run_ms(2000);
    let status = bout.actors[ANN].status_of(bout.id(BEN));
    assert_eq!((status.flags, status.health), (Status::DEAD, 0));
    assert_eq!((bout.health(BEN), bout.actors[BEN].east_m()), (0, 129.0));
    assert!(!bout.has(BEN, "rage"));
}

#[test]
fn the_dead_respawn_after_three_seconds_at_their_zones_graveyard_with_half_of_everything() {
    for (east_m, graveyard_m) in [(129.0, 20.5), (135.0, 230.5)] {
        let mut bout = Bout::with(WORLD, &[east_m]);
        assert_eq!(respawn(&mut bout, ANN), Err(Denial::ALIVE));
        bout.wound(ANN, 0);
        bout.run_ms(2700);
        assert_eq!(respawn(&mut bout, ANN), Err(Denial::TOO_SOON));
        assert_eq!(respawn(&mut bout, ANN), Ok(()));
        bout.run_ms(400);
        assert_eq!((bout.vitals(ANN), bout.hero(ANN).is_dead()), ([500, 50, 50], false));
        assert_eq!(bout.actors[ANN].east_m(), graveyard_m);
        bout.actors[ANN].input = Input::walking(EAST);
        bout.run_ms(1000);
        assert_near(bout.actors[ANN].east_m() - graveyard_m, 5.0, 0.2);
    }
}

#[test]
fn the_dead_respawn_unasked_in_the_end() {
    let mut bout = Bout::pair(WORLD);
    bout.wound(ANN, 0);
    assert_near(200.0 + bout.time_ms(|bout| !bout.hero(ANN).is_dead()) as f64, 10_150.0, 150.0);
}

#[test]
fn only_death_by_a_creature_costs_experience() {
    // A fifth of the level's 100.
    for (by_creature, experience) in [(true, 10), (false, 30)] {
        let mut bout = Bout::pair(WORLD);
        let [prize, ogre] = ["prize", "ogre"].map(|it| Aim::Target(bout.actors[ANN].only(it)));
        bout.cast(ANN, "maul", prize).unwrap();
        if by_creature {
            bout.cast(ANN, "jab", ogre).unwrap();
        } else {
            (0..2).for_each(|_| bout.cast_at(BEN, "maul", ANN).unwrap());
        }
        bout.time_ms(|bout| bout.hero(ANN).is_dead());
        bout.run_ms(200);
        assert_eq!(bout.hero(ANN).sheet().experience, experience);
    }
}

#[test]
fn logging_out_takes_no_time_in_peace_and_20_seconds_in_a_fight() {
    for (fights, stay_ms) in [(false, 50), (true, 20_050)] {
        let ((mut bout, _), spell) = (with_a_character(), if fights { "jab" } else { "rage" });
        let id = bout.id(BEN);
        bout.cast_at(BEN, spell, ANN).unwrap();
        bout.actors[BEN].session.close();
        assert_about_ms(bout.time_ms(|bout| bout.locate(id).is_none()), stay_ms);
    }
}

#[test]
fn one_who_logs_out_of_a_fight_can_be_killed_and_comes_back_dead() {
    let (mut bout, hero) = with_a_character();
    let ben = Aim::Target(bout.id(BEN));
    bout.cast(ANN, "maul", ben).unwrap();
    bout.actors[BEN].session.close();
    bout.run_ms(2000);
    bout.cast(ANN, "maul", ben).unwrap();
    let again = bout.log_in(hero);
    assert_eq!((bout.hero(again).is_dead(), bout.health(again)), (true, 0));
}

#[test]
fn one_who_logs_out_of_a_fight_stays_as_long_when_it_is_knocked_over_a_border() {
    let mut bout = Bout::with(WORLD, &[135.0]);
    let hero = bout.enrol("Ben");
    bout.join_as(hero, 129.0);
    let id = bout.id(BEN);
    bout.cast_at(ANN, "jab", BEN).unwrap();
    bout.actors[BEN].session.close();
    bout.run_ms(1000);
    bout.cast(ANN, "shove", Aim::Target(id)).unwrap();
    bout.run_ms(1800);
    assert_near(bout.position_m(id)[0], 121.0, 0.05);
    assert_about_ms(3000 + bout.time_ms(|bout| bout.locate(id).is_none()), 20_050);
}

#[test]
fn logging_in_again_is_no_way_out_of_a_fight() {
    let (mut bout, hero) = with_a_character();
    let id = bout.id(BEN);
    bout.cast_at(ANN, "maul", BEN).unwrap();
    let again = bout.log_in(hero);
    assert_eq!((bout.id(again), bout.health(again), bout.is_fighting(again)), (id, 500, true));
}
