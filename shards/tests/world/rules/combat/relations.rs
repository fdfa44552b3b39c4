//! Who may attack whom, and who may help whom.

use throng_client::Input;
use throng_client::game::{Aim, Denial};

use super::bout::*;
use crate::stage::EAST;

const WORLD: &str = r#"
[factions]
red = { enemies = ["blue"], friends = ["town"] }
blue = {}
green = {}
town = {}

[races]
red = { faction = "red" }
blue = { faction = "blue" }
green = { faction = "green" }

[spells]
jab = { range_m = 30, effects = [{ type = "damage", kind = "physical", amount = 10 }] }
seeker = { range_m = 30, speed_m_per_s = 5, effects = [{ type = "damage", kind = "fire", amount = 10 }] }
ignite = { range_m = 30, effects = [{ type = "condition", condition = "burning" }] }
nova = { aim = "caster", radius_m = 30, effects = [{ type = "damage", kind = "cold", amount = 10 }] }
mend = { range_m = 30, affects = "friends", effects = [{ type = "heal", amount = 10 }] }

[conditions]
burning = { harmful = true, duration_s = 4, damage_per_s = 10, damage_kind = "fire" }

[creatures]
guard = { faction = "town", wanders = false, attack = "glare" }

[zones]
temple = { map = "field", at = [135, 28], size = [20, 8], pvp = "safe" }
lists = { map = "field", at = [110, 28], size = [5, 8], pvp = "all" }

[spawns]
guard = { map = "field", creature = "guard", at = [130, 40] }
dummy = { map = "field", creature = "dummy", at = [130, 24] }
"#;

fn meeting(pvp: &str, players: &[(&str, f32)]) -> Bout {
    let mut bout = Bout::new(&format!("{WORLD}[maps.field]\nfile = 'field.map'\npvp = '{pvp}'"));
    for (&(race, east_m), name) in players.iter().zip(["Ann", "Ben", "Cat"]) {
        let hero = bout.create(name, |choices| choices.race = Some(race));
        bout.dial_as(hero, east_m);
    }
    bout.run_ms(1000);
    bout
}

#[test]
fn the_zone_and_the_factions_decide_between_players() {
    let (enemy, friend) =
        ([Ok(()), Err(Denial::NOT_A_FRIEND)], [Err(Denial::NOT_AN_ENEMY), Ok(())]);
    let cases = [
        ("duels", "red", friend),
        ("duels", "blue", [friend[0], enemy[1]]),
        ("factions", "red", friend),
        ("factions", "green", friend),
        ("factions", "blue", enemy),
        ("all", "red", enemy),
        ("safe", "red", [Err(Denial::SAFE_ZONE), Ok(())]),
    ];
    for (pvp, race, verdicts) in cases {
        let mut bout = meeting(pvp, &[("red", 127.0), (race, 129.0)]);
        for (one, other) in [(ANN, BEN), (BEN, ANN)] {
            let found = ["jab", "mend"].map(|spell| bout.cast_at(one, spell, other));
            assert_eq!(found, verdicts, "{pvp} {race}");
        }
    }
}

#[test]
fn both_must_stand_where_they_may_fight() {
    let mut bout = meeting("duels", &[("red", 112.0), ("red", 129.0), ("red", 113.0)]);
    assert_eq!(bout.cast_at(ANN, "jab", BEN), Err(Denial::NOT_AN_ENEMY));
    assert_eq!(bout.cast_at(BEN, "jab", ANN), Err(Denial::NOT_AN_ENEMY));
    assert_eq!(bout.cast_at(ANN, "jab", 2), Ok(()));
}

#[test]
fn a_friendly_creature_can_only_be_helped_and_a_neutral_one_only_attacked() {
    let mut bout = meeting("duels", &[("red", 127.0)]);
    let [guard, dummy] = ["guard", "dummy"].map(|it| Aim::Target(bout.actors[ANN].only(it)));
    assert_eq!(
        ["jab", "mend"].map(|it| bout.cast(ANN, it, guard)),
        [Err(Denial::NOT_AN_ENEMY), Ok(())]
    );
    assert_eq!(
        ["jab", "mend"].map(|it| bout.cast(ANN, it, dummy)),
        [Ok(()), Err(Denial::NOT_A_FRIEND)]
    );
}

#[test]
fn no_harm_enters_or_leaves_a_safe_zone() {
    let mut bout = meeting("all", &[("red", 120.0), ("blue", 134.0)]);
    ["ignite", "seeker"].into_iter().for_each(|spell| bout.cast_at(ANN, spell, BEN).unwrap());
    bout.actors[BEN].input = Input::walking(EAST);
    bout.run_ms(600);
    bout.actors[BEN].input = Input::default();
    assert_eq!(bout.hero(BEN).zone(), Some("temple".into()));
    assert_eq!(bout.cast_at(ANN, "jab", BEN), Err(Denial::SAFE_ZONE));
    assert_eq!(bout.cast_at(BEN, "jab", ANN), Err(Denial::SAFE_ZONE));
    assert_eq!(bout.cast_own(BEN, "nova"), Err(Denial::SAFE_ZONE));
    bout.cast_own(ANN, "nova").unwrap();
    bout.run_ms(4000);
    assert_eq!(bout.health(BEN), 1000);
}

#[test]
fn helping_one_who_fights_is_fighting() {
    let mut bout = meeting("factions", &[("red", 127.0), ("blue", 129.0), ("blue", 126.0)]);
    bout.cast_at(2, "mend", BEN).unwrap();
    assert!(!bout.is_fighting(2));
    bout.cast_at(ANN, "jab", BEN).unwrap();
    bout.cast_at(2, "mend", BEN).unwrap();
    assert!(bout.is_fighting(2));
    // Two who only heal each other do not keep a fight going.
    for _ in 0..20 {
        bout.cast_at(2, "mend", BEN).unwrap();
        bout.cast_at(BEN, "mend", 2).unwrap();
    }
    assert_eq!([BEN, 2].map(|actor| bout.is_fighting(actor)), [false; 2]);
}
