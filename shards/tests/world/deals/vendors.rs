//! Vendors, buy-back and trainers.

use throng_client::deal::{BuyBacks, Lot, Wares};
use throng_client::game::Denial;
use throng_client::{Key, Refusal};

use super::town::{ADA, BO, rules, town};
use crate::stage::Stage;

const SHOP: &str = r#"
stats.discount.base = 0.2
economy = { buy_backs = 2, buy_back_s = 100 }
vendors.shop = { stock = [{ item = "ore" }, { item = "rock", price = 1 }], buys_at = 0.5 }
creatures.grocer = { wanders = false, vendor = "shop" }
spawns.grocer = { map = "field", creature = "grocer", at = [129, 32] }
"#;

fn sold(stage: &Stage) -> Vec<u64> {
    stage.actors[ADA]
        .session
        .latest::<BuyBacks>()
        .unwrap()
        .sold
        .iter()
        .map(|it| it.item.id)
        .collect()
}

#[test]
fn prices_follow_the_discount_but_never_fall_below_what_a_vendor_pays() {
    let (mut stage, stall) = town(SHOP);
    let grocer = stage.actors[ADA].only("grocer");
    stage.deal(ADA, |it| it.browse(grocer)).unwrap();
    let wares = stage.actors[ADA].session.latest::<Wares>().unwrap().wares;
    assert_eq!(Vec::from_iter(wares.iter().map(|it| it.price)), [8, 20]);

    stage.deal(ADA, |it| it.buy(grocer, "ore", 12)).unwrap();
    for (with, ware, count, refusal) in [
        (grocer, "ore", 1, Refusal::NOT_ENOUGH),
        (grocer, "ore", 0, Refusal::BAD_COUNT),
        (grocer, "relic", 1, Refusal::NOT_STOCKED),
        (stall, "ore", 1, Refusal::NO_TARGET),
    ] {
        assert_eq!(stage.deal(ADA, |it| it.buy(with, ware, count)), Err(refusal));
    }
    assert_eq!(stage.deal(BO, |it| it.buy(grocer, "rock", 4)), Err(Refusal::BAGS_FULL));
    assert_eq!((stage.golds(), stage.actors[ADA].stacks("ore")), ([4, 100, 100], vec![10, 2]));

    stage.teleport(BO, 0, 0, [136.0, 32.0]);
    stage.run_ms(500);
    assert_eq!(stage.deal(BO, |it| it.buy(grocer, "ore", 1)), Err(Refusal::OUT_OF_RANGE));
    stage.set_vitals(stage.actors[ADA].id(), [0; 3]);
    assert_eq!(stage.deal(ADA, |it| it.browse(grocer)), Err(Refusal::DEAD));
    stage.audit();
}

#[test]
fn the_last_sales_can_be_undone_by_their_seller_for_a_while_also_after_a_crash() {
    let (mut stage, _) = town(SHOP);
    let (grocer, ore) = (stage.actors[ADA].only("grocer"), stage.grant(ADA, "ore", 10));
    for count in [1, 2, 3] {
        stage.deal(ADA, |it| it.sell(grocer, Lot::new(ore, count))).unwrap();
    }
    let [two, three] = sold(&stage)[..] else { panic!("the oldest has made room") };
    assert_eq!(stage.golds()[ADA], 130);

    stage.crash_town(SHOP, 10);
    let grocer = stage.actors[ADA].only("grocer");
    assert_eq!(stage.deal(BO, |it| it.buy_back(grocer, two)), Err(Refusal::NOT_STOCKED));
    stage.deal(ADA, |it| it.buy_back(grocer, two)).unwrap();
    assert_eq!(stage.deal(ADA, |it| it.buy_back(grocer, two)), Err(Refusal::NOT_STOCKED));
    assert_eq!((stage.golds()[ADA], stage.counts("ore")[ADA], sold(&stage)), (120, 6, vec![three]));
    stage.audit();
    stage.skip(100);
    assert_eq!(stage.deal(ADA, |it| it.buy_back(grocer, three)), Err(Refusal::NOT_STOCKED));
    stage.audit();
}

#[test]
fn a_lesson_is_paid_for_once_and_learnt_although_the_server_dies_before_a_save() {
    let world = rules(
        r#"spells.jab = { price = 30 }
        creatures.master = { wanders = false, teaches = ["jab"] }
        spawns.master = { map = "field", creature = "master", at = [129, 32] }"#,
    );
    let world = world.replace("attack = \"swing\", spells", "trained_spells = [\"jab\"], spells");
    let mut stage = Stage::playing(&world);
    stage.gather();
    let master = stage.actors[ADA].only("master");
    stage.actors[ADA].session.learn(master, "jab").unwrap();
    stage.deal(ADA, |it| it.train(master, "jab")).unwrap();
    assert_eq!(stage.actors[ADA].take_denials(), [Denial::PRICED]);
    assert_eq!(stage.deal(ADA, |it| it.train(master, "jab")), Err(Refusal::ALREADY_LEARNT));
    assert_eq!(stage.deal(ADA, |it| it.train(master, "slay")), Err(Refusal::NOT_TAUGHT));
    stage.crash(&world, 1);
    stage.gather();
    assert!(stage.actors[ADA].session.hero().spells().contains(&Key::of("jab")));
    assert_eq!(stage.golds()[ADA], 70);
}
