//! The auction house. Goods, proceeds and refunds come by mail.

use throng_codec::EntityId;

use super::{
    Asked, BuyOut, CancelAuction, ListAuction, Lot, PlaceBid, ReviewAuctions, SearchAuctions,
};
use crate::Session;

impl Session {
    /// Puts a lot up for auction, at prices for all of it. [`AuctionListed`](super::AuctionListed) gives its id.
    pub fn list_auction(
        &mut self,
        auctioneer: EntityId,
        lot: impl Into<Lot>,
        opening: u64,
        buyout: Option<u64>,
        hours: u32,
    ) -> Asked {
        self.request(Some(auctioneer), &ListAuction::new(lot.into(), opening, buyout, hours))
    }

    /// Bids at least the `least_bid` of a [`Listing`](super::Listing).
    pub fn bid(&mut self, auctioneer: EntityId, auction: u64, amount: u64) -> Asked {
        self.request(Some(auctioneer), &PlaceBid::new(auction, amount))
    }

    /// Pays an auction's buyout.
    pub fn buy_out(&mut self, auctioneer: EntityId, auction: u64) -> Asked {
        self.request(Some(auctioneer), &BuyOut::new(auction))
    }

    /// Ends one of the player's own auctions. With a bid, that costs the fee of a sale.
    pub fn cancel_auction(&mut self, auctioneer: EntityId, auction: u64) -> Asked {
        self.request(Some(auctioneer), &CancelAuction::new(auction))
    }

    /// Asks for an [`AuctionPage`](super::AuctionPage). A search without a language is in
    /// [that of the templates](Self::set_language).
    ///
    /// ```
    /// # fn ask(session: &mut throng_client::Session, auctioneer: throng_client::EntityId) {
    /// let mut search = throng_client::deal::SearchAuctions::default();
    /// (search.text, search.levels) = ("sword", Some([1, 10]));
    /// let request = session.search_auctions(auctioneer, search);
    /// # }
    /// ```
    pub fn search_auctions(&mut self, auctioneer: EntityId, search: SearchAuctions<'_>) -> Asked {
        let language = self.inbox.templates.language().to_owned();
        let mut search = search;
        if search.language.is_empty() {
            search.language = &language;
        }
        self.request(Some(auctioneer), &search)
    }

    /// Asks for the player's [`OwnAuctions`](super::OwnAuctions).
    pub fn review_auctions(&mut self, auctioneer: EntityId) -> Asked {
        self.request(Some(auctioneer), &ReviewAuctions::new())
    }
}
