//! Bags, equipment, the bank and gifts.

use super::Area;
use crate::{Key, List, wire_structs};

wire_structs! {
    /// A stack, or a part of one.
    #[derive(Default)]
    pub struct Lot {
        /// The item's id.
        item: u64,
        /// How many of it. Zero is all.
        count: u32,
    }

    /// So many of a template.
    #[derive(Default)]
    pub struct Stack {
        /// The template.
        template: Key,
        /// How many.
        count: u32,
    }

    /// A request: gives currency and items away, all or nothing.
    pub struct Give<'a> = 1 {
        /// It comes from what the account holds, and not the character.
        from_account: bool,
        /// The name of a character. Without one it is for the player's own account.
        to: Option<&'a str>,
        /// The currency, unless `amount` is zero.
        currency: &'a str,
        /// How much of it.
        amount: u64,
        /// The items' ids.
        items: List<'a, u64>,
    }

    /// A request: puts a lot in the bags or the bank. That also unequips, splits and merges. To or
    /// from the bank it is made with a banker.
    pub struct Shift = 2 {
        /// What.
        lot: Lot,
        /// The bags or the bank.
        area: Area,
        /// The cell. What lies there is joined by the lot, or else changes places with it. Without
        /// one, a lot from another area joins the stacks that have room, and the rest takes a free cell.
        slot: Option<u32>,
    }

    /// A request: equips an item from the bags. What is in its way goes there.
    pub struct Equip = 3 {
        /// The item.
        item: u64,
        /// The slot. Without one it takes the first of its own that is free, or else the first.
        slot: Option<Key>,
    }

    /// A request: uses up one of a consumable.
    pub struct Consume = 4 {
        /// The item.
        item: u64,
    }

    /// A request: throws a lot away for good.
    pub struct Destroy = 5 {
        /// What.
        lot: Lot,
    }

    /// A request, made with somebody who repairs.
    pub struct Repair = 6 {
        /// The item. Without one it is all that is equipped.
        item: Option<u64>,
    }

    /// A letter: equipped items have worn out, and give no stats until they are repaired.
    pub struct Broken<'a> = 128 {
        /// Their ids.
        items: List<'a, u64>,
    }
}

/// All of that item.
impl From<u64> for Lot {
    fn from(item: u64) -> Self {
        Self::new(item, 0)
    }
}
