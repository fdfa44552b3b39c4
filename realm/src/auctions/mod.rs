//! The auction house: listing, bidding and cancelling. An auction outlasts the erasure of its seller
//! and of its bidder, so that the other gets what is due.

mod search;
mod settling;

use throng_codec::deal::{AuctionListed, BuyOut, CancelAuction, ListAuction, PlaceBid};
use throng_codec::{Key, Refusal};
use throng_content::schema::{Economy, Service};

pub(crate) use self::search::{review, search};
pub(crate) use self::settling::settle_due;
use self::settling::{count, refund, sale_fee, sell, stake, withdraw};
use crate::deal::Deal;
use crate::desk::{Decided, require};
use crate::ledger::Holder;
use crate::player::{Player, times};
use crate::rows::Auction;

/// It holds the lots and the highest bids.
fn escrow() -> Holder {
    Holder::Escrow("auctions".into())
}

fn fees() -> Holder {
    Holder::sink("auction_fees")
}

pub(crate) fn list(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    ListAuction { lot, opening, buyout, hours, .. }: ListAuction,
) -> Decided<()> {
    let (economy, price) = (&deal.content.economy, buyout.unwrap_or(opening));
    player.check_service(deal.content, Service::Auctions)?;
    require(economy.auction_hours.contains(&hours), Refusal::BAD_DURATION)?;
    require((1..=price).contains(&opening), Refusal::BAD_PRICE)?;
    require(price <= deal.rules.max_balance, Refusal::OVER_CAP)?;
    let (lot, stake) = (deal.unbound_lot(&player.holder, lot), stake(deal, player.id));
    deal.prepare(&[&escrow(), &fees()])?;
    let lot = lot?;
    require(stake?.listings < economy.listings.into(), Refusal::TOO_MANY_AUCTIONS)?;

    let fee = player.discounted(times(price, economy.listing_fee)?);
    let fee = fee.max(economy.least_listing_fee.into());
    deal.pay(&player.holder, &fees(), fee)?;
    count(deal, player.id, 1, 0)?;
    let auction = Auction {
        id: deal.next_id(),
        seller: player.id,
        seller_name: player.name.clone(),
        discount: player.situation.discount,
        item: deal.set_aside(&player.holder, &escrow(), &lot)?,
        template: Key::of(&lot.template),
        count: lot.count,
        quality: lot.quality,
        currency: deal.content.belongings.currency.clone(),
        opening,
        buyout,
        ends_at: deal.now_s + 3600 * u64::from(hours),
        ..Default::default()
    };
    deal.tell(player.id, &AuctionListed::new(auction.id, fee));
    deal.put(search::ranked(auction));
    Ok(())
}

pub(crate) fn bid(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    PlaceBid { auction, amount, .. }: PlaceBid,
) -> Decided<()> {
    let auction = running(deal, player, auction)?;
    outbid(deal, player, auction, amount)
}

pub(crate) fn buy_out(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    BuyOut { auction, .. }: BuyOut,
) -> Decided<()> {
    let auction = running(deal, player, auction)?;
    let amount = auction.buyout.ok_or(Refusal::NO_BUYOUT)?;
    outbid(deal, player, auction, amount)
}

pub(crate) fn cancel(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    CancelAuction { auction, .. }: CancelAuction,
) -> Decided<()> {
    let auction = running(deal, player, auction)?;
    require(auction.seller == player.id, Refusal::NO_SUCH_AUCTION)?;
    settling::prepare(deal, &auction)?;
    let fee = sale_fee(&deal.content.economy, &auction)?;
    deal.pay_in(&player.holder, &fees(), &auction.currency, fee)?;
    refund(deal, &auction, "auction_cancelled")?;
    withdraw(deal, auction, "auction_cancelled")
}

fn outbid(deal: &mut Deal<'_>, player: &Player<'_>, auction: Auction, amount: u64) -> Decided<()> {
    let (economy, amount) = (&deal.content.economy, amount.min(auction.buyout.unwrap_or(amount)));
    require(auction.seller != player.id, Refusal::OWN_AUCTION)?;
    require(amount >= least_bid(economy, &auction), Refusal::BID_TOO_LOW)?;
    let is_thawed = crate::staff::check_thawed(deal, auction.seller);
    settling::prepare(deal, &auction).and(is_thawed)?;
    let is_bought = auction.buyout == Some(amount);
    // Whoever raises its own bid pays the difference.
    let mut due = amount;
    if auction.bidder == Some(player.id) {
        due = due.saturating_sub(auction.bid);
    } else {
        let has_room = stake(deal, player.id)?.bids < economy.bids.into();
        require(is_bought || has_room, Refusal::TOO_MANY_AUCTIONS)?;
        refund(deal, &auction, "auction_outbid")?;
        count(deal, player.id, 0, 1)?;
    }
    deal.pay_in(&player.holder, &escrow(), &auction.currency, due)?;
    let auction = Auction { bid: amount, bidder: Some(player.id), ..auction };
    if is_bought {
        return sell(deal, auction, player.id);
    }
    deal.put(search::ranked(auction));
    Ok(())
}

fn least_bid(economy: &Economy, auction: &Auction) -> u64 {
    if auction.bidder.is_none() {
        return auction.opening;
    }
    let step = times(auction.bid, economy.bid_step).unwrap_or(u64::MAX).max(1);
    auction.bid.saturating_add(step).min(auction.buyout.unwrap_or(u64::MAX))
}

/// One whose time is over is none, though it may not have been settled yet.
fn running(deal: &mut Deal<'_>, player: &Player<'_>, id: u64) -> Decided<Auction> {
    player.check_service(deal.content, Service::Auctions)?;
    let (auction, stake) = (deal.get::<Auction>(id), stake(deal, player.id));
    let mail = crate::mail::prepare(deal, player.id);
    deal.prepare(&[&player.holder, &escrow(), &fees()]).and(stake).and(mail)?;
    Ok(auction?.filter(|it| deal.now_s < it.ends_at).ok_or(Refusal::NO_SUCH_AUCTION)?)
}
