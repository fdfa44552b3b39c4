//! Vendors and trainers.

use super::Lot;
use crate::messages::Item;
use crate::{Key, List, wire_structs};

wire_structs! {
    /// A request, made with a vendor: asks for its [`Wares`] and for the player's [`BuyBacks`].
    pub struct Browse = 16 {}

    /// A request, made with a vendor that stocks it.
    pub struct Buy = 17 {
        /// The item's template.
        template: Key,
        /// How many.
        count: u32,
    }

    /// A request, made with a vendor.
    pub struct Sell = 18 {
        /// What.
        lot: Lot,
    }

    /// A request, made with any vendor: undoes a sale.
    pub struct BuyBack = 19 {
        /// The item's id, as [`BuyBacks`] has it.
        item: u64,
    }

    /// A request, made with a trainer: pays for a spell, and learns it.
    pub struct Train = 20 {
        /// The spell.
        spell: Key,
    }

    /// Something that a vendor stocks.
    pub struct Ware {
        /// The item's template.
        template: Key,
        /// What one costs this player.
        price: u64,
    }

    /// A letter: what a vendor sells.
    pub struct Wares<'a> = 144 {
        /// The vendor's template.
        vendor: Key,
        /// Its stock.
        wares: List<'a, Ware>,
    }

    /// A lot that has been sold, and can be bought back.
    pub struct SoldItem<'a> {
        /// The lot.
        item: Item<'a>,
        /// What it was sold for, and costs.
        price: u64,
        /// For how much longer.
        left_s: u64,
    }

    /// A letter: all that the player can buy back, oldest first.
    pub struct BuyBacks<'a> = 145 {
        /// The lots.
        sold: List<'a, SoldItem<'a>>,
    }
}
