//! A guild's bank. Each request is made with a banker.

use super::Lot;
use crate::messages::Item;
use crate::{Key, List, wire_structs};

wire_structs! {
    /// A request for the [`GuildBank`].
    pub struct OpenGuildBank = 115 {}

    /// A request: puts gold, a lot from the bags or both in the bank.
    pub struct DepositInGuild = 116 {
        /// How much.
        gold: u64,
        /// What.
        lot: Option<Lot>,
    }

    /// A request: takes them out.
    pub struct WithdrawFromGuild = 117 {
        /// How much.
        gold: u64,
        /// What.
        lot: Option<Lot>,
    }

    /// A request for a page of the [`GuildLog`].
    pub struct ReadGuildLog = 118 {
        /// It has the entries before the one of this number. Without one it has the newest.
        before: Option<u64>,
    }

    /// A letter: what is in the bank.
    pub struct GuildBank<'a> = 244 {
        /// Its gold.
        gold: u64,
        /// The stacks that it can hold.
        cells: u16,
        /// Its items.
        items: List<'a, Item<'a>>,
        /// The gold that the player may still take today.
        gold_left: u64,
        /// The stacks.
        stacks_left: u32,
    }

    /// A deposit or a withdrawal.
    pub struct GuildLogEntry<'a> {
        /// A guild's entries count from one.
        number: u64,
        /// When, in seconds since 1970.
        at_s: u64,
        /// The name that the member had.
        name: &'a str,
        /// Otherwise it is a withdrawal.
        is_deposit: bool,
        /// The gold.
        gold: u64,
        /// The template of the items, or none.
        template: Key,
        /// How many.
        count: u32,
    }

    /// A letter: a page of the bank's log.
    pub struct GuildLog<'a> = 245 {
        /// Newest first.
        entries: List<'a, GuildLogEntry<'a>>,
        /// There are older ones.
        has_more: bool,
    }
}
