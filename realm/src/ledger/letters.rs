//! Tells players what they hold.

use throng_codec::{Message, messages};
use throng_core::realm::OrderKind;

use super::{Holdings, Item};
use crate::rows;

/// What one transaction does to one holder.
#[derive(Default)]
pub(super) struct Changes {
    now: Holdings,
    gone: Vec<u64>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.now == Holdings::default() && self.gone.is_empty()
    }

    pub fn set_balance(&mut self, currency: &str, amount: i64) {
        self.now.balances.insert(currency.into(), amount);
    }

    pub fn gain(&mut self, item: Item) {
        self.gone.retain(|&id| id != item.id);
        self.now.items.retain(|other| other.id != item.id);
        self.now.items.push(item);
    }

    pub fn lose(&mut self, id: u64) {
        self.now.items.retain(|item| item.id != id);
        self.gone.push(id);
    }

    pub fn letter(&self, of_account: bool, transaction: u64, reason: &str, by: &str) -> OrderKind {
        let (balances, items) = lists(&self.now);
        let (balances, items, gone) = (balances[..].into(), items[..].into(), self.gone[..].into());
        let message =
            messages::Holdings::new(of_account, transaction, reason, by, balances, items, gone);
        OrderKind::Letter { lease: None, message: message.encoded() }
    }
}

/// The message with all that is there at login.
pub(crate) fn opening_letter(holdings: &Holdings, of_account: bool) -> Vec<u8> {
    let (balances, items) = lists(holdings);
    let (balances, items) = (balances[..].into(), items[..].into());
    messages::Holdings::new(of_account, 0, "", "", balances, items, Default::default()).encoded()
}

fn lists(holdings: &Holdings) -> (Vec<messages::Balance<'_>>, Vec<messages::Item<'_>>) {
    let balances = holdings.balances.iter();
    let items = holdings.items.iter();
    (
        balances
            .map(|(name, amount)| messages::Balance::new(name, amount.cast_unsigned()))
            .collect(),
        items.map(Item::shown).collect(),
    )
}

impl Item {
    /// As it is on the wire.
    pub(crate) fn shown(&self) -> messages::Item<'_> {
        let Self { id, version, count, place, quality, .. } = *self;
        messages::Item::new(id, &self.template, version, &self.data, count, place, quality)
    }
}

impl rows::Item {
    /// As it is on the wire.
    pub(crate) fn shown(&self) -> messages::Item<'_> {
        let Self { id, version, count, place, quality, .. } = *self;
        messages::Item::new(id, &self.template, version as u16, &self.data, count, place, quality)
    }
}
