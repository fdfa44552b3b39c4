//! Vendors, trade, mail and auctions.

use super::bounds::*;
use super::{Card, Item, Ref};

records! {
    /// The numbers of buy-back, trade, mail and auctions. The stat `discount` lowers postage and fees.
    Economy {
        /// The latest sales to vendors that a character can undo.
        buy_backs: u8 = 12 => between(1.0, 50.0),
        /// For how long.
        buy_back_s: u32 = 3_600 => SECONDS,
        /// A proposal to trade stands for this long.
        proposal_s: u32 = 60 => SECONDS,
        /// The stacks that each side of a trade can offer.
        trade_items: u8 = 12 => between(0.0, 32.0),
        /// What sending a mail costs.
        postage: u32 = 2 => AMOUNT,
        /// What each attached stack adds to that.
        item_postage: u32 = 3 => AMOUNT,
        /// The stacks that a player can attach to one.
        attachments: u8 = 12 => between(0.0, MAX_ATTACHMENTS as f64),
        /// Players cannot write to a character who has this many mails. The game always can.
        mailbox: u16 = 100 => between(1.0, 10_000.0),
        /// The mails that a character can send in one minute.
        mails_per_minute: u16 = 20 => between(1.0, 10_000.0),
        /// After this long a player's mail is returned, or deleted if nothing is attached.
        mail_s: u32 = 2_592_000 => SECONDS,
        /// The same for one with cash on delivery.
        charged_mail_s: u32 = 259_200 => SECONDS,
        /// The durations that an auction can have.
        auction_hours: Vec<u32> = vec![24, 48, 168] => between(1.0, 8_760.0).count(1, 16),
        /// What listing costs, as a share of the buyout, or else of the opening price.
        listing_fee: f32 = 0.01 => SHARE,
        /// The least that it costs, after any discount.
        least_listing_fee: u32 = 10 => AMOUNT,
        /// The share of the winning bid that the house keeps. Cancelling costs that share of the highest bid.
        sale_fee: f32 = 0.05 => SHARE,
        /// The share by which a bid must pass the one before.
        bid_step: f32 = 0.05 => SHARE,
        /// The auctions that a character can have running.
        listings: u16 = 200 => between(1.0, 1_000.0),
        /// The auctions in which it can have the highest bid.
        bids: u16 = 200 => between(1.0, 1_000.0),
    }

    /// What a creature sells and buys. Its stock never runs out.
    Vendor {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// What it sells.
        stock: Vec<Ware>,
        /// Multiplies an item's value to give its price. No discount takes that below what any vendor pays.
        sells_at: f32 = 1.0 => FACTOR,
        /// It buys items.
        buys: bool = true,
        /// Only those of these categories. Without any it buys all.
        categories: Vec<String> => bytes(MAX_ID_BYTES),
        /// The share of an item's value that it pays. Wear lowers that in proportion.
        buys_at: f32 = 0.25 => SHARE,
    }

    /// Something that a vendor sells.
    Ware {
        /// Required. The item.
        item: Ref<Item>,
        /// What one costs, in place of the price that follows from its value.
        price: Option<u32> => AMOUNT,
    }
}
