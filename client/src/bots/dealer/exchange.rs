//! Trade, mail and auctions.

use throng_codec::EntityId;

use super::{Turn, Wish, wish};
use crate::deal::*;

/// For a world that has not been asked yet.
const USUAL_HOURS: u32 = 24;

impl<'a> Turn<'a> {
    pub(super) fn propose(&mut self) -> Option<Wish> {
        if self.open_trade().is_some() {
            return if self.random.bool() { self.bargain() } else { cancel() };
        }
        let partner = self.nearest(|it| it.badge().character != 0)?;
        wish("trade_offers", Some(partner), ProposeTrade::new())
    }

    pub(super) fn accept_trade(&mut self, proposal: TradeProposal<'_>) -> Option<Wish> {
        wish("trade_offers", Some(self.body_of(proposal.character)?), ProposeTrade::new())
    }

    /// It goes by the newest letter, which may still be out of date.
    pub(super) fn bargain(&mut self) -> Option<Wish> {
        let Trade { partner, revision, own, .. } = self.open_trade()?;
        if self.one_in(16) {
            cancel()
        } else if own.gold == 0 || self.one_in(16) {
            let items = Vec::from_iter(self.lot_in(Area::BAGS).map(|lot| lot.item));
            wish("trade_offers", None, OfferTrade::new(self.some_gold(), items[..].into()))
        } else if own.has_confirmed {
            None
        } else {
            wish("trades", Some(self.body_of(partner)?), ConfirmTrade::new(revision))
        }
    }

    pub(super) fn mail(&mut self, to: &str) -> Option<Wish> {
        if self.session.latest::<Mailbox>().is_some_and(|it| it.mails > 0) && !self.one_in(3) {
            return wish("lookups", None, ListMail::new(&[]));
        }
        let lots = Vec::from_iter(self.lot_in(Area::BAGS).filter(|_| !self.one_in(4)));
        let mut amounts = [self.some_gold(), 0];
        amounts.rotate_left(usize::from(!lots.is_empty() && self.one_in(3)));
        let mail = SendMail::new(to, "Regards", "", amounts[0], amounts[1], lots[..].into());
        wish("mails", Some(self.service("mail")?), mail)
    }

    pub(super) fn read_mail(&mut self, page: MailPage<'_>) -> Option<Wish> {
        let MailHeading { id, gold, items, .. } = self.choose(page.mails.iter())?;
        match self.random.u8(..8) {
            _ if gold == 0 && items == 0 => wish("mails_taken", None, DiscardMail::new(id)),
            0 => wish("lookups", None, OpenMail::new(id)),
            1 => wish("mails", None, ReturnMail::new(id)),
            _ => wish("mails_taken", Some(self.service("mail")?), TakeMail::new(id, true, None)),
        }
    }

    pub(super) fn auction(&mut self) -> Option<Wish> {
        let house = Some(self.service("auctions")?);
        match self.random.u8(..8) {
            0 => wish("searches", house, ReviewAuctions::new()),
            1..=4 => wish("searches", house, SearchAuctions::default()),
            _ => {
                let (lot, opening) = (self.lot_in(Area::BAGS)?, self.some_gold());
                let buyout = self.random.bool().then_some(2 * opening);
                let hours =
                    self.session.latest::<OwnAuctions>().and_then(|it| it.hours.iter().min());
                wish(
                    "listings",
                    house,
                    ListAuction::new(lot, opening, buyout, hours.unwrap_or(USUAL_HOURS)),
                )
            }
        }
    }

    pub(super) fn bid(&mut self, page: AuctionPage<'_>) -> Option<Wish> {
        let (me, house) = (self.me, Some(self.service("auctions")?));
        let listing = self.choose(page.listings.iter().filter(|it| it.seller != me.name))?;
        match listing.buyout.is_some() && self.one_in(3) {
            true => wish("bids", house, BuyOut::new(listing.id)),
            false => wish("bids", house, PlaceBid::new(listing.id, listing.least_bid)),
        }
    }

    pub(super) fn cancel_auction(&mut self, own: OwnAuctions<'_>) -> Option<Wish> {
        let listing = self.choose(own.listed.iter())?;
        wish("listings", Some(self.service("auctions")?), CancelAuction::new(listing.id))
    }

    fn body_of(&self, character: u64) -> Option<EntityId> {
        self.nearest(|it| it.badge().character == character)
    }

    fn open_trade(&self) -> Option<Trade<'a>> {
        self.session.latest::<Trade>().filter(|it| it.phase == TradePhase::OPEN)
    }
}

fn cancel() -> Option<Wish> {
    wish("trade_offers", None, CancelTrade::new())
}
