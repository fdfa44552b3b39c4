//! Equipment, its stats, wear and repairs.

use throng_client::deal::{Area, Broken, Place};
use throng_client::game::Stat;
use throng_client::{Gift, Key, Refusal};

use crate::stage::Stage;

const WORLD: &str = r#"
belongings = { wear_chance = 1 }
slots = { hand = { shown = 0 }, off_hand = { shown = 1 }, body = {} }
attributes = { strength = {} }
damage_kinds.physical = { armour = true }
stats.health = { base = 100, per_attribute = { strength = 25 } }
stats.discount = { base = 0.2 }
classes.knight = { attack = "punch", kit = [{ item = "mail" }] }
classes.mage = {}
spells.punch = { cooldown_s = 1, range_m = 5, effects = [{ type = "damage", kind = "physical", amount = 1 }] }
spells.slash = { cooldown_s = 1, range_m = 5, effects = [{ type = "damage", kind = "physical", amount = 7 }] }
creatures.smith = { wanders = false, services = ["repair"] }
creatures.post = { wanders = false, stats = { health = 1e6 }, attack = "punch" }
spawns.smith = { map = "field", creature = "smith", at = [125, 32] }
spawns.post = { map = "field", creature = "post", at = [129, 32] }

[items]
mail = { slots = ["body"], durability = 450, value = 900, modifiers = [{ attribute = "strength", add = 2 }] }
sword = { slots = ["hand", "off_hand"], attack = "slash", durability = 4, value = 200, binds = "equip", modifiers = [{ stat = "health", add = 5 }] }
shield = { slots = ["off_hand"] }
maul = { slots = ["hand"], blocks = ["off_hand"], attributes = { strength = 2 } }
anvil = { slots = ["hand"], attributes = { strength = 3 } }
wand = { slots = ["hand"], classes = ["mage"] }
halberd = { slots = ["hand"], tier = 1 }
"#;

const HERE: [f32; 2] = [126.5, 32.5];

fn health(stage: &Stage, actor: usize) -> f64 {
    stage.actors[actor].session.hero().sheet().stat(Stat::HEALTH).into()
}

#[test]
fn equipment_gives_stats_shows_across_a_border_binds_and_outlasts_a_restart() {
    let mut stage = Stage::playing(WORLD);
    let [ada, bo] = [("Ada", HERE), ("Bo", [140.0, 32.0])].map(|(name, at)| stage.enter(name, at));
    assert_eq!(health(&stage, ada), 150.0);
    let sword = stage.grant(ada, "sword", 1);
    stage.deal(ada, |it| it.equip(sword)).unwrap();
    stage.run_ms(300);
    let seen = stage.actors[bo].session.entity(stage.actors[ada].id()).unwrap();
    assert_eq!(seen.gear()[..2], [Key::of("sword"), Key::NONE]);
    assert_eq!(
        (seen.badge().character, health(&stage, ada)),
        (stage.actors[ada].character(), 155.0)
    );

    let gift = Gift::to("Bo").item(sword);
    assert_eq!(stage.deal(ada, |it| it.give(&gift)), Err(Refusal::NOT_IN_BAGS));
    stage.set_vitals(stage.actors[ada].id(), [155, 0, 0]);
    stage.restart(WORLD, 1);
    let [ada, _] = ["Ada", "Bo"].map(|name| stage.enter(name, HERE));
    assert_eq!(stage.actors[ada].vitals().health, 155);
    stage.deal(ada, |it| it.unequip(sword)).unwrap();
    assert_eq!(
        (health(&stage, ada), stage.actors[ada].session.my_fields().gear()[0]),
        (150.0, Key::NONE)
    );
    assert_eq!(stage.deal(ada, |it| it.give(&gift)), Err(Refusal::BOUND));
}

#[test]
fn an_item_needs_its_slot_level_class_and_attributes() {
    let mut stage = Stage::playing(WORLD);
    let ada = stage.enter("Ada", HERE);
    for (template, refusal) in [
        ("halberd", Refusal::LEVEL_TOO_LOW),
        ("wand", Refusal::WRONG_CLASS),
        ("anvil", Refusal::ATTRIBUTE_TOO_LOW),
        ("lost_from_the_content", Refusal::UNKNOWN),
    ] {
        let item = stage.grant(ada, template, 1);
        assert_eq!(stage.deal(ada, |it| it.equip(item)), Err(refusal));
    }
    let shield = stage.grant(ada, "shield", 1);
    assert_eq!(stage.deal(ada, |it| it.equip_in(shield, "hand")), Err(Refusal::BAD_SLOT));
}

#[test]
fn a_two_handed_weapon_and_what_is_in_the_hands_push_each_other_out() {
    let mut stage = Stage::playing(WORLD);
    let ada = stage.enter("Ada", HERE);
    let items @ [sword, shield, maul] =
        ["sword", "shield", "maul"].map(|it| stage.grant(ada, it, 1));
    let mut worn_after = |item| {
        stage.deal(ada, |it| it.equip(item)).unwrap();
        items.map(|id| stage.actors[ada].item(id).place.area == Area::WORN)
    };
    worn_after(sword);
    assert_eq!(worn_after(shield), [true, true, false]);
    assert_eq!(worn_after(maul), [false, false, true]);
    assert_eq!(worn_after(shield), [false, true, false]);
    assert_eq!(stage.actors[ada].item(shield).place, Place::new(Area::WORN, Key::of("off_hand").0));
}

#[test]
fn hits_wear_items_a_broken_one_gives_nothing_and_a_repair_costs_gold_and_durability() {
    let mut stage = Stage::playing(WORLD);
    let ada = stage.enter("Ada", HERE);
    let (sword, mail) = (stage.grant(ada, "sword", 1), stage.actors[ada].first("mail"));
    let [smith, post] = ["smith", "post"].map(|it| stage.actors[ada].only(it));
    stage.deal(ada, |it| it.equip(sword)).unwrap();
    assert_eq!(stage.deal(ada, |it| it.repair(smith, None)), Err(Refusal::NOT_WORN_OUT));
    stage.actors[ada].session.attack(post).unwrap();
    stage.run_ms(9000);
    assert_eq!(stage.deal(ada, |it| it.unequip(sword)), Err(Refusal::IN_COMBAT));

    let hits = stage.actors[ada].take_hits();
    let dealt: Vec<_> =
        hits.iter().filter(|hit| hit.target == post).map(|hit| hit.amount).collect();
    assert_eq!((&dealt[..4], dealt.last(), health(&stage, ada)), (&[7; 4][..], Some(&1), 150.0));
    let broken: Broken = stage.actors[ada].session.latest().unwrap();
    assert_eq!(broken.items.iter().collect::<Vec<_>>(), [sword]);
    assert!((440..448).contains(&stage.actors[ada].item(mail).quality.durability));

    // A quarter of 200, less a fifth. Five percent of four points is rounded up to one.
    stage.deal(ada, |it| it.repair(smith, Some(sword))).unwrap();
    let quality = stage.actors[ada].item(sword).quality;
    assert_eq!(
        (stage.actors[ada].gold(), quality.max_durability, health(&stage, ada)),
        (60, 3, 155.0)
    );
    assert_eq!(stage.gold_of("sink:repairs"), 40);
    stage.audit();
}

#[test]
fn one_hit_in_ten_wears_an_item() {
    let world = WORLD
        .replace("wear_chance = 1", "")
        .replace("cooldown_s = 1,", "cooldown_s = 0.1,")
        .replace("base = 100", "base = 1e6");
    let mut stage = Stage::playing(&world);
    let ada = stage.enter("Ada", HERE);
    let post = stage.actors[ada].only("post");
    stage.actors[ada].session.attack(post).unwrap();
    stage.run_ms(100_000);
    let taken = stage.actors[ada].take_hits().iter().filter(|hit| hit.source == post).count();
    let worn = 450 - stage.actors[ada].item(stage.actors[ada].first("mail")).quality.durability;
    assert!(
        taken > 400 && (0.06..0.14).contains(&(f64::from(worn) / taken as f64)),
        "{worn} of {taken}"
    );
}
