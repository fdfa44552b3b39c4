//! Quests from templates.

use std::collections::BTreeSet;

use throng_client::deal::{Conversation, GoalKind};
use throng_client::{Key, Refusal};

use super::town::{ADA, BO, town};
use crate::stage::Stage;

/// Beside each thing that fits there are some that only seem to.
const BOARD: &str = r#"
skills.mining.potency = 0.1
items.letter = {}
items.dust = { value = 1, stack = 9 }
items.gem = { value = 1, stack = 9 }
loot.hare.rows = [{ item = "ore" }, { item = "dust", chance = 0.01 }]
loot.gem.rows = [{ item = "gem" }]
recipes.rock = { item = "rock", materials = [{ item = "ore" }], station = "stall" }
recipes.relic = { item = "relic", materials = [{ item = "gem" }] }
recipes.dust = { item = "dust", materials = [{ item = "ore" }], station = "forge" }
objects.forge.type = "fixture"
objects.seam = { type = "node", reset_s = 1, loot = "gem", skill = "mining", skill_level = 9 }
zones.hill = { map = "field", at = [140, 30], size = [5, 5] }
zones.shrine = { map = "field", at = [120, 20], size = [16, 13], pvp = "safe" }
zones.abroad = { map = "field", at = [240, 0], size = [5, 5] }
creatures.hare = { wanders = false, corpse_s = 2, experience = 0, loot = "hare" }
creatures.bear = { wanders = false, level = 9, loot = "gem" }
creatures.king = { wanders = false, rank = "boss" }
creatures.aunt = { wanders = false, faction = "folk" }
creatures.dove.wanders = false
creatures.dodo.wanders = false
creatures.yak.wanders = false
spawns.hare = { map = "field", creature = "hare", at = [128, 35], respawn_s = 0 }
spawns.bear = { map = "field", creature = "bear", at = [110, 40] }
spawns.king = { map = "field", creature = "king", at = [110, 42] }
spawns.aunt = { map = "field", creature = "aunt", at = [127, 35] }
spawns.dove = { map = "field", creature = "dove", at = [125, 25] }
spawns.dodo = { map = "field", creature = "dodo", at = [110, 44], once = true }
spawns.yak = { map = "field", creature = "yak", at = [250, 60] }
spawns.seam = { map = "field", object = "seam", at = [110, 46] }
[quest_templates]
bounty = { type = "kill", giver.object = "stall", count = [1, 3], gold = 5, repeat_s = 0 }
supply = { type = "collect", giver.object = "stall", repeat_s = 0 }
errand = { type = "deliver", giver.object = "stall", parcel = "letter", repeat_s = 0 }
order = { type = "craft", giver.object = "stall", repeat_s = 0 }
survey = { type = "explore", giver.object = "stall", repeat_s = 0 }
hopeless = { type = "kill", giver.object = "stall", within_cells = 1 }
"#;

fn go(stage: &mut Stage, position_m: [f32; 2]) {
    stage.teleport(ADA, 0, 0, position_m);
    stage.run_ms(800);
}

#[test]
fn each_is_about_what_is_near_and_within_the_players_powers_and_can_be_completed() {
    let (mut stage, stall) = town(BOARD);
    go(&mut stage, [126.5, 34.0]);
    assert_eq!(
        stage.deal(ADA, |it| it.accept_quest(stall, "hopeless")),
        Err(Refusal::NOTHING_FITS)
    );
    let mut counts = BTreeSet::new();
    let all = [
        ("bounty", "hare"),
        ("supply", "ore"),
        ("errand", "letter"),
        ("order", "rock"),
        ("survey", "hill"),
    ];
    for (template, subject) in all.repeat(5) {
        stage.deal(ADA, |it| it.accept_quest(stall, template)).unwrap();
        let quest = stage.actors[ADA].session.quests().next().unwrap();
        let (goal, taker, gold) = (quest.goals.iter().next().unwrap(), quest.taker, quest.gold);
        assert_eq!(goal.subject, Key::of(subject));
        counts.insert((goal.needed, gold));
        match goal.kind {
            GoalKind::KILL => (0..goal.needed).for_each(|_| _ = stage.slay(ADA, "hare")),
            GoalKind::EXPLORE => {
                [[142.0, 32.0], [126.5, 34.0]].into_iter().for_each(|to| go(&mut stage, to))
            }
            GoalKind::DELIVER => assert_eq!(taker, Key::of("aunt")),
            kind => {
                let corpse = stage.slay(ADA, "hare");
                stage.deal(ADA, |it| it.take_find(corpse, 1)).unwrap();
                if kind == GoalKind::CRAFT {
                    stage.run_ms(6000);
                    stage.deal(ADA, |it| it.craft(Some(stall), "rock", 1)).unwrap();
                    let rock = stage.actors[ADA].first("rock");
                    stage.deal(ADA, |it| it.destroy(rock)).unwrap();
                }
            }
        }
        let taker = if taker == Key::of("aunt") { stage.actors[ADA].only("aunt") } else { stall };
        stage.deal(ADA, |it| it.complete_quest(taker, template, None)).unwrap();
    }
    counts.remove(&(1, 0));
    assert!(counts.len() > 1 && counts.iter().all(|&(count, gold)| gold == 5 * u64::from(count)));
    stage.audit();
}

#[test]
fn what_is_accepted_is_what_was_offered_and_abandoning_or_a_crash_changes_nothing() {
    let world = BOARD.replace("count = [1, 3]", "count = [1, 10000]");
    let (mut stage, stall) = town(&world);
    stage.deal(BO, |it| it.talk(stall)).unwrap();
    let offers = stage.actors[BO].session.latest::<Conversation>().unwrap().quests;
    let offered = offers.iter().find(|it| it.quest == Key::of("bounty")).unwrap().gold;
    assert_eq!(offers.iter().count(), 5);
    for _ in 0..2 {
        let stall = stage.actors[BO].only("stall");
        stage.deal(BO, |it| it.accept_quest(stall, "bounty")).unwrap();
        stage.crash_town(&world, 1);
        assert_eq!(stage.actors[BO].session.quests().next().unwrap().gold, offered);
        stage.deal(BO, |it| it.abandon_quest("bounty")).unwrap();
    }
}
