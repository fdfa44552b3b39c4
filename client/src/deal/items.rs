//! Bags, equipment, the bank and gifts.

use throng_codec::{EntityId, Key};

use super::{Area, Asked, Consume, Destroy, Equip, Lot, Repair, Shift};
use crate::{Gift, Session};

impl Session {
    /// Gives currency and items away, all or nothing.
    pub fn give(&mut self, gift: &Gift) -> Asked {
        self.request(None, &gift.request())
    }

    /// Equips an item from the bags, in the first of its slots that is free.
    pub fn equip(&mut self, item: u64) -> Asked {
        self.request(None, &Equip::new(item, None))
    }

    /// The same in one slot.
    pub fn equip_in(&mut self, item: u64, slot: impl Into<Key>) -> Asked {
        self.request(None, &Equip::new(item, Some(slot.into())))
    }

    /// Puts an equipped item in the bags.
    pub fn unequip(&mut self, item: u64) -> Asked {
        self.request(None, &Shift::new(item.into(), Area::BAGS, None))
    }

    /// Makes a stack of its own of a part of one in the bags.
    pub fn split(&mut self, item: u64, count: u32) -> Asked {
        self.request(None, &Shift::new(Lot::new(item, count), Area::BAGS, None))
    }

    /// Puts a lot in one cell of the bags. It joins what lies there, or else changes places with it.
    pub fn shift(&mut self, lot: impl Into<Lot>, cell: u32) -> Asked {
        self.request(None, &Shift::new(lot.into(), Area::BAGS, Some(cell)))
    }

    /// Puts a lot in the bank, in one cell or wherever it fits.
    pub fn deposit(&mut self, banker: EntityId, lot: impl Into<Lot>, cell: Option<u32>) -> Asked {
        self.request(Some(banker), &Shift::new(lot.into(), Area::BANK, cell))
    }

    /// Takes one out of it.
    pub fn withdraw(&mut self, banker: EntityId, lot: impl Into<Lot>, cell: Option<u32>) -> Asked {
        self.request(Some(banker), &Shift::new(lot.into(), Area::BAGS, cell))
    }

    /// Uses up one of a consumable.
    pub fn consume(&mut self, item: u64) -> Asked {
        self.request(None, &Consume::new(item))
    }

    /// Throws a lot away for good.
    pub fn destroy(&mut self, lot: impl Into<Lot>) -> Asked {
        self.request(None, &Destroy::new(lot.into()))
    }

    /// Has an item repaired, or else all that is equipped.
    pub fn repair(&mut self, smith: EntityId, item: Option<u64>) -> Asked {
        self.request(Some(smith), &Repair::new(item))
    }
}
