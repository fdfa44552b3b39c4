//! The messages about a player's character and what it owns.

use crate::deal::{Place, Quality};
use crate::{EntityId, List, Refusal, wire_structs};

wire_structs! {
    /// From the server, in order: the player is this character. It holds nothing but what the
    /// [`Holdings`] that follow say. The client now repeats each request that has no [`Outcome`].
    pub struct Character<'a> = 12 {
        /// Its id, which never changes.
        id: u64,
        /// Its name.
        name: &'a str,
        /// No request of the character has had this number, or one of the 2³² after it.
        first_request: u64,
    }

    /// How much of one currency a holder has.
    pub struct Balance<'a> {
        /// The currency.
        currency: &'a str,
        /// All that it has, and not a change.
        amount: u64,
    }

    /// One item. No other has had or will have its id.
    pub struct Item<'a> {
        /// Its id.
        id: u64,
        /// What kind of item it is.
        template: &'a str,
        /// The game's version of `data`.
        version: u16,
        /// The game's own data.
        data: &'a [u8],
        /// How many it is a stack of.
        count: u32,
        /// Where it lies.
        place: Place,
        /// Its rarity, affixes, wear and binding.
        quality: Quality,
    }

    /// From the server, in order: what a committed transaction has changed.
    pub struct Holdings<'a> = 13 {
        /// It is about what the account holds, and not the character.
        of_account: bool,
        /// The transaction's number, or zero for what was there at login and for wear.
        transaction: u64,
        /// The transaction's reason, such as `gift`. At login there is none.
        reason: &'a str,
        /// The name of the character who asked for it, or nothing.
        by: &'a str,
        /// The balances that have changed.
        balances: List<'a, Balance<'a>>,
        /// The items that have come or changed.
        items: List<'a, Item<'a>>,
        /// The items that have gone.
        gone: List<'a, u64>,
    }

    /// From the client, in order: one of the [requests to the realm](crate::deal).
    pub struct Request<'a> = 14 {
        /// Its number. A repeat under the same number changes nothing more.
        number: u64,
        /// The vendor, corpse, player or other entity that it is made with.
        with: Option<EntityId>,
        /// Which request it is.
        tag: u32,
        /// Its fields.
        body: &'a [u8],
    }

    /// From the server, in order and after the [`Holdings`] that it changed: how a request ended.
    pub struct Outcome = 15 {
        /// The request's number.
        request: u64,
        /// The transaction that has been committed. A request that only reads has none.
        transaction: u64,
        /// Why it has changed nothing. [`Refusal::BUSY`] says nothing of an earlier try under that number.
        refusal: Option<Refusal>,
    }
}
