//! The ledger: currencies and unique items, which change hands only in transactions.

mod audit;
mod holder;
mod letters;
mod posting;
mod pruning;

use std::collections::BTreeMap;

use throng_codec::Refusal;

pub use self::audit::{Audit, Findings};
pub use self::holder::Holder;
pub(crate) use self::letters::opening_letter;
pub(crate) use self::posting::post;
pub(crate) use self::pruning::prune;
use crate::desk::{Decided, Desk, gather, require};
use crate::names::check_text;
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
    /// An item that a source makes, with versioned data of the game's own.
    NewItem { template: String, version: u16, data: Vec<u8> },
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
    /// The items, oldest first. Those in a sink are not listed.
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
}

impl From<rows::Item> for Item {
    fn from(rows::Item { id, template, version, data, .. }: rows::Item) -> Self {
        Self { id, template, version: version as u16, data }
    }
}

pub(crate) fn holdings(desk: &mut Desk, holder: &Holder) -> Decided<Holdings> {
    let balances = desk.all::<rows::Balance>(0, holder.to_string());
    let items =
        holder.is_owner().then(|| desk.all::<rows::Item>(rows::Item::HOLDER, holder.to_string()));
    holder.check(desk)?;
    let balances = balances?.into_iter().filter(|balance| balance.amount != 0);
    Ok(Holdings {
        balances: balances.map(|balance| (balance.currency, balance.amount)).collect(),
        items: items.transpose()?.into_iter().flatten().map(Item::from).collect(),
    })
}

/// Operators' ids have a range of their own, and are never forgotten.
pub(crate) fn post_for_operator(desk: &mut Desk, transaction: &Transaction) -> Decided<Receipt> {
    check_text(&transaction.id)?;
    let id = format!("operator/{}", transaction.id);
    if let Some(done) = desk.find::<rows::Transaction>(rows::Transaction::ID, id.clone())? {
        let moves: Vec<rows::Move> = desk.all(0, done.number)?;
        let pairs = moves.iter().zip(&transaction.moves);
        let alike = gather(pairs.map(|(done, asked)| is_same(desk, done, asked)))?;
        let is_same = moves.len() == transaction.moves.len() && !alike.contains(&false);
        require(is_same && done.reason == transaction.reason, Refusal::ID_REUSED)?;
        let items = moves.iter().filter_map(|done| done.item).collect();
        return Ok(Receipt { number: done.number, items, is_repeat: true });
    }
    let receipt = post(desk, &Transaction { id: id.clone(), ..transaction.clone() }, "")?;
    let posted: Option<rows::Transaction> = desk.find(rows::Transaction::ID, id)?;
    desk.put(rows::Transaction { is_lasting: true, ..posted.expect("it has just been posted") });
    Ok(receipt)
}

fn is_same(desk: &mut Desk, done: &rows::Move, asked: &Move) -> Decided<bool> {
    let same_goods = match &asked.goods {
        Goods::Currency { currency, amount } => {
            done.currency.as_ref() == Some(currency) && done.amount.cast_unsigned() == *amount
        }
        Goods::Item(id) => done.item == Some(*id),
        // An item's data may have changed since, and one that went into a sink may be forgotten.
        Goods::NewItem { template, .. } => match done.item.filter(|_| done.item_before == 0) {
            Some(id) => desk.get::<rows::Item>(id)?.is_none_or(|item| item.template == *template),
            None => false,
        },
    };
    Ok(same_goods && done.giver == asked.giver.to_string() && done.taker == asked.taker.to_string())
}
