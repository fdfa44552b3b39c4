//! The auction house.

use throng_client::deal::{AuctionListed, AuctionPage, Lot, Rarity, SearchAuctions};
use throng_client::{Key, Refusal};

use super::town::{ADA, BO, CY, town};
use crate::stage::Stage;

impl Stage {
    /// Ada lists it for a day.
    pub fn list(
        &mut self,
        lot: impl Into<Lot>,
        opening: u64,
        buyout: Option<u64>,
    ) -> Result<u64, Refusal> {
        let stall = self.actors[ADA].only("stall");
        self.deal(ADA, |it| it.list_auction(stall, lot, opening, buyout, 24))?;
        Ok(self.actors[ADA].session.latest::<AuctionListed>().unwrap().auction)
    }

    /// The template and the least bid of each listing on all pages.
    fn search(&mut self, search: SearchAuctions<'_>) -> Vec<(Key, u64)> {
        let (stall, mut found, mut after) = (self.actors[BO].only("stall"), Vec::new(), Vec::new());
        loop {
            let mut search = search;
            search.after = &after;
            self.deal(BO, |it| it.search_auctions(stall, search)).unwrap();
            let AuctionPage { listings, next, .. } = self.actors[BO].session.latest().unwrap();
            assert!(listings.iter().count() <= 20);
            found.extend(listings.iter().map(|it| (it.template, it.least_bid)));
            after = next.into();
            if after.is_empty() {
                return found;
            }
        }
    }
}

#[test]
fn bids_rise_by_five_percent_and_an_auction_that_ended_in_an_outage_settles_once() {
    let (mut stage, stall) = town("");
    let [rock, unsold] = [(); 2].map(|()| stage.grant(ADA, "rock", 1));
    let auction = stage.list(rock, 60, None).unwrap();
    stage.list(unsold, 2000, None).unwrap();
    for (actor, amount, outcome) in [
        (ADA, 60, Err(Refusal::OWN_AUCTION)),
        (BO, 59, Err(Refusal::BID_TOO_LOW)),
        (BO, 60, Ok(())),
        (CY, 62, Err(Refusal::BID_TOO_LOW)),
        (CY, 101, Err(Refusal::NOT_ENOUGH)),
        (CY, 63, Ok(())),
        (CY, 100, Ok(())),
    ] {
        assert_eq!(stage.deal(actor, |it| it.bid(stall, auction, amount)), outcome, "{amount}");
    }
    assert_eq!(stage.deal(BO, |it| it.buy_out(stall, auction)), Err(Refusal::NO_BUYOUT));
    assert_eq!((stage.golds(), stage.gold_of("escrow:auctions")), ([70, 40, 0], 100));
    stage.audit();

    stage.crash_town("", 23 * 3600);
    assert!(stage.mail(ADA).0.is_empty());
    for _ in 0..2 {
        stage.crash_town("", 3600);
        let mail = [ADA, BO, CY].map(|actor| stage.mail(actor).1.join(", "));
        assert_eq!(
            mail,
            ["auction_sold 95 0, auction_expired 0 1", "auction_outbid 60 0", "auction_won 0 1"]
        );
    }
    [ADA, BO, CY].into_iter().for_each(|actor| stage.take_all_mail(actor));
    assert_eq!((stage.golds(), stage.counts("rock")), ([165, 100, 0], [1, 0, 1]));
    assert_eq!(stage.gold_of("sink:auction_fees"), 35);
    stage.audit();
}

#[test]
fn of_two_buyouts_at_once_one_wins_and_a_cancel_refunds_the_bid() {
    let (mut stage, stall) = town("");
    let ore = stage.grant(ADA, "ore", 10);
    assert_eq!(stage.list(ore, 0, None), Err(Refusal::BAD_PRICE));
    assert_eq!(stage.list(ore, 9, Some(8)), Err(Refusal::BAD_PRICE));
    for (hours, outcome) in [(25, Err(Refusal::BAD_DURATION)), (48, Ok(())), (168, Ok(()))] {
        assert_eq!(
            stage.deal(ADA, |it| it.list_auction(stall, Lot::new(ore, 1), 1, None, hours)),
            outcome
        );
    }
    let [sold, cancelled] =
        [3, 5].map(|count| stage.list(Lot::new(ore, count), 20, Some(40)).unwrap());
    let requests =
        [BO, CY].map(|actor| (actor, stage.actors[actor].session.buy_out(stall, sold).unwrap()));
    stage.run_ms(300);
    let refusals =
        requests.map(|(actor, request)| stage.actors[actor].outcome(request).unwrap().err());
    assert!(refusals.contains(&None) && refusals.contains(&Some(Refusal::NO_SUCH_AUCTION)));

    stage.deal(BO, |it| it.bid(stall, cancelled, 20)).unwrap();
    assert_eq!(
        stage.deal(BO, |it| it.cancel_auction(stall, cancelled)),
        Err(Refusal::NO_SUCH_AUCTION)
    );
    stage.deal(ADA, |it| it.cancel_auction(stall, cancelled)).unwrap();
    [ADA, BO, CY].into_iter().for_each(|actor| stage.take_all_mail(actor));
    let ([ada, bo, cy], ores) = (stage.golds(), stage.counts("ore"));
    assert_eq!((ada, bo + cy, ores[ADA], ores[BO] + ores[CY]), (100 - 40 + 38 - 1, 160, 5, 3));
    stage.audit();
}

#[test]
fn a_search_pages_through_what_it_means_cheapest_first() {
    let wares = (0..70)
        .map(|it| format!("items.ware_{it} = {{ name = 'Ware', tier = {}, stack = 9 }}\n", it % 2));
    let (mut stage, _) = town(&(String::from_iter(wares) + "economy.least_listing_fee = 0"));
    let mut listed = Vec::new();
    for (number, id) in
        ["ore", "ware_0", "ware_1", "ware_2", "ware_3", "ore"].into_iter().enumerate()
    {
        let stack = stage.grant(ADA, id, 8);
        for price in (0..8).map(|it| 1 + (it * 6 + number as u64) * 11 % 48) {
            stage.list(Lot::new(stack, 1), price, None).unwrap();
            listed.push((id, price));
        }
    }
    listed.sort_by_key(|&(_, price)| price);
    let mut assert_finds = |change: fn(&mut SearchAuctions<'_>), is_meant: fn(&str) -> bool| {
        let mut search = SearchAuctions::default();
        change(&mut search);
        let meant =
            listed.iter().filter(|it| is_meant(it.0)).map(|&(id, price)| (Key::of(id), price));
        assert_eq!(stage.search(search), Vec::from_iter(meant));
    };
    assert_finds(|_| {}, |_| true);
    assert_finds(|it| it.text = "IRON", |id| id == "ore");
    assert_finds(|it| it.text = "war", |id| id != "ore");
    assert_finds(|it| it.text = "%", |_| false);
    assert_finds(|it| it.category = "metal", |id| id == "ore");
    assert_finds(|it| it.levels = Some([1, 10]), |id| !id.ends_with(['1', '3']));
    assert_finds(|it| it.rarity = Some(Rarity::COMMON), |_| true);
    assert_finds(|it| it.rarity = Some(Rarity::RARE), |_| false);
}
