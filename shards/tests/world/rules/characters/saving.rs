//! What a character keeps over a restart.

use throng_client::Key;
use throng_client::game::{Aim, Denial};

use crate::rules::combat::bout::*;
use crate::stage::Hero;

/// The lines that end in `#` are those that a later version loses.
const WORLD: &str = r#"
[attributes]
wit = {}
might = {} #

[skills]
arms = { potency = 0.001 } #

[spells]
slay = { range_m = 30, effects = [{ type = "damage", kind = "fire", amount = 100 }] }
scourge = { aim = "caster", effects = [{ type = "damage", kind = "fire", amount = 10 }] }
haste = { aim = "caster", effects = [{ type = "condition", condition = "quick" }] }
ward = { aim = "caster", cooldown_s = 100, skill = "arms", effects = [{ type = "condition", condition = "shield" }] } #
drill = { aim = "caster", skill = "arms", effects = [{ type = "restore", mana = 1 }] } #

[conditions]
quick = { duration_s = 20, modifiers = [{ stat = "speed", multiply = 2 }] }
shield = { duration_s = 200, absorbs = 50 } #

[classes.hero]
spells = ["slay", "scourge", "haste"]
trained_spells = ["ward", "drill"] #

[creatures]
prize = { experience = 230, wanders = false }
master = { wanders = false, teaches = ["ward", "drill"] } #

[spawns]
prize = { map = "field", creature = "prize", at = [129, 36] }
master = { map = "field", creature = "master", at = [129, 32] } #
"#;

fn lessened() -> String {
    WORLD.lines().filter(|line| !line.ends_with('#')).flat_map(|line| [line, "\n"]).collect()
}

/// Of level 3 with 15 experience, 4 of its 10 points in might, 3 uses of arms, and two conditions.
fn veteran() -> (Bout, Hero) {
    let mut bout = Bout::new(WORLD);
    let hero = bout.enrol("Ann");
    bout.join_as(hero, 127.0);
    let [prize, master] = ["prize", "master"].map(|kind| bout.actors[ANN].only(kind));
    bout.cast(ANN, "slay", Aim::Target(prize)).unwrap();
    bout.order(ANN, |session| session.spend_points("might", 4)).unwrap();
    for spell in ["ward", "drill"] {
        bout.order(ANN, |session| session.learn(master, spell)).unwrap();
    }
    for spell in ["scourge", "drill", "drill", "haste", "ward", "scourge"] {
        bout.cast_own(ANN, spell).unwrap();
    }
    (bout, hero)
}

fn come_back(bout: &mut Bout, hero: Hero, toml: &str, after_s: u64) {
    assert_eq!(bout.total(throng_shards::Counter::Faults), 0);
    bout.restart(&world(toml), after_s);
    bout.log_in(hero);
}

#[track_caller]
fn assert_is_veteran(bout: &Bout) {
    let (hero, sheet) = (bout.hero(ANN), bout.hero(ANN).sheet());
    assert_eq!((sheet.level, sheet.experience, sheet.points), (3, 15, 6));
    assert_eq!((sheet.attribute("might"), hero.skill("arms")), (4, 1));
    assert_eq!(hero.spells(), ["slay", "scourge", "haste", "ward", "drill"].map(Key::of));
    assert_eq!(hero.condition("shield").unwrap().absorbs, 40);
}

#[test]
fn a_restart_keeps_everything_and_its_time_counts() {
    let (mut bout, hero) = veteran();
    assert_is_veteran(&bout);
    come_back(&mut bout, hero, WORLD, 30);
    assert_is_veteran(&bout);
    assert_eq!((bout.health(ANN), bout.has(ANN, "quick")), (990, false));
    // 30 s away, and about 2 s of stopping and joining.
    assert_near(bout.hero(ANN).cooldown("ward").as_secs_f64(), 68.0, 1.0);
    let shield = bout.hero(ANN).condition("shield").unwrap();
    assert_near(shield.remaining.unwrap().as_secs_f64(), 168.0, 1.0);
    assert_eq!(bout.cast_own(ANN, "ward"), Err(Denial::COOLING_DOWN));
    // The fourth use in all.
    bout.cast_own(ANN, "drill").unwrap();
    assert_eq!(bout.hero(ANN).skill("arms"), 2);
}

#[test]
fn the_dead_are_still_dead_after_a_restart() {
    let (mut bout, hero) = veteran();
    bout.wound(ANN, 0);
    come_back(&mut bout, hero, WORLD, 30);
    assert_eq!(bout.cast_own(ANN, "haste"), Err(Denial::DEAD));
    bout.time_ms(|bout| bout.hero(ANN).respawn_in().unwrap().is_zero());
    bout.order(ANN, |session| session.respawn()).unwrap();
    bout.time_ms(|bout| bout.health(ANN) == 500);
}

#[test]
fn what_the_content_has_lost_does_nothing_and_comes_back_with_it() {
    let (mut bout, hero) = veteran();
    come_back(&mut bout, hero, &lessened(), 30);
    let lesser = bout.hero(ANN);
    assert_eq!((lesser.sheet().points, lesser.spells().len()), (10, 3));
    assert_eq!((lesser.skills().len(), lesser.conditions().len()), (0, 0));
    assert_eq!(bout.actors[ANN].session.my_fields().conditions().count(), 0);
    assert_eq!(bout.cast_own(ANN, "drill"), Err(Denial::UNKNOWN));
    bout.cast_own(ANN, "scourge").unwrap();
    assert_eq!(bout.health(ANN), 980);

    come_back(&mut bout, hero, WORLD, 1);
    assert_is_veteran(&bout);
    assert_eq!(bout.cast_own(ANN, "ward"), Err(Denial::COOLING_DOWN));
}

#[test]
fn points_from_a_lost_attribute_are_never_spent_twice() {
    let (mut bout, hero) = veteran();
    come_back(&mut bout, hero, &lessened(), 1);
    bout.order(ANN, |session| session.spend_points("wit", 9)).unwrap();
    come_back(&mut bout, hero, WORLD, 1);
    let sheet = bout.hero(ANN).sheet();
    assert_eq!((sheet.attribute("wit"), sheet.attribute("might"), sheet.points), (9, 1, 0));
}
