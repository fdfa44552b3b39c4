//! Auto-attack.

use throng_client::Input;
use throng_client::game::Denial;

use super::bout::*;
use crate::stage::WEST;

const WORLD: &str = r#"
[spells]
swing = { cooldown_s = 2, effects = [{ type = "damage", kind = "physical", amount = 10 }] }
pray = { aim = "caster", cast_s = 3, effects = [{ type = "restore", mana = 1 }] }
hush = { effects = [{ type = "condition", condition = "silenced" }] }

[conditions]
silenced = { harmful = true, duration_s = 60, silences = true }
"#;

fn attack(bout: &mut Bout, other: usize) -> Result<(), Denial> {
    let id = bout.id(other);
    bout.order(ANN, |session| session.attack(id))
}

#[test]
fn it_swings_at_once_and_after_each_cooldown_until_it_is_stopped_even_when_silenced() {
    let mut bout = Bout::pair(WORLD);
    bout.cast_at(BEN, "hush", ANN).unwrap();
    attack(&mut bout, BEN).unwrap();
    // At 0, 2, 4 and 6 s.
    bout.run_ms(6000);
    assert_eq!(bout.health(BEN), 960);
    bout.order(ANN, |session| session.stop_attack()).unwrap();
    bout.run_ms(4000);
    assert_eq!(bout.health(BEN), 960);
}

#[test]
fn neither_stopping_nor_changing_target_hastens_a_swing() {
    let mut bout = Bout::with(WORLD, &[127.0, 129.0, 125.0]);
    for other in [BEN, 2].repeat(2) {
        attack(&mut bout, other).unwrap();
        bout.order(ANN, |session| session.stop_attack()).unwrap();
    }
    assert_eq!(bout.amounts(ANN), [10]);
}

#[test]
fn it_waits_for_a_target_that_is_too_far_and_says_so_once() {
    let mut bout = Bout::with(WORLD, &[127.0, 135.0]);
    assert_eq!(attack(&mut bout, BEN), Err(Denial::OUT_OF_RANGE));
    bout.run_ms(2000);
    bout.actors[BEN].input = Input::walking(WEST);
    // 5 m at 5 m/s, and it tries every 100 ms.
    assert_near(bout.time_ms(|bout| bout.health(BEN) == 990) as f64, 1150.0, 150.0);
    assert_eq!(bout.actors[ANN].take_denials(), []);
}

#[test]
fn it_waits_for_a_cast() {
    let mut bout = Bout::pair(WORLD);
    bout.cast_own(ANN, "pray").unwrap();
    attack(&mut bout, BEN).unwrap();
    assert_about_ms(400 + bout.time_ms(|bout| bout.health(BEN) == 990), 3120);
}

#[test]
fn it_ends_with_its_target() {
    let mut bout = Bout::pair(WORLD);
    bout.wound(BEN, 5);
    attack(&mut bout, BEN).unwrap();
    bout.run_ms(2100);
    assert_eq!((bout.amounts(ANN), bout.actors[ANN].session.my_fields().target()), (vec![5], None));
    assert_eq!(attack(&mut bout, BEN), Err(Denial::TARGET_DEAD));
    assert_eq!(attack(&mut bout, ANN), Err(Denial::NOT_AN_ENEMY));
}

#[test]
fn a_class_without_one_cannot_attack() {
    assert_eq!(attack(&mut Bout::pair(""), BEN), Err(Denial::NOT_LEARNT));
}
