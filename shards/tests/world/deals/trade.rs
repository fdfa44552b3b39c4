//! Trades between two players on two shards.

use throng_client::deal::{Area, Trade, TradePhase};
use throng_client::{Gift, Refusal};

use super::town::{ADA, BO, CY, town};
use crate::stage::Stage;

impl Stage {
    pub fn open_trade(&mut self) {
        let [ada, bo] = [ADA, BO].map(|actor| self.actors[actor].id());
        self.deal(ADA, |it| it.propose_trade(bo)).unwrap();
        self.deal(BO, |it| it.propose_trade(ada)).unwrap();
    }

    pub fn trade(&self, actor: usize) -> Trade<'_> {
        self.actors[actor].session.latest().unwrap()
    }

    pub fn confirm(&mut self, actor: usize) -> Result<(), Refusal> {
        let (partner, revision) = (self.actors[ADA + BO - actor].id(), self.trade(actor).revision);
        self.deal(actor, |it| it.confirm_trade(partner, revision))
    }
}

#[test]
fn both_must_confirm_the_final_offer_and_any_change_clears_both() {
    let (mut stage, _) = town("");
    let (ore, ada) = (stage.grant(ADA, "ore", 7), stage.actors[ADA].id());
    stage.open_trade();
    assert_eq!(stage.deal(CY, |it| it.propose_trade(ada)), Err(Refusal::TRADING_ALREADY));
    stage.deal(ADA, |it| it.offer_trade(5, &[ore])).unwrap();
    stage.deal(BO, |it| it.offer_trade(60, &[])).unwrap();
    stage.confirm(ADA).unwrap();
    let seen = stage.trade(BO).revision;
    assert!(stage.trade(BO).other.has_confirmed);

    stage.deal(ADA, |it| it.offer_trade(0, &[ore])).unwrap();
    assert!(!stage.trade(BO).other.has_confirmed);
    assert_eq!(stage.deal(BO, |it| it.confirm_trade(ada, seen)), Err(Refusal::OFFER_CHANGED));
    stage.confirm(BO).unwrap();
    assert_eq!(stage.counts("ore"), [7, 0, 0]);
    stage.audit();
    stage.confirm(ADA).unwrap();
    assert_eq!([ADA, BO].map(|it| stage.trade(it).phase), [TradePhase::DONE; 2]);
    assert_eq!((stage.golds(), stage.counts("ore")), ([160, 40, 100], [0, 7, 0]));
    stage.audit();
}

#[test]
fn only_what_is_held_and_unbound_is_offered_and_it_must_still_be_there_and_fit() {
    let (mut stage, _) = town("");
    let [rock, other] = [(); 2].map(|()| stage.grant(ADA, "rock", 1));
    let [own, ..] = [(); 3].map(|()| stage.grant(BO, "rock", 1));
    let relic = stage.grant(ADA, "relic", 1);
    assert_eq!(stage.deal(ADA, |it| it.offer_trade(1, &[])), Err(Refusal::NOT_TRADING));
    stage.open_trade();
    for (gold, items, refusal) in [
        (101, &[][..], Refusal::NOT_ENOUGH),
        (0, &[own], Refusal::NOT_HELD),
        (0, &[relic], Refusal::BOUND),
        (0, &[rock, rock], Refusal::NOT_IN_BAGS),
    ] {
        assert_eq!(stage.deal(ADA, |it| it.offer_trade(gold, items)), Err(refusal));
    }
    stage.deal(ADA, |it| it.offer_trade(0, &[rock, other])).unwrap();
    assert_eq!(stage.deal(ADA, |it| it.destroy(rock)), Err(Refusal::NOT_IN_BAGS));
    stage.confirm(ADA).unwrap();
    assert_eq!(stage.confirm(BO), Err(Refusal::BAGS_FULL));

    // Full bags can swap.
    stage.deal(ADA, |it| it.offer_trade(100, &[rock])).unwrap();
    stage.deal(BO, |it| it.offer_trade(0, &[own])).unwrap();
    stage.confirm(ADA).unwrap();
    stage.deal(ADA, |it| it.give(&Gift::to("Cy").currency("gold", 1))).unwrap();
    assert_eq!(stage.confirm(BO), Err(Refusal::NOT_ENOUGH));
    stage.grant_gold(ADA, 1);
    stage.confirm(BO).unwrap();
    assert!(stage.actors[ADA].holdings().items.contains_key(&own));
    assert_eq!(stage.golds(), [0, 200, 101]);
    stage.audit();
}

#[test]
fn a_cancel_a_logout_and_a_crash_each_give_the_offer_back() {
    let endings: [fn(&mut Stage); 3] = [
        |stage| stage.deal(BO, |it| it.cancel_trade()).unwrap(),
        |stage| {
            stage.actors[BO].session.close();
            stage.run_ms(1000);
        },
        |stage| _ = stage.crash_town("", 1),
    ];
    for end in endings {
        let (mut stage, _) = town("");
        let rock = stage.grant(ADA, "rock", 1);
        stage.open_trade();
        stage.deal(ADA, |it| it.offer_trade(5, &[rock])).unwrap();
        stage.confirm(ADA).unwrap();
        assert_eq!(stage.actors[ADA].item(rock).place.area, Area::TRADE);
        end(&mut stage);
        assert_eq!(
            (stage.actors[ADA].item(rock).place.area, stage.actors[ADA].gold()),
            (Area::BAGS, 100)
        );
        assert_eq!(stage.deal(ADA, |it| it.cancel_trade()), Err(Refusal::NOT_TRADING));
        stage.audit();
    }
}
