//! Buy-back, trade, mail and auctions.

use throng_codec::Key;
use throng_codec::deal::Quality;

tables! {
    /// A lot that a vendor has bought. It is in the escrow `buy_back`.
    struct Sale in "sales" key 1, index SELLER seller, index EXPIRES_AT expires_at {
        id: u64,
        seller: u64,
        item: u64,
        /// That of its price, which a reload must not change.
        currency: String,
        price: u64,
        expires_at: u64,
    }

    /// One side of a trade, or a proposal. Its items stay with the character, in the area for that.
    struct Trader in "traders" key 1 {
        character: u64,
        /// After a proposal has been withdrawn it is zero.
        partner: u64,
        proposed_at: u64,
        /// Both sides have the same. A proposal has zero.
        revision: u64,
        gold: u64,
        items: Vec<u64>,
        has_confirmed: bool,
    }

    /// What is attached is in the escrow `mail`.
    struct Mail in "mails" key 1, unique SHELF shelf, index EXPIRES_AT expires_at {
        id: u64,
        receiver: u64,
        /// Sorts each receiver's, newest first.
        shelf: Vec<u8>,
        /// The character who gets what is attached if the receiver does not take it.
        sender: Option<u64>,
        sender_name: String,
        /// A label that says why the game has sent it.
        reason: String,
        about: Key,
        subject: String,
        body: String,
        /// That of the next two, which a reload must not change.
        currency: String,
        gold: u64,
        charge: u64,
        items: Vec<u64>,
        is_read: bool,
        sent_at: u64,
        expires_at: Option<u64>,
    }

    /// Counts a character's mail, so that nothing has to read all of it.
    struct Mailbox in "mailboxes" key 1 {
        character: u64,
        mails: u32,
        unread: u32,
        /// The last minute in which it has sent any, and how many.
        sent_minute: u64,
        sent: u32,
    }

    /// The lot and the highest bid are in the escrow `auctions`.
    struct Auction in "auctions" key 1, index SELLER seller, index BIDDER bidder, index ENDS_AT ends_at,
        unique BY_PRICE by_price, unique BY_RARITY by_rarity, unique BY_TEMPLATE by_template, unique BY_BOTH by_both
    {
        id: u64,
        seller: u64,
        seller_name: String,
        /// The seller's when it began, in millionths.
        discount: u32,
        item: u64,
        /// These three are the item's, so that a search reads no other table.
        template: Key,
        count: u32,
        quality: Quality,
        /// That of its prices, which a reload must not change.
        currency: String,
        opening: u64,
        buyout: Option<u64>,
        bid: u64,
        bidder: Option<u64>,
        ends_at: u64,
        /// Its rank by price, after nothing, its rarity, its template, and both.
        by_price: Vec<u8>,
        by_rarity: Vec<u8>,
        by_template: Vec<u8>,
        by_both: Vec<u8>,
    }

    /// Counts the auctions that a character has a part in, if there are any.
    struct Stake in "stakes" key 1 {
        character: u64,
        listings: u32,
        bids: u32,
    }
}
