//! How auctions end. All goes by mail, so nothing that a player holds can stand in the way.

use throng_content::schema::Economy;

use super::{escrow, fees};
use crate::deal::Deal;
use crate::desk::{Decided, Desk, gather};
use crate::limits::SETTLEMENTS_PER_ROUND;
use crate::mail;
use crate::player::{discounted, times};
use crate::rows::{self, Auction, Stake};

/// Says whether there may be more to do. The commit that settles an auction removes its row, so
/// that happens once.
pub(crate) fn settle_due(desk: &mut Desk) -> Decided<bool> {
    desk.settle(Auction::ENDS_AT, SETTLEMENTS_PER_ROUND, "auction_ended", |deal, auction| {
        prepare(deal, &auction)?;
        match auction.bidder {
            Some(winner) => sell(deal, auction, winner),
            None => withdraw(deal, auction, "auction_expired"),
        }
    })
}

/// Asks for all that ending it reads.
pub(super) fn prepare(deal: &mut Deal<'_>, auction: &Auction) -> Decided<()> {
    let parties = auction.bidder.into_iter().chain([auction.seller]);
    let parties = gather(parties.map(|it| mail::prepare(deal, it).and(stake(deal, it))));
    let item = deal.get::<rows::Item>(auction.item);
    deal.prepare(&[&escrow(), &fees()]).and(parties).and(item).map(drop)
}

pub(super) fn sell(deal: &mut Deal<'_>, auction: Auction, winner: u64) -> Decided<()> {
    let fee = sale_fee(&deal.content.economy, &auction)?;
    deal.pay_in(&escrow(), &fees(), &auction.currency, fee)?;
    post(deal, &auction, auction.seller, "auction_sold", auction.bid.saturating_sub(fee), &[])?;
    count(deal, winner, 0, -1)?;
    close(deal, auction, winner, "auction_won")
}

/// The lot goes back to the seller. Any bid has been refunded.
pub(super) fn withdraw(deal: &mut Deal<'_>, auction: Auction, reason: &str) -> Decided<()> {
    let seller = auction.seller;
    close(deal, auction, seller, reason)
}

/// The highest bid, if there is one, goes back to its bidder.
pub(super) fn refund(deal: &mut Deal<'_>, auction: &Auction, reason: &str) -> Decided<()> {
    let Some(bidder) = auction.bidder else { return Ok(()) };
    count(deal, bidder, 0, -1)?;
    post(deal, auction, bidder, reason, auction.bid, &[])
}

/// On the highest bid.
pub(super) fn sale_fee(economy: &Economy, auction: &Auction) -> Decided<u64> {
    Ok(discounted(times(auction.bid, economy.sale_fee)?, auction.discount))
}

pub(super) fn stake(desk: &mut Desk, character: u64) -> Decided<Stake> {
    Ok(desk.get(character)?.unwrap_or(Stake { character, listings: 0, bids: 0 }))
}

/// Adds to a character's counts.
pub(super) fn count(desk: &mut Desk, character: u64, listings: i32, bids: i32) -> Decided<()> {
    let mut stake = stake(desk, character)?;
    stake.listings = stake.listings.saturating_add_signed(listings);
    stake.bids = stake.bids.saturating_add_signed(bids);
    if stake.listings == 0 && stake.bids == 0 {
        desk.remove(stake)
    } else {
        desk.put(stake)
    }
    Ok(())
}

fn close(deal: &mut Deal<'_>, auction: Auction, taker: u64, reason: &str) -> Decided<()> {
    post(deal, &auction, taker, reason, 0, &[auction.item])?;
    count(deal, auction.seller, -1, 0)?;
    deal.remove(auction);
    Ok(())
}

/// Mails goods out of the escrow. A sale whose fee takes all leaves none.
fn post(
    deal: &mut Deal<'_>,
    auction: &Auction,
    receiver: u64,
    reason: &str,
    gold: u64,
    items: &[u64],
) -> Decided<()> {
    if gold == 0 && items.is_empty() {
        return Ok(());
    }
    deal.pay_in(&escrow(), &mail::escrow(), &auction.currency, gold)?;
    deal.pass(&escrow(), &mail::escrow(), items)?;
    let mail = rows::Mail {
        receiver,
        reason: reason.into(),
        about: auction.template,
        currency: auction.currency.clone(),
        gold,
        items: items.into(),
        ..Default::default()
    };
    mail::deliver(deal, mail)
}
