//! Vendors and trainers.

use throng_codec::{EntityId, Key};

use super::{Asked, Browse, Buy, BuyBack, Lot, Sell, Train};
use crate::Session;

impl Session {
    /// Asks for a vendor's [`Wares`](super::Wares), and for the player's [`BuyBacks`](super::BuyBacks).
    pub fn browse(&mut self, vendor: EntityId) -> Asked {
        self.request(Some(vendor), &Browse::new())
    }

    /// Buys so many of something that a vendor stocks.
    pub fn buy(&mut self, vendor: EntityId, template: impl Into<Key>, count: u32) -> Asked {
        self.request(Some(vendor), &Buy::new(template.into(), count))
    }

    /// Sells a lot from the bags. [`BuyBacks`](super::BuyBacks) then lists it.
    pub fn sell(&mut self, vendor: EntityId, lot: impl Into<Lot>) -> Asked {
        self.request(Some(vendor), &Sell::new(lot.into()))
    }

    /// Undoes a sale, at any vendor. `item` is the id that [`BuyBacks`](super::BuyBacks) gives.
    pub fn buy_back(&mut self, vendor: EntityId, item: u64) -> Asked {
        self.request(Some(vendor), &BuyBack::new(item))
    }

    /// Pays a trainer the `price` of a spell, and learns it.
    pub fn train(&mut self, trainer: EntityId, spell: impl Into<Key>) -> Asked {
        self.request(Some(trainer), &Train::new(spell.into()))
    }
}
