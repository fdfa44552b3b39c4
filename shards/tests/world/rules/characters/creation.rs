//! The choices for a new character.

use throng_client::Key;
use throng_client::game::Stat;
use throng_core::Choices;

use crate::rules::combat::bout::*;
use crate::rules::rig::game;

const WORLD: &str = r#"
[attributes]
might = {}
wit = {}

[stats]
health = { base = 100, per_attribute = { might = 25 } }

[features]
hair = { slot = 2, options = ["black", "red", "white"] }

[places]
west = { map = "field", at = [20, 30] }
east = { map = "field", at = [220, 30] }

[spells]
spark = { effects = [{ type = "damage", kind = "fire", amount = 1 }] }
trance = { aim = "caster", effects = [{ type = "heal", amount = 1 }] }

[classes]
brute = { attributes = { might = 5 } }
mage = { attributes = { might = 1, wit = 6 }, spells = ["spark"], modifiers = [{ stat = "mana", add = 50 }] }

[races]
dwarf = { classes = ["brute"], starts = ["west"] }
elf = { attributes = { might = 2 }, spells = ["trance"], starts = ["west", "east"], modifiers = [{ stat = "mana", multiply = 2 }] }
"#;

#[test]
fn a_character_is_what_was_chosen_and_others_see_that() {
    let mut bout = Bout::with(WORLD, &[150.0]);
    let hero = bout.create("Ben", |it| {
        (it.race, it.class, it.start) = (Some("elf"), Some("mage"), Some("east"));
        it.appearance = &[("hair", "white")];
    });
    bout.log_in(hero);
    assert_eq!(bout.position_m(bout.id(BEN)), [220.5, 30.5, 0.0]);
    let look = bout.actors[ANN].session.entity(bout.id(BEN)).unwrap().look();
    assert_eq!([look.race, look.class], ["elf", "mage"].map(Key::of));
    assert_eq!(look.appearance, [0, 0, 2, 0, 0, 0, 0, 0]);

    let sheet = bout.hero(BEN).sheet();
    assert_eq!((sheet.level, sheet.experience, sheet.points), (1, 0, 0));
    assert_eq!(["might", "wit"].map(|it| sheet.attribute(it)), [3, 6]);
    // 100 + 25 × (1 + 2), and (100 + 50) × 2
    assert_eq!((bout.vitals(BEN), sheet.stat(Stat::MANA)), ([175, 300, 100], 300.0));
    assert_eq!(bout.hero(BEN).spells(), ["spark", "trance"].map(Key::of));
}

#[test]
fn what_is_left_out_is_the_first_that_is_possible() {
    let mut bout = Bout::with(WORLD, &[150.0]);
    let hero = bout.create("Ben", |it| it.class = Some("mage"));
    bout.log_in(hero);
    let looks = [ANN, BEN].map(|actor| bout.actors[actor].session.my_fields().look());
    let expected = [["dwarf", "brute"], ["elf", "mage"]].map(|it| it.map(Key::of));
    assert_eq!(looks.map(|look| [look.race, look.class]), expected);
    assert_eq!(bout.actors[BEN].east_m(), 20.5);
}

#[test]
fn a_choice_that_is_not_offered_is_refused_with_those_that_are() {
    let game = game(&world(WORLD));
    let refusal = |choose: fn(&mut Choices<'static>)| {
        let mut choices = Choices::default();
        choose(&mut choices);
        game.rulebook().create(&choices).unwrap_err().to_string()
    };
    let refusals = [
        refusal(|it| it.race = Some("orc")),
        refusal(|it| (it.race, it.class) = (Some("dwarf"), Some("mage"))),
        refusal(|it| (it.race, it.start) = (Some("dwarf"), Some("east"))),
        refusal(|it| it.appearance = &[("tail", "long")]),
        refusal(|it| it.appearance = &[("hair", "green")]),
    ];
    let expected = [
        r#"the race cannot be "orc"; choose from ["dwarf", "elf"]"#,
        r#"the class cannot be "mage"; choose from ["brute"]"#,
        r#"the start cannot be "east"; choose from ["west"]"#,
        r#"the feature cannot be "tail"; choose from ["hair"]"#,
        r#"the hair cannot be "green"; choose from ["black", "red", "white"]"#,
    ];
    assert_eq!(refusals, expected);
}
