//! The auction house. Every request is made with an auctioneer.

use super::{Lot, Quality, Rarity};
use crate::{Key, List, wire_structs};

wire_structs! {
    /// A request: puts a lot up for auction.
    pub struct ListAuction = 36 {
        /// What.
        lot: Lot,
        /// The least first bid, for all of it.
        opening: u64,
        /// The price at which it is sold at once.
        buyout: Option<u64>,
        /// One of the durations that the world offers.
        hours: u32,
    }

    /// A request: bids. An amount that reaches the buyout pays just that, and wins.
    pub struct PlaceBid = 37 {
        /// The auction.
        auction: u64,
        /// For all of the lot.
        amount: u64,
    }

    /// A request: pays an auction's buyout.
    pub struct BuyOut = 38 {
        /// The auction.
        auction: u64,
    }

    /// A request: ends one of the player's own auctions unsold.
    pub struct CancelAuction = 39 {
        /// The auction.
        auction: u64,
    }

    /// A request: asks for an [`AuctionPage`]. The default asks for the first page of everything.
    #[derive(Default)]
    pub struct SearchAuctions<'a> = 40 {
        /// A part of the item's name, in any case.
        text: &'a str,
        /// The language of that name. Without one it is the world's own.
        language: &'a str,
        /// The item's category, or nothing for any.
        category: &'a str,
        /// The lowest and the highest level that the item needs.
        levels: Option<[u8; 2]>,
        /// Its rarity.
        rarity: Option<Rarity>,
        /// The `next` of the page before, or nothing for the first.
        after: &'a [u8],
    }

    /// A request: asks for [`OwnAuctions`].
    pub struct ReviewAuctions = 41 {}

    /// An auction that is running.
    pub struct Listing<'a> {
        /// Its id.
        id: u64,
        /// The name that its seller had when it began.
        seller: &'a str,
        /// The item's template.
        template: Key,
        /// How many.
        count: u32,
        /// Their rarity, affixes and wear.
        quality: Quality,
        /// The highest bid, or zero.
        bid: u64,
        /// The least that the next can be.
        least_bid: u64,
        /// The price at which it is sold at once.
        buyout: Option<u64>,
        /// The highest bid is the player's.
        is_leading: bool,
        /// For how much longer it runs.
        left_s: u64,
    }

    /// A letter: some of the auctions that match a search, cheapest apiece first.
    pub struct AuctionPage<'a> = 156 {
        /// The auctions. There may be few or none, and yet a next page.
        listings: List<'a, Listing<'a>>,
        /// Asks for the next page. After the last it is empty.
        next: &'a [u8],
    }

    /// A letter: the auctions that the player has a part in, oldest first.
    pub struct OwnAuctions<'a> = 157 {
        /// Those that it has listed.
        listed: List<'a, Listing<'a>>,
        /// Those in which it has the highest bid.
        leading: List<'a, Listing<'a>>,
        /// The durations that the world offers.
        hours: List<'a, u32>,
    }

    /// A letter: an auction has begun, and is the player's.
    pub struct AuctionListed = 158 {
        /// Its id.
        auction: u64,
        /// What listing it has cost.
        fee: u64,
    }
}
