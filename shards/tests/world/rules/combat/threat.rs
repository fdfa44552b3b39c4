//! Threat and taunts.

use throng_client::EntityId;
use throng_client::game::Aim;

use super::bout::*;

const WORLD: &str = r#"
[maps.field]
file = "field.map"

[spells]
hundred = { range_m = 30, effects = [{ type = "damage", kind = "physical", amount = 100 }] }
ten = { range_m = 30, effects = [{ type = "damage", kind = "physical", amount = 10 }] }
one = { range_m = 30, effects = [{ type = "damage", kind = "physical", amount = 1 }] }
taunt = { range_m = 30, effects = [{ type = "taunt", duration_s = 3 }] }
mend = { range_m = 30, affects = "friends", effects = [{ type = "heal", amount = 300 }] }

[creatures.knight]
stats = { health = 10000, armour = 0.4 }
wanders = false
attack = "glare"

[spawns]
dummy = { map = "field", creature = "dummy", at = [129, 32] }
knight = { map = "field", creature = "knight", at = [124, 36] }
"#;

/// Ben stands at `east_m`. Ann is in melee range of the dummy, across the border.
fn at_the_dummy(east_m: f32) -> (Bout, EntityId) {
    let bout = Bout::with(WORLD, &[127.5, east_m]);
    let dummy = bout.actors[ANN].only("dummy");
    (bout, dummy)
}

fn threats(bout: &Bout, creature: EntityId) -> [Option<f64>; 2] {
    let (_, world, row) = bout.locate(creature).unwrap();
    [ANN, BEN].map(|actor| world.threats(row).find(|it| it.0 == bout.id(actor)).map(|it| it.1))
}

/// Returns whom the creature then attacks.
fn provoke(bout: &mut Bout, actor: usize, spells: &[&str], creature: EntityId) -> usize {
    spells.iter().for_each(|spell| bout.cast(actor, spell, Aim::Target(creature)).unwrap());
    bout.run_ms(200);
    let target = bout.actors[ANN].session.entity(creature).unwrap().target().unwrap();
    bout.actors.iter().position(|actor| actor.id() == target).unwrap()
}

#[test]
fn threat_equals_the_damage_dealt() {
    let (mut bout, _) = at_the_dummy(131.0);
    let knight = bout.actors[BEN].only("knight");
    provoke(&mut bout, BEN, &["hundred", "ten"], knight);
    // (100 + 10) × 0.6
    assert_eq!(threats(&bout, knight), [None, Some(66.0)]);
}

#[test]
fn healing_makes_half_of_what_it_heals_divided_among_the_enemies_engaged() {
    let (mut bout, dummy) = at_the_dummy(135.0);
    let creatures = [dummy, bout.actors[ANN].only("knight")];
    creatures.into_iter().for_each(|creature| _ = provoke(&mut bout, ANN, &["hundred"], creature));
    bout.wound(ANN, 850);
    bout.cast_at(BEN, "mend", ANN).unwrap();
    // 150 of the 300 heal, and 150 × 0.5 / 2 = 37.5.
    assert_eq!(creatures.map(|creature| threats(&bout, creature)[BEN]), [Some(37.5); 2]);
    assert!(bout.is_fighting(BEN));
}

#[test]
fn a_creature_changes_target_above_110_percent_in_melee_and_130_at_range() {
    for (east_m, tens) in [(131.0, 1), (139.0, 3)] {
        let (mut bout, dummy) = at_the_dummy(east_m);
        assert_eq!(provoke(&mut bout, ANN, &["hundred"], dummy), ANN);
        assert_eq!(provoke(&mut bout, BEN, &["hundred"], dummy), ANN);
        assert_eq!(provoke(&mut bout, BEN, &["ten"].repeat(tens), dummy), ANN);
        assert_eq!(provoke(&mut bout, BEN, &["one"], dummy), BEN);
    }
}

#[test]
fn a_taunt_takes_the_top_threat_and_holds_for_its_duration() {
    let (mut bout, dummy) = at_the_dummy(131.0);
    provoke(&mut bout, BEN, &["hundred"], dummy);
    assert_eq!(provoke(&mut bout, ANN, &["taunt"], dummy), ANN);
    assert_eq!(provoke(&mut bout, BEN, &["hundred"], dummy), ANN);
    assert_eq!(threats(&bout, dummy), [Some(100.0), Some(200.0)]);
    let target = |bout: &Bout| bout.actors[ANN].session.entity(dummy).unwrap().target();
    assert_about_ms(800 + bout.time_ms(|bout| target(bout) == Some(bout.id(BEN))), 3130);
}

#[test]
fn the_newest_taunt_wins() {
    let (mut bout, dummy) = at_the_dummy(131.0);
    for actor in [ANN, BEN, ANN] {
        assert_eq!(provoke(&mut bout, actor, &["taunt"], dummy), actor);
    }
}

#[test]
fn threat_does_not_grow_when_two_tanks_taunt_in_turn_1000_times() {
    let (mut bout, dummy) = at_the_dummy(131.0);
    provoke(&mut bout, ANN, &["hundred", "ten", "one"], dummy);
    for actor in [BEN, ANN].repeat(1000) {
        bout.actors[actor].session.cast("taunt", Aim::Target(dummy)).unwrap();
        bout.run_ms(20);
    }
    assert_eq!(provoke(&mut bout, BEN, &["taunt"], dummy), BEN);
    assert_eq!(threats(&bout, dummy), [Some(111.0); 2]);
    assert_eq!(bout.actors[ANN].take_denials(), []);
}

#[test]
fn a_creature_turns_from_the_dead_and_keeps_the_living_in_the_fight() {
    let (mut bout, dummy) = at_the_dummy(131.0);
    provoke(&mut bout, BEN, &["one"], dummy);
    assert_eq!(provoke(&mut bout, ANN, &["hundred", "taunt"], dummy), ANN);
    bout.wound(ANN, 0);
    assert_eq!(provoke(&mut bout, ANN, &[], dummy), BEN);
    assert_eq!(threats(&bout, dummy), [None, Some(1.0)]);
    assert_eq!([ANN, BEN].map(|actor| bout.is_fighting(actor)), [false, true]);
}
