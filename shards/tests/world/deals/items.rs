//! Stacks, bags, the bank, binding and consumables.

use throng_client::deal::{Area, Lot, Place, Shift};
use throng_client::{Gift, Refusal};
use throng_realm::store::TABLES;

use crate::stage::Stage;

const WORLD: &str = r#"
belongings = { bag_cells = 3, bank_cells = 2 }
slots.pack = {}
stats.health = { base = 1000 }
classes.tramp = { kit = [{ item = "ore", count = 15 }] }
spells.mend = { aim = "caster", affects = "friends", effects = [{ type = "heal", amount = 100 }] }
creatures.banker = { wanders = false, services = ["bank"] }
creatures.idler = { wanders = false }
spawns.banker = { map = "field", creature = "banker", at = [129, 32] }
spawns.idler = { map = "field", creature = "idler", at = [127, 33] }

[items]
ore = { stack = 20 }
rock = {}
relic = { binds = "pickup" }
sack = { slots = ["pack"], cells = 2 }
potion = { stack = 5, spell = "mend", cooldown_s = 30 }
elixir = { spell = "mend", tier = 1 }
"#;

const HERE: [f32; 2] = [126.5, 32.5];

fn alone() -> (Stage, usize, u64) {
    let mut stage = Stage::playing(WORLD);
    let ada = stage.enter("Ada", HERE);
    let ore = stage.actors[ada].first("ore");
    (stage, ada, ore)
}

#[test]
fn stacks_split_and_merge_up_to_their_size_and_outlast_a_crash() {
    let (mut stage, ada, ore) = alone();
    assert_eq!(stage.deal(ada, |it| it.split(ore, 16)), Err(Refusal::BAD_COUNT));
    assert_eq!(stage.deal(ada, |it| it.split(ore, 15)), Err(Refusal::NOTHING_MOVES));
    stage.deal(ada, |it| it.split(ore, 4)).unwrap();
    let more = stage.grant(ada, "ore", 18);
    assert_eq!(stage.actors[ada].stacks("ore"), [11, 4, 18]);
    assert_eq!(stage.deal(ada, |it| it.split(ore, 1)), Err(Refusal::BAGS_FULL));

    stage.deal(ada, |it| it.shift(more, 0)).unwrap();
    assert_eq!(stage.actors[ada].stacks("ore"), [20, 4, 9]);
    stage.deal(ada, |it| it.shift(more, 1)).unwrap();
    stage.deal(ada, |it| it.destroy(Lot::new(ore, 2))).unwrap();
    stage.crash(WORLD, 1);
    let ada = stage.enter("Ada", HERE);
    assert_eq!(stage.actors[ada].stacks("ore"), [18, 13]);
    stage.audit();

    stage.skip(91 * 86_400);
    assert_eq!(throng_realm::ledger::Audit::of(&stage.back.store).journalled, 0);
    stage.audit();
}

#[test]
fn items_change_places_and_only_into_cells_that_exist() {
    let (mut stage, ada, ore) = alone();
    let rock = stage.grant(ada, "rock", 1);
    stage.deal(ada, |it| it.shift(rock, 2)).unwrap();
    stage.deal(ada, |it| it.shift(rock, 0)).unwrap();
    assert_eq!([rock, ore].map(|id| stage.actors[ada].item(id).place.slot), [0, 2]);
    assert_eq!(stage.deal(ada, |it| it.shift(rock, 3)), Err(Refusal::BAD_SLOT));
    assert_eq!(stage.deal(ada, |it| it.shift(Lot::new(ore, 1), 0)), Err(Refusal::BAD_SLOT));
    for area in [Area::WORN, Area::TRADE, Area(9)] {
        let shift = Shift::new(rock.into(), area, Some(0));
        assert_eq!(stage.deal(ada, |it| it.request(None, &shift)), Err(Refusal::BAD_SLOT));
    }
}

#[test]
fn a_gift_joins_stacks_and_is_refused_whole_if_it_does_not_fit() {
    let (mut stage, ada, ore) = alone();
    let bo = stage.enter("Bo", [140.0, 32.0]);
    let [rock, _, _] = [ada, bo, bo].map(|actor| stage.grant(actor, "rock", 1));
    let gift = Gift::to("Bo").currency("gold", 5).item(ore);
    assert_eq!(stage.deal(ada, |it| it.give(&gift)), Err(Refusal::BAGS_FULL));
    assert_eq!(
        [ada, bo].map(|it| (stage.actors[it].gold(), stage.actors[it].stacks("ore"))),
        [(100, vec![15]), (100, vec![15])]
    );
    assert_eq!(stage.deal(bo, |it| it.destroy(rock)), Err(Refusal::NOT_HELD));

    let own = stage.actors[bo].first("rock");
    stage.deal(bo, |it| it.destroy(own)).unwrap();
    assert!(stage.deal(ada, |it| it.give(&gift.clone().item(ore))).is_err());
    stage.deal(ada, |it| it.give(&gift)).unwrap();
    assert_eq!([ada, bo].map(|it| stage.actors[it].holdings().count("ore")), [0, 30]);
    assert!(stage.actors[bo].stacks("ore").contains(&20));
    stage.audit();
}

#[test]
fn an_item_that_binds_on_pickup_stays_with_whoever_gets_it() {
    let (mut stage, ada, _) = alone();
    let bo = stage.enter("Bo", HERE);
    let relic = stage.grant(ada, "relic", 1);
    assert!(stage.actors[ada].item(relic).quality.is_bound);
    for gift in [Gift::to("Bo"), Gift::to_own_account()] {
        assert_eq!(stage.deal(ada, |it| it.give(&gift.item(relic))), Err(Refusal::BOUND));
    }
    assert_eq!(stage.actors[bo].holdings().count("relic"), 0);
}

#[test]
fn a_bag_adds_cells_and_cannot_be_taken_off_while_they_are_needed() {
    let (mut stage, ada, ore) = alone();
    let sack = stage.grant(ada, "sack", 1);
    stage.deal(ada, |it| it.equip(sack)).unwrap();
    let splits = [(); 5].map(|()| stage.deal(ada, |it| it.split(ore, 1)));
    assert_eq!(splits, [Ok(()), Ok(()), Ok(()), Ok(()), Err(Refusal::BAGS_FULL)]);
    for _ in 0..3 {
        assert_eq!(stage.deal(ada, |it| it.unequip(sack)), Err(Refusal::BAGS_FULL));
        let last = stage.actors[ada].holdings().stacks("ore").last().unwrap().0;
        stage.deal(ada, |it| it.shift(last, 0)).unwrap();
    }
    stage.deal(ada, |it| it.unequip(sack)).unwrap();
}

#[test]
fn the_bank_opens_only_at_a_banker_who_is_near_also_across_a_border() {
    let (mut stage, ada, ore) = alone();
    let far = stage.enter("Bo", [110.0, 32.0]);
    let [banker, idler] = ["banker", "idler"].map(|it| stage.actors[ada].only(it));
    let own = stage.actors[far].first("ore");
    assert_eq!(stage.deal(far, |it| it.deposit(banker, own, None)), Err(Refusal::OUT_OF_RANGE));
    assert_eq!(stage.deal(ada, |it| it.deposit(idler, ore, None)), Err(Refusal::NO_TARGET));

    stage.deal(ada, |it| it.deposit(banker, Lot::new(ore, 5), None)).unwrap();
    stage.deal(ada, |it| it.deposit(banker, ore, None)).unwrap();
    let banked = stage.actors[ada].first("ore");
    assert_eq!(stage.actors[ada].stacks("ore"), [15]);
    assert_eq!(stage.actors[ada].item(banked).place, Place::new(Area::BANK, 0));
    assert_eq!(stage.deal(ada, |it| it.shift(banked, 0)), Err(Refusal::NO_TARGET));
    assert_eq!(stage.deal(ada, |it| it.destroy(banked)), Err(Refusal::NOT_IN_BAGS));

    let rocks = [(); 2].map(|()| stage.grant(ada, "rock", 1));
    let deposits = rocks.map(|rock| stage.deal(ada, |it| it.deposit(banker, rock, None)));
    assert_eq!(deposits, [Ok(()), Err(Refusal::BANK_FULL)]);
    stage.deal(ada, |it| it.withdraw(banker, banked, Some(2))).unwrap();
    assert_eq!(stage.actors[ada].item(banked).place, Place::new(Area::BAGS, 2));
    stage.audit();
}

#[test]
fn a_consumable_works_after_its_commit_and_has_a_cooldown_and_a_level() {
    let (mut stage, ada, ore) = alone();
    let [potion, elixir] =
        [("potion", 3), ("elixir", 1)].map(|(it, count)| stage.grant(ada, it, count));
    stage.set_vitals(stage.actors[ada].id(), [10, 0, 0]);
    assert_eq!(stage.deal(ada, |it| it.consume(ore)), Err(Refusal::NOT_CONSUMABLE));
    assert_eq!(stage.deal(ada, |it| it.consume(elixir)), Err(Refusal::LEVEL_TOO_LOW));

    stage.back.stalled = true;
    stage.actors[ada].session.consume(potion).unwrap();
    stage.run_ms(500);
    assert_eq!(stage.actors[ada].vitals().health, 10);
    stage.back.stalled = false;
    assert_eq!(stage.deal(ada, |it| it.consume(potion)), Err(Refusal::TOO_SOON));
    assert_eq!(
        (stage.actors[ada].vitals().health, stage.actors[ada].stacks("potion")),
        (110, vec![2])
    );
    stage.skip(30);
    stage.deal(ada, |it| it.consume(potion)).unwrap();
    assert_eq!(stage.actors[ada].vitals().health, 210);
    stage.set_vitals(stage.actors[ada].id(), [0; 3]);
    assert_eq!(stage.deal(ada, |it| it.consume(potion)), Err(Refusal::DEAD));
}

#[test]
fn what_a_transaction_has_bought_has_its_effect_once_whenever_the_server_crashes() {
    for delay_ms in [0, 1000, 2000, 3000, 4000, 6000] {
        let (mut stage, ada, _) = alone();
        let potion = stage.grant(ada, "potion", 1);
        stage.set_vitals(stage.actors[ada].id(), [10, 0, 0]);
        stage.run_ms(5500);
        stage.deal(ada, |it| it.consume(potion)).unwrap();
        stage.run_ms(delay_ms);
        for _ in 0..2 {
            stage.crash(WORLD, 1);
            let ada = stage.enter("Ada", HERE);
            assert_eq!(stage.actors[ada].vitals().health, 110, "{delay_ms}");
        }
        let again = stage.enter("Ada", HERE);
        stage.run_ms(5500);
        assert_eq!(stage.actors[again].vitals().health, 110);
        let grants = TABLES.iter().find(|table| table.name == "grants").unwrap();
        assert_eq!(stage.back.store.rows(grants).count(), 0);
    }
}
