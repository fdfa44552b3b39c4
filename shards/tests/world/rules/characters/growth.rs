//! Experience, levels, points and the spellbook.

use throng_client::game::{Aim, CueKind, Denial, Stat};
use throng_client::{Event, Input};

use crate::rules::combat::bout::*;
use crate::stage::WEST;

/// `prize` is worth `experience`. Each creature stands east of the border, and has 100 health.
fn hunt(experience: u32) -> String {
    let ranked =
        ["elite", "boss"].map(|rank| (rank.to_owned(), format!("level = 6, rank = '{rank}'")));
    let kinds = (1..=8).map(|level| (format!("level{level}"), format!("level = {level}")));
    let kinds = kinds.chain(ranked).chain([("prize".into(), format!("experience = {experience}"))]);
    let (mut creatures, mut spawns) = (String::new(), String::new());
    for (row, (id, keys)) in (26..).zip(kinds) {
        creatures += &format!("{id} = {{ {keys}, wanders = false, attack = 'glare' }}\n");
        spawns += &format!("{id} = {{ map = 'field', creature = '{id}', at = [135, {row}] }}\n");
    }
    format!(
        r#"
        [levels]
        reward_range_m = 20

        [attributes]
        might = {{ max = 12 }}
        wit = {{}}

        [stats]
        health = {{ base = 100, per_level = 10, per_attribute = {{ might = 25 }} }}

        [spells]
        slay = {{ range_m = 50, effects = [{{ type = "damage", kind = "fire", amount = 5000 }}] }}
        cut = {{ range_m = 50, effects = [{{ type = "damage", kind = "fire", amount = 30, per_level = 2 }}] }}
        third = {{ level = 3, aim = "caster", effects = [{{ type = "heal", amount = 1 }}] }}
        taught = {{ level = 2, aim = "caster", effects = [{{ type = "heal", amount = 1 }}] }}
        secret = {{ aim = "caster", effects = [{{ type = "heal", amount = 1 }}] }}

        [classes.hero]
        attributes = {{ might = 4 }}
        spells = ["slay", "cut", "third"]
        trained_spells = ["taught"]

        [creatures]
        {creatures}
        master = {{ wanders = false, teaches = ["taught", "secret"] }}

        [spawns]
        {spawns}
        master = {{ map = "field", creature = "master", at = [129, 32] }}
        "#
    )
}

fn strike(bout: &mut Bout, actor: usize, spell: &str, kind: &str) {
    bout.cast(actor, spell, Aim::Target(bout.actors[actor].only(kind))).unwrap();
}

fn rewards(bout: &mut Bout, actor: usize) -> Vec<u64> {
    bout.actors[actor]
        .take(|it| if let Event::Rewarded(it) = it { Some(it.experience) } else { None })
}

fn after_winning(experience: u32) -> Bout {
    let mut bout = Bout::pair(&hunt(experience));
    strike(&mut bout, ANN, "slay", "prize");
    assert_eq!(rewards(&mut bout, ANN), [u64::from(experience)]);
    bout
}

/// Level, experience, the cost of the next level, and points.
fn standing(bout: &Bout) -> (u8, u64, u64, u32) {
    let sheet = bout.hero(ANN).sheet();
    (sheet.level, sheet.experience, sheet.next_level, sheet.points)
}

#[test]
fn each_level_costs_15_percent_more_and_brings_five_points() {
    // 100, 115, 132.25, 152.09, 174.90 and 201.14
    assert_eq!(standing(&after_winning(99)), (1, 99, 100, 0));
    assert_eq!(standing(&after_winning(100)), (2, 0, 115, 5));
    assert_eq!(standing(&after_winning(346)), (3, 131, 132, 10));
    assert_eq!(standing(&after_winning(680)), (6, 6, 201, 25));
}

#[test]
fn nothing_is_gained_beyond_level_100() {
    // All 99 cost 100 × (1.15⁹⁹ - 1) / 0.15, which is 681 million.
    let mut bout = after_winning(690_000_000);
    assert_eq!(standing(&bout), (100, 0, 0, 495));
    assert_eq!(standing(&after_winning(670_000_000)).0, 99);
    strike(&mut bout, ANN, "slay", "boss");
    assert!(rewards(&mut bout, ANN).is_empty());
}

#[test]
fn a_level_restores_strengthens_teaches_and_is_shown() {
    let mut bout = Bout::pair(&hunt(215));
    bout.wound(ANN, 1);
    assert_eq!(bout.cast_own(ANN, "third"), Err(Denial::NOT_LEARNT));
    strike(&mut bout, ANN, "slay", "prize");
    // 100 + 2 × 10 + 4 × 25, and 30 + 2 × 2
    assert_eq!((bout.health(ANN), bout.hit(ANN, "cut", BEN).amount), (220, 34));
    assert_eq!(bout.cast_own(ANN, "third"), Ok(()));
    assert_eq!(bout.actors[BEN].status_of(bout.id(ANN)).level, 3);
    let is_level = |it: &Event| matches!(it, Event::Cue(_, cue) if cue.kind == CueKind::LEVEL);
    assert!(bout.actors[BEN].events.iter().any(is_level));
}

#[test]
fn a_creature_is_worth_less_for_each_level_below_the_player_and_more_for_its_rank() {
    // For a player of level 6, each of a creature's levels is worth 20.
    let worths = [
        ("level8", &[160][..]),
        ("level6", &[120]),
        ("level5", &[40]),
        ("level4", &[24]),
        ("level3", &[12]),
        ("level2", &[4]),
        ("level1", &[]),
        ("elite", &[240]),
        ("boss", &[600]),
    ];
    for (kind, worth) in worths {
        let mut bout = after_winning(674);
        strike(&mut bout, ANN, "slay", kind);
        assert_eq!(rewards(&mut bout, ANN), worth, "{kind}");
    }
}

#[test]
fn a_kill_is_shared_by_the_damage_dealt() {
    let mut bout = Bout::with(&hunt(50), &[127.0, 129.0, 131.0]);
    strike(&mut bout, ANN, "cut", "prize");
    strike(&mut bout, BEN, "slay", "prize");
    // 30 and 70 of its 100 health.
    assert_eq!([0, 1, 2].map(|actor| rewards(&mut bout, actor)), [&[15][..], &[35], &[]]);
}

#[test]
fn one_who_has_died_in_the_fight_still_gets_its_share() {
    let mut bout = Bout::pair(&hunt(50));
    [ANN, BEN].into_iter().for_each(|actor| strike(&mut bout, actor, "cut", "prize"));
    bout.wound(ANN, 0);
    strike(&mut bout, BEN, "slay", "prize");
    assert_eq!([ANN, BEN].map(|actor| rewards(&mut bout, actor)), [[15], [35]]);
}

#[test]
fn one_who_is_out_of_range_gets_nothing() {
    let mut bout = Bout::with(&hunt(50), &[110.0, 129.0]);
    strike(&mut bout, ANN, "cut", "prize");
    strike(&mut bout, BEN, "slay", "prize");
    assert_eq!([ANN, BEN].map(|actor| rewards(&mut bout, actor)), [&[][..], &[35]]);
}

#[test]
fn points_are_spent_up_to_what_there_is_and_up_to_the_attributes_most() {
    let mut bout = after_winning(215);
    let mut spend = |attribute, points| bout.order(ANN, |it| it.spend_points(attribute, points));
    assert_eq!(spend("wit", 11), Err(Denial::NO_POINTS));
    assert_eq!(spend("luck", 1), Err(Denial::UNKNOWN));
    // The class has 4 of the 12.
    assert_eq!(spend("might", 9), Err(Denial::AT_MAXIMUM));
    assert_eq!([spend("might", 5), spend("might", 3), spend("wit", 2)], [Ok(()); 3]);
    assert_eq!(spend("wit", 1), Err(Denial::NO_POINTS));
    let sheet = bout.hero(ANN).sheet();
    // 100 + 2 × 10 + 12 × 25
    assert_eq!((sheet.points, sheet.attribute("might"), sheet.stat(Stat::HEALTH)), (0, 12, 420.0));
}

#[test]
fn a_trainer_nearby_teaches_what_the_class_and_the_level_allow() {
    let mut bout = Bout::pair(&hunt(100));
    let [master, prize] = ["master", "prize"].map(|kind| bout.actors[ANN].only(kind));
    let learn = |bout: &mut Bout, from, spell| bout.order(ANN, |it| it.learn(from, spell));
    assert_eq!(learn(&mut bout, master, "taught"), Err(Denial::LEVEL_TOO_LOW));
    assert_eq!(learn(&mut bout, master, "secret"), Err(Denial::NOT_TAUGHT));
    assert_eq!(learn(&mut bout, prize, "taught"), Err(Denial::NOT_TAUGHT));
    assert_eq!(learn(&mut bout, master, "wish"), Err(Denial::UNKNOWN));
    strike(&mut bout, ANN, "slay", "prize");
    assert_eq!(bout.cast_own(ANN, "taught"), Err(Denial::NOT_LEARNT));
    assert_eq!(learn(&mut bout, master, "taught"), Ok(()));
    assert_eq!(learn(&mut bout, master, "taught"), Err(Denial::ALREADY_LEARNT));
    assert_eq!(bout.cast_own(ANN, "taught"), Ok(()));
    bout.actors[ANN].input = Input::walking(WEST);
    bout.run_ms(1000);
    assert_eq!(learn(&mut bout, master, "taught"), Err(Denial::OUT_OF_RANGE));
}
