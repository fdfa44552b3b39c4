//! Gathering, skinning and crafting.

use throng_client::Refusal;
use throng_client::deal::{Rarity, Recipes};

use super::town::{ADA, BO, town};
use crate::stage::Stage;

/// One use raises a skill, and one level of it makes luck certain.
const WORK: &str = r#"
looting = { double_per_level = 1, rarities = { legendary = 0 } }
skills = { mining = { uses = 1, more_uses = 0 }, skinning = { uses = 1, more_uses = 0 }, smithing = { uses = 1, more_uses = 0 } }
slots.hand = {}
items.sword = { slots = ["hand"], value = 41 }
loot.ore.rows = [{ item = "ore" }]
objects.vein = { type = "node", range_m = 5, skill = "mining", reset_s = 1, loot = "ore" }
creatures.hare = { wanders = false, corpse_s = 2, hide = { loot = "ore", skill = "skinning" } }
creatures.drake = { wanders = false, hide = { loot = "ore", skill = "skinning", skill_level = 50 } }
recipes.sword = { item = "sword", materials = [{ item = "ore", count = 3 }], station = "stall", skill = "smithing", experience = 4 }
recipes.rock = { item = "rock", materials = [{ item = "ore" }], skill = "smithing", skill_level = 2 }
spawns.vein = { map = "field", object = "vein", at = [129, 33] }
spawns.hare = { map = "field", creature = "hare", at = [128, 31], respawn_s = 0 }
spawns.drake = { map = "field", creature = "drake", at = [127, 31] }
"#;

fn skill(stage: &Stage, skill: &str) -> i32 {
    stage.actors[ADA].session.hero().skill(skill)
}

#[test]
fn a_node_yields_to_one_of_two_and_more_with_skill() {
    let (mut stage, _) = town(WORK);
    let vein = stage.actors[ADA].only("vein");
    [ADA, BO].into_iter().for_each(|actor| stage.actors[actor].session.use_object(vein).unwrap());
    stage.run_ms(1500);
    let winner = stage.counts("ore").iter().position(|&it| it > 0).unwrap();
    // The use that it has just made counts.
    assert_eq!(stage.counts("ore").iter().sum::<u64>(), 2);
    stage.crash_town(WORK, 1);
    assert_eq!(stage.counts("ore")[winner], 2);
    stage.audit();
}

#[test]
fn a_corpse_is_skinned_once_by_one_who_has_the_skill() {
    let (mut stage, _) = town(WORK);
    for hides in [1, 3] {
        let corpse = stage.slay(ADA, "hare");
        assert_eq!(stage.deal(BO, |it| it.skin(corpse)), Err(Refusal::NOT_YOUR_LOOT));
        stage.deal(ADA, |it| it.skin(corpse)).unwrap();
        assert_eq!(stage.deal(ADA, |it| it.skin(corpse)), Err(Refusal::NO_LOOT));
        assert_eq!(stage.counts("ore")[ADA], hides);
    }
    let corpse = stage.slay(ADA, "drake");
    assert_eq!(stage.deal(ADA, |it| it.skin(corpse)), Err(Refusal::SKILL_TOO_LOW));
    assert_eq!(skill(&stage, "skinning"), 2);
}

#[test]
fn crafting_costs_materials_and_half_the_value_and_is_practice_even_across_a_crash() {
    let (mut stage, stall) = town(WORK);
    let vein = stage.actors[ADA].only("vein");
    stage.deal(ADA, |it| it.list_recipes()).unwrap();
    assert_eq!(stage.actors[ADA].session.latest::<Recipes>().unwrap().recipes.iter().count(), 2);
    stage.grant(ADA, "ore", 10);
    for (station, recipe, times, refusal) in [
        (None, "sword", 1, Refusal::NO_TARGET),
        (Some(vein), "sword", 1, Refusal::NO_TARGET),
        (Some(stall), "axe", 1, Refusal::UNKNOWN),
        (Some(stall), "sword", 0, Refusal::BAD_COUNT),
        (Some(stall), "sword", u32::MAX, Refusal::BAD_COUNT),
        (Some(stall), "sword", 4, Refusal::NO_MATERIALS),
        (Some(stall), "sword", 3, Refusal::BAGS_FULL),
        (None, "rock", 1, Refusal::SKILL_TOO_LOW),
    ] {
        assert_eq!(stage.deal(ADA, |it| it.craft(station, recipe, times)), Err(refusal));
    }
    stage.deal(ADA, |it| it.craft(Some(stall), "sword", 2)).unwrap();
    stage.crash_town(WORK, 1);
    assert_eq!(
        (stage.golds()[ADA], stage.counts("ore")[ADA], stage.counts("sword")[ADA]),
        (59, 4, 2)
    );
    assert_eq!((skill(&stage, "smithing"), stage.experience()[ADA]), (2, 8));
    stage.audit();
}

#[test]
fn skill_improves_the_rarity_of_what_is_crafted() {
    let world = WORK.replace("legendary = 0", "legendary = 0.05")
        + "crafting = { cost = 0, rarity_per_level = 1 }";
    let (mut stage, stall) = town(&world);
    let legendary = [(); 30].map(|()| {
        stage.grant(ADA, "ore", 3);
        stage.deal(ADA, |it| it.craft(Some(stall), "sword", 1)).unwrap();
        let sword = stage.actors[ADA].first("sword");
        let rarity = stage.actors[ADA].item(sword).quality.rarity;
        stage.deal(ADA, |it| it.destroy(sword)).unwrap();
        rarity == Rarity::LEGENDARY
    });
    assert!(legendary[..8].contains(&false) && !legendary[20..].contains(&false));
}
