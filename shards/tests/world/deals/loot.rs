//! Corpses, chests, and how parties share them.

use throng_client::deal::{Find, Interest, Loot, LootMode, RollBegun, RollEnded};
use throng_client::{EntityId, Refusal};

use super::town::{ADA, BO, CY, town};
use crate::stage::Stage;

const HUNT: &str = r#"
slots.hand = {}
looting = { rarities = { rare = 1 }, roll_s = 30 }
items.sword.slots = ["hand"]
loot.hare = { gold = [11, 11], rows = [{ item = "ore", count = [4, 4] }, { item = "sword" }] }
creatures.hare = { wanders = false, corpse_s = 3, loot = "hare" }
spawns.hare = { map = "field", creature = "hare", at = [128, 33], respawn_s = 0 }
"#;

const CHEST: &str = r#"
loot.chest = { gold = [1, 1000000], rows = [{ item = "ore", count = [1, 10] }, { item = "rock" }] }
objects.chest = { type = "chest", range_m = 5, reset_s = 60, loot = "chest", experience = 7 }
spawns.chest = { map = "field", object = "chest", at = [128, 33] }
"#;

fn shown(stage: &Stage, actor: usize) -> (u64, Vec<Find>) {
    let Loot { gold, finds, .. } = stage.actors[actor].session.latest().unwrap();
    (gold, finds.iter().collect())
}

fn party(mode: LootMode) -> Stage {
    let (mut stage, _) = town(HUNT);
    stage.form_party(&[BO, CY]);
    stage.deal(ADA, |it| it.set_loot_mode(mode)).unwrap();
    stage
}

fn open(stage: &mut Stage, actor: usize) -> EntityId {
    let chest = stage.actors[actor].only("chest");
    stage.actors[actor].session.use_object(chest).unwrap();
    stage.run_ms(500);
    assert_eq!(stage.actors[actor].take_denials(), []);
    chest
}

#[test]
fn a_corpse_is_for_whoever_wounded_it_first_and_yields_once() {
    let (mut stage, _) = town(HUNT);
    stage.cast_at(BO, "shot", stage.actors[BO].only("hare"));
    let corpse = stage.slay(ADA, "hare");
    assert_eq!(stage.deal(ADA, |it| it.take_loot(corpse)), Err(Refusal::NOT_YOUR_LOOT));
    assert_eq!((shown(&stage, BO).0, shown(&stage, BO).1.len()), (11, 2));
    stage.deal(BO, |it| it.take_find(corpse, 2)).unwrap();
    assert_eq!(stage.deal(BO, |it| it.take_find(corpse, 2)), Err(Refusal::NO_LOOT));
    assert_eq!((stage.counts("sword"), stage.counts("ore")), ([0, 1, 0], [0; 3]));
    stage.deal(BO, |it| it.take_loot(corpse)).unwrap();
    assert_eq!(stage.deal(BO, |it| it.take_loot(corpse)), Err(Refusal::NO_LOOT));
    assert_eq!((stage.golds(), stage.counts("ore")), ([100, 111, 100], [0, 4, 0]));
    stage.audit();
}

#[test]
fn what_does_not_fit_in_the_bags_or_under_the_cap_comes_by_mail() {
    let (mut stage, _) = town(HUNT);
    let [rock, _] = [(); 2].map(|()| stage.grant(ADA, "rock", 1));
    stage.grant(ADA, "ore", 9);
    stage.grant_gold(ADA, (1 << 53) - 1 - 105);
    let corpse = stage.slay(ADA, "hare");
    stage.deal(ADA, |it| it.take_loot(corpse)).unwrap();
    let stall = stage.crash_town(HUNT, 1);
    let (ids, mail) = stage.mail(ADA);
    assert_eq!(mail, ["overflow 6 0", "overflow 0 1", "overflow 0 1"]);
    stage.deal(ADA, |it| it.destroy(rock)).unwrap();
    stage.deal(ADA, |it| it.take_mail(stall, ids[1])).unwrap();
    assert_eq!(stage.actors[ADA].stacks("ore"), [10, 3]);
    stage.audit();
}

#[test]
fn free_for_all_the_quickest_gets_the_items_and_all_share_the_gold() {
    let mut stage = party(LootMode::FREE_FOR_ALL);
    let corpse = stage.slay(ADA, "hare");
    let requests =
        [ADA, BO, CY].map(|actor| (actor, stage.actors[actor].session.take_loot(corpse).unwrap()));
    stage.run_ms(300);
    let won = requests
        .map(|(actor, request)| u64::from(stage.actors[actor].outcome(request).unwrap().is_ok()));
    assert_eq!(won.iter().sum::<u64>(), 1);
    assert_eq!((stage.counts("sword"), stage.golds()), (won, won.map(|won| 103 + 2 * won)));
}

#[test]
fn by_turns_each_member_in_range_gets_a_corpse_and_can_leave_it_to_the_others() {
    let mut stage = party(LootMode::BY_TURNS);
    let turn = |stage: &mut Stage, owner| {
        let corpse = stage.slay(ADA, "hare");
        let other = if owner == ADA { BO } else { ADA };
        assert_eq!([owner, other].map(|actor| shown(stage, actor).1.len()), [2, 0]);
        assert_eq!(stage.deal(other, |it| it.take_find(corpse, 1)), Err(Refusal::NOT_YOUR_LOOT));
        stage.deal(owner, |it| it.take_find(corpse, 1)).unwrap();
        corpse
    };
    [ADA, BO, CY, ADA, BO].into_iter().for_each(|owner| _ = turn(&mut stage, owner));
    stage.teleport(CY, 0, 0, [250.0, 32.0]);
    let corpse = turn(&mut stage, ADA);
    stage.deal(ADA, |it| it.leave_loot(corpse)).unwrap();
    stage.deal(BO, |it| it.take_loot(corpse)).unwrap();
    assert_eq!((stage.counts("ore"), stage.counts("sword")), ([12, 8, 4], [0, 1, 0]));
}

#[test]
fn by_roll_need_beats_greed_and_a_roll_outlasts_a_crash() {
    let mut stage = party(LootMode::BY_ROLL);
    let begin = |stage: &mut Stage, interests: &[Interest]| {
        stage.slay(ADA, "hare");
        let RollBegun { roll, .. } = stage.actors[CY].session.latest().unwrap();
        for (actor, &interest) in interests.iter().enumerate() {
            stage.deal(actor, |it| it.answer_roll(roll, interest)).unwrap();
        }
        assert_eq!(
            stage.deal(ADA, |it| it.answer_roll(roll, Interest::NEED)),
            Err(Refusal::NO_SUCH_ROLL)
        );
        roll
    };
    begin(&mut stage, &[Interest::GREED, Interest::NEED, Interest::PASS]);
    assert_eq!((stage.counts("sword"), shown(&stage, ADA).1.len()), ([0, 1, 0], 1));
    begin(&mut stage, &[Interest::PASS; 3]);
    assert_eq!(stage.actors[BO].session.latest::<RollEnded>().unwrap().find.owner, 0);

    let roll = begin(&mut stage, &[Interest::GREED, Interest::PASS]);
    stage.crash_town(HUNT, 1);
    assert_eq!(stage.actors[CY].session.latest::<RollBegun>().unwrap().roll, roll);
    stage.skip(30);
    assert_eq!(stage.counts("sword"), [1, 1, 0]);
    stage.audit();
}

#[test]
fn a_container_holds_the_same_after_a_relog_and_a_crash_until_it_resets() {
    let (mut stage, _) = town(CHEST);
    let chest = open(&mut stage, ADA);
    let first = shown(&stage, ADA);
    open(&mut stage, BO);
    assert_eq!((shown(&stage, BO), stage.experience()), ((0, vec![]), [7, 0, 0]));
    assert_eq!(stage.deal(BO, |it| it.take_loot(chest)), Err(Refusal::NOT_YOUR_LOOT));

    stage.actors[ADA].session.close();
    stage.run_ms(500);
    let again = stage.enter("Ada", [126.0, 32.5]);
    stage.deal(again, |it| it.open_loot(chest)).unwrap();
    assert_eq!(shown(&stage, again), first);
    stage.crash_town(CHEST, 0);
    let chest = open(&mut stage, ADA);
    assert_eq!(shown(&stage, ADA), first);
    stage.deal(ADA, |it| it.take_loot(chest)).unwrap();
    assert_eq!(stage.golds()[ADA], 100 + first.0);

    stage.crash_town(CHEST, 0);
    open(&mut stage, ADA);
    assert_eq!(shown(&stage, ADA), (0, vec![]));
    stage.run_ms(60_000);
    open(&mut stage, BO);
    assert!(![0, first.0].contains(&shown(&stage, BO).0));
    stage.audit();
}

#[test]
fn a_chest_that_is_used_in_every_tick_is_filled_once_for_each_reset() {
    let (mut stage, _) = town(&CHEST.replace("reset_s = 60", "reset_s = 1"));
    let chest = stage.actors[ADA].only("chest");
    for _ in 0..300 {
        stage.actors[ADA].session.use_object(chest).unwrap();
        stage.run_ms(12);
    }
    stage.run_ms(300);
    let letters = stage.actors[ADA].take_letters();
    let mut golds = Vec::from_iter(letters.iter().filter_map(|it| Some(it.get::<Loot>()?.gold)));
    golds.dedup();
    assert_eq!((golds.len(), stage.experience()[ADA]), (4, 4 * 7));
}
