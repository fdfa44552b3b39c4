//! Skills, which rise by use.

use throng_client::game::{Denial, Stat};

use crate::rules::combat::bout::*;

const WORLD: &str = r#"
[combat]
global_cooldown_s = 0
resisting_skill = "warding"

[stats]
health = { base = 10000 }

[skills]
arms = { max = 3, potency = 0.1, modifiers = [{ stat = "stamina", add = 7 }] }
warding = { modifiers = [{ stat = "magic_resistance", add = 0.25 }] }

[spells]
slash = { skill = "arms", effects = [{ type = "damage", kind = "physical", amount = 100 }] }
burn = { effects = [{ type = "damage", kind = "fire", amount = 100 }] }
"#;

#[test]
fn a_skill_rises_by_use_up_to_its_most_and_strengthens_its_spells() {
    let mut bout = Bout::pair(WORLD);
    // The levels take 2, 2 + ⌊0.5⌋ and 2 + ⌊1⌋ uses.
    let amounts = [(); 12].map(|()| bout.hit(ANN, "slash", BEN).amount);
    assert_eq!(amounts, [100, 100, 110, 110, 120, 120, 120, 130, 130, 130, 130, 130]);
    let hero = bout.hero(ANN);
    assert_eq!((hero.skill("arms"), hero.sheet().stat(Stat::STAMINA)), (3, 121.0));
    assert_eq!(bout.hero(BEN).skills().len(), 0);
}

#[test]
fn a_refused_cast_is_no_practice() {
    let mut bout = Bout::with(WORLD, &[127.0, 135.0]);
    (0..3).for_each(|_| assert_eq!(bout.cast_at(ANN, "slash", BEN), Err(Denial::OUT_OF_RANGE)));
    assert_eq!(bout.hero(ANN).skill("arms"), 0);
}

#[test]
fn being_hit_by_magic_teaches_to_resist_it() {
    let mut bout = Bout::pair(WORLD);
    assert_eq!([(); 5].map(|()| bout.hit(ANN, "burn", BEN).amount), [100, 100, 75, 75, 50]);
    assert_eq!(bout.hero(BEN).skill("warding"), 2);
}
