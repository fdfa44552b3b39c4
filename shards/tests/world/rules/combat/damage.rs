//! The way of a hit to the health, and healing.

use throng_client::Key;
use throng_client::game::{Aim, HitKind, Stat};

use super::bout::*;

const WORLD: &str = r#"
[stats]
health = { base = 1000 }
evasion = { max = 0.75 }
block = { max = 0.75 }
armour = { max = 0.9 }

[attributes]
might = {}

[races.giant]
attributes = { might = 10 }

[spells]
slash = { effects = [{ type = "damage", kind = "physical", amount = 200 }] }
burn = { effects = [{ type = "damage", kind = "fire", amount = 200 }] }
chill = { effects = [{ type = "damage", kind = "cold", amount = 200 }] }
poke = { effects = [{ type = "damage", kind = "physical", amount = 2 }] }
gamble = { effects = [{ type = "damage", kind = "physical", amount = 4, spread = 2 }] }
smash = { effects = [{ type = "damage", kind = "physical", amount = 20, per_attribute = { might = 3 } }] }
doom = { range_m = 10, effects = [{ type = "damage", kind = "physical", amount = 5000 }] }
mend = { affects = "friends", effects = [{ type = "heal", amount = 300 }] }
plate = { aim = "caster", effects = [{ type = "condition", condition = "plate" }] }
fortress = { aim = "caster", effects = [{ type = "condition", condition = "fortress" }] }
wards = { aim = "caster", effects = [{ type = "condition", condition = "wards" }] }
shield = { aim = "caster", effects = [{ type = "condition", condition = "shield" }] }
nimble = { aim = "caster", effects = [{ type = "condition", condition = "nimble" }] }
guard = { aim = "caster", effects = [{ type = "condition", condition = "guard" }] }
fury = { aim = "caster", effects = [{ type = "condition", condition = "fury" }] }

[conditions]
plate = { modifiers = [{ stat = "armour", add = 0.4 }, { resistance = "physical", add = 0.25 }] }
fortress = { modifiers = [{ stat = "armour", add = 5 }, { resistance = "fire", add = 5 }] }
wards = { modifiers = [{ stat = "magic_resistance", add = 0.1 }, { resistance = "fire", add = 0.2 }, { resistance = "cold", add = -0.6 }] }
shield = { absorbs = 30 }
nimble = { modifiers = [{ stat = "evasion", add = 5 }] }
guard = { modifiers = [{ stat = "block", add = 5 }] }
fury = { modifiers = [{ stat = "critical_chance", add = 1 }, { stat = "damage", multiply = 1.2 }, { stat = "healing", multiply = 0.5 }] }

[spawns]
dummy = { map = "field", creature = "dummy", at = [130, 32] }
"#;

fn with_ben_under(condition: &str) -> Bout {
    let mut bout = Bout::pair(WORLD);
    bout.cast_own(BEN, condition).unwrap();
    bout
}

/// Ann casts that at Ben 400 times.
fn volley(bout: &mut Bout, spell: &str) -> Vec<throng_client::game::Hit> {
    let ben = Aim::Target(bout.id(BEN));
    for round in 0..400 {
        bout.actors[ANN].session.cast(spell, ben).unwrap();
        bout.run_ms(32);
        if round % 100 == 99 {
            bout.wound(BEN, 1000);
        }
    }
    let hits = bout.actors[ANN].take_hits();
    assert_eq!(hits.len(), 400);
    hits
}

#[test]
fn a_hit_takes_its_amount_and_both_sides_are_told() {
    let mut bout = Bout::pair(WORLD);
    let hit = bout.hit(ANN, "slash", BEN);
    assert_eq!((hit.source, hit.target, hit.kind), (bout.id(ANN), bout.id(BEN), HitKind::DAMAGE));
    assert_eq!([hit.cause, hit.damage_kind], ["slash", "physical"].map(Key::of));
    assert_eq!((hit.amount, bout.health(BEN)), (200, 800));
    // 800 / 1000 × 255
    assert_eq!(bout.actors[ANN].status_of(bout.id(BEN)).health, 204);
    // 20 + 3 × 10
    assert_eq!(bout.hit(ANN, "smash", BEN).amount, 50);
}

#[test]
fn armour_stops_only_physical_damage() {
    let mut bout = with_ben_under("plate");
    // 200 × 0.6 × 0.75
    assert_eq!(["slash", "burn"].map(|spell| bout.hit(ANN, spell, BEN).amount), [90, 200]);
}

#[test]
fn armour_stops_90_percent_at_most_and_resistance_70() {
    let mut bout = with_ben_under("fortress");
    assert_eq!(["slash", "burn"].map(|spell| bout.hit(ANN, spell, BEN).amount), [20, 60]);
}

#[test]
fn magic_resistance_adds_to_each_resistance_and_a_negative_one_amplifies() {
    let mut bout = with_ben_under("wards");
    // 200 × (1 - 0.1 - 0.2), and 200 × (1 - 0.1 + 0.6)
    let amounts = ["slash", "burn", "chill"].map(|spell| bout.hit(ANN, spell, BEN).amount);
    assert_eq!(amounts, [200, 140, 300]);
    assert_near(bout.hero(BEN).sheet().resistance("cold"), -0.5, 1e-6);
}

#[test]
fn a_shield_takes_what_armour_lets_through_until_it_is_used_up() {
    let mut bout = with_ben_under("fortress");
    bout.cast_own(BEN, "shield").unwrap();
    // Each is 200 × 0.1 = 20, against a shield of 30.
    let first = bout.hit(ANN, "slash", BEN);
    assert_eq!(bout.hero(BEN).condition("shield").unwrap().absorbs, 10);
    let second = bout.hit(ANN, "slash", BEN);
    assert_eq!([first, second].map(|hit| (hit.absorbed, hit.amount)), [(20, 0), (10, 10)]);
    assert_eq!((bout.health(BEN), bout.has(BEN, "shield")), (990, false));
}

#[test]
fn three_hits_in_four_are_evaded_at_most() {
    let mut bout = with_ben_under("nimble");
    assert_eq!(bout.hero(BEN).sheet().stat(Stat::EVASION), 0.75);
    let hits = volley(&mut bout, "poke");
    assert!(hits.iter().all(|hit| hit.amount == if hit.kind == HitKind::EVADED { 0 } else { 2 }));
    // The standard deviation is √(400 × 0.75 × 0.25) = 8.7.
    assert_near(hits.iter().filter(|hit| hit.kind == HitKind::EVADED).count() as u32, 300.0, 35.0);
}

#[test]
fn three_hits_in_four_are_blocked_at_most_and_a_block_halves() {
    let hits = volley(&mut with_ben_under("guard"), "poke");
    assert!(hits.iter().all(|hit| hit.amount == if hit.is_blocked { 1 } else { 2 }));
    assert_near(hits.iter().filter(|hit| hit.is_blocked).count() as u32, 300.0, 35.0);
}

#[test]
fn a_spread_reaches_as_far_up_as_down() {
    let hits = volley(&mut Bout::pair(WORLD), "gamble");
    let amounts = || hits.iter().map(|hit| hit.amount);
    assert_eq!((amounts().min(), amounts().max()), (Some(2), Some(6)));
    assert_near(amounts().sum::<u32>(), 1600.0, 100.0);
}

#[test]
fn a_critical_hit_or_heal_is_half_as_much_again() {
    let mut bout = with_ben_under("fury");
    // 200 × 1.2 × 1.5
    let hit = bout.hit(BEN, "slash", ANN);
    assert_eq!((hit.amount, hit.is_critical), (360, true));
    bout.wound(BEN, 100);
    bout.cast_own(BEN, "mend").unwrap();
    // 100 + 300 × 0.5 × 1.5
    assert_eq!(bout.health(BEN), 325);
}

#[test]
fn one_hit_takes_half_of_a_players_health_at_most_and_any_share_of_a_creatures() {
    let mut bout = with_ben_under("shield");
    let hits = [(); 2].map(|()| bout.hit(ANN, "doom", BEN));
    let hits = hits.map(|hit| (hit.absorbed, hit.amount, hit.is_fatal));
    assert_eq!(hits, [(30, 500, false), (0, 500, true)]);

    let dummy = bout.actors[ANN].only("dummy");
    bout.cast(ANN, "doom", Aim::Target(dummy)).unwrap();
    assert_eq!(bout.amounts(ANN), [5000]);
}

#[test]
fn healing_stops_at_full_health() {
    let mut bout = Bout::pair(WORLD);
    bout.wound(ANN, 600);
    (0..3).for_each(|_| bout.cast_own(ANN, "mend").unwrap());
    assert_eq!((bout.amounts(ANN), bout.health(ANN)), (vec![300, 100, 0], 1000));
}
