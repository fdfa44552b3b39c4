//! The ledger: currencies and unique items, which change hands only in transactions.

mod audit;
mod escrows;
mod holder;
mod letters;
mod operators;
mod posting;
mod pruning;
mod reversal;

use std::collections::BTreeMap;

use throng_codec::deal::{Place, Quality};

pub use self::audit::{Audit, Findings};
pub use self::holder::Holder;
pub(crate) use self::letters::opening_letter;
pub(crate) use self::operators::post_for_operator;
pub(crate) use self::posting::{Posting, held};
pub(crate) use self::pruning::{make_lasting, prune};
pub use self::reversal::{Reversal, Reversed, Undoing, Undone};
pub(crate) use self::reversal::{refund, reverse};
use crate::desk::{Decided, Desk};
use crate::rows;

/// Moves that take place together, in order, or not at all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transaction {
    /// A second one with this id changes nothing, and gets the first one's receipt.
    pub id: String,
    /// A label that says why.
    pub reason: String,
    /// The moves.
    pub moves: Vec<Move>,
}

/// Something that goes from one holder to another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Move {
    pub giver: Holder,
    pub taker: Holder,
    pub goods: Goods,
}

/// What moves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are described with their variants")]
pub enum Goods {
    /// An amount of a currency.
    Currency { currency: String, amount: u64 },
    /// The item with that id.
    Item(u64),
    /// A stack that a source makes, with versioned data of the game's own.
    NewItem { template: String, count: u32, version: u16, data: Vec<u8> },
}

/// A transaction that has been committed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Receipt {
    /// Its number in the journal.
    pub number: u64,
    /// The ids of the items that it moved or made, in order.
    pub items: Vec<u64>,
    /// It had been committed before.
    pub is_repeat: bool,
}

/// All that one holder has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Holdings {
    /// The balances that are not zero, by currency. A source's are negative.
    pub balances: BTreeMap<String, i64>,
    /// The items, oldest first. Those in a sink, in the mail and at auction are not listed.
    pub items: Vec<Item>,
}

/// A unique item.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// No other ever gets it.
    pub id: u64,
    /// What kind of item it is.
    pub template: String,
    /// The game's version of `data`.
    pub version: u16,
    /// The game's own data.
    pub data: Vec<u8>,
    /// How many it is a stack of.
    pub count: u32,
    /// Where it lies.
    pub place: Place,
    /// Its rarity, affixes, wear and binding.
    pub quality: Quality,
}

impl From<rows::Item> for Item {
    fn from(
        rows::Item { id, template, version, data, count, place, quality, .. }: rows::Item,
    ) -> Self {
        Self { id, template, version: version as u16, data, count, place, quality }
    }
}

pub(crate) fn holdings(desk: &mut Desk, holder: &Holder) -> Decided<Holdings> {
    let balances = desk.all::<rows::Balance>(0, holder.to_string());
    let items = (holder.is_owner() && !holder.is_pool())
        .then(|| desk.all::<rows::Item>(rows::Item::HOLDER, holder.to_string()));
    holder.check(desk)?;
    let balances = balances?.into_iter().filter(|balance| balance.amount != 0);
    Ok(Holdings {
        balances: balances.map(|balance| (balance.currency, balance.amount)).collect(),
        items: items.transpose()?.into_iter().flatten().map(Item::from).collect(),
    })
}

/// For a holder that has only just come to be. It saves reads.
pub(crate) fn presume_empty(desk: &mut Desk, holder: &Holder) {
    desk.presume_absent::<rows::Holder>(0, holder.to_string());
    desk.presume_absent::<rows::Balance>(0, holder.to_string());
    desk.presume_absent::<rows::Item>(rows::Item::HOLDER, holder.to_string());
}
