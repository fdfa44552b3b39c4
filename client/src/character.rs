//! The player's character, and what it owns.

use std::collections::BTreeMap;

use throng_codec::deal::{Place, Quality};
use throng_codec::messages;

/// The character that a session plays. All that it shows has been committed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Character {
    /// Its id, which never changes.
    pub id: u64,
    /// Its name.
    pub name: String,
    /// What it holds.
    pub holdings: Holdings,
    /// What its account holds, for all of its characters.
    pub account: Holdings,
}

/// Currencies and items.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Holdings {
    /// The balances that are not zero, by currency.
    pub balances: BTreeMap<String, u64>,
    /// The items, by id.
    pub items: BTreeMap<u64, Item>,
}

/// A unique item.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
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

/// What one transaction has done to the player's holdings.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The transaction's number. Wear has none.
    pub transaction: u64,
    /// Its reason, such as `gift`.
    pub reason: String,
    /// The name of the character who asked for it.
    pub by: Option<String>,
    /// It has changed what the account holds, and not the character.
    pub of_account: bool,
    /// What each currency has grown by.
    pub amounts: BTreeMap<String, i64>,
    /// The items that have come.
    pub gained: Vec<u64>,
    /// The items whose count, place or quality has changed.
    pub changed: Vec<u64>,
    /// The items that have gone.
    pub lost: Vec<u64>,
}

impl From<messages::Item<'_>> for Item {
    fn from(
        messages::Item { template, version, data, count, place, quality, .. }: messages::Item<'_>,
    ) -> Self {
        Self { template: template.into(), version, data: data.into(), count, place, quality }
    }
}

impl Holdings {
    /// The items of a template, wherever they lie, each with its id.
    pub fn stacks<'a>(&'a self, template: &'a str) -> impl Iterator<Item = (u64, &'a Item)> {
        self.items.iter().filter(move |(_, it)| it.template == template).map(|(&id, it)| (id, it))
    }

    /// How many they are together.
    pub fn count(&self, template: &str) -> u64 {
        self.stacks(template).map(|(_, item)| u64::from(item.count)).sum()
    }

    /// How much there is of a currency.
    pub fn balance(&self, currency: &str) -> u64 {
        self.balances.get(currency).copied().unwrap_or(0)
    }
}

impl Character {
    pub(crate) fn apply(&mut self, message: &messages::Holdings<'_>) -> Change {
        let holdings = if message.of_account { &mut self.account } else { &mut self.holdings };
        let amounts =
            message.balances.iter().map(|messages::Balance { currency, amount, .. }| {
                let before = match amount {
                    0 => holdings.balances.remove(currency),
                    _ => holdings.balances.insert(currency.into(), amount),
                };
                (currency.into(), amount.wrapping_sub(before.unwrap_or(0)).cast_signed())
            });
        let amounts = amounts.collect();
        let lost = message.gone.iter().filter(|id| holdings.items.remove(id).is_some()).collect();
        let (mut gained, mut changed) = (Vec::new(), Vec::new());
        for item in message.items.iter() {
            let is_new = holdings.items.insert(item.id, item.into()).is_none();
            if is_new { &mut gained } else { &mut changed }.push(item.id);
        }
        Change {
            transaction: message.transaction,
            reason: message.reason.into(),
            by: (!message.by.is_empty()).then(|| message.by.into()),
            of_account: message.of_account,
            amounts,
            gained,
            changed,
            lost,
        }
    }
}
