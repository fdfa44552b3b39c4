//! What tells one item from another of its template, and where it lies.

use std::ops::Deref;

use crate::limits::MAX_AFFIXES;
use crate::{DecodeError, Key, Reader, Wire, Writer, wire_structs};

codes! {
    /// How rare an item is. They rise in this order.
    Rarity {
        0 COMMON "common" "common",
        1 UNCOMMON "uncommon" "uncommon",
        2 RARE "rare" "rare",
        3 MAGIC "magic" "magic",
        4 LEGENDARY "legendary" "legendary",
        5 UNIQUE "unique" "unique",
    }

    /// A part of what a holder has.
    Area {
        0 BAGS "bags" "in the bags",
        1 WORN "worn" "equipped",
        2 BANK "bank" "in the bank",
        3 TRADE "trade" "offered in a trade",
    }
}

wire_structs! {
    /// A prefix or a suffix of an item.
    #[derive(Default)]
    pub struct Affix {
        /// Which.
        affix: Key,
        /// How many times its modifiers count.
        value: u16,
    }

    /// What tells one item from another of its template.
    #[derive(Default)]
    pub struct Quality {
        /// Its rarity.
        rarity: Rarity,
        /// Nobody else can get it.
        is_bound: bool,
        /// At zero it is broken, unless it has no most.
        durability: u16,
        /// The most that a repair gives it. One that never wears has zero.
        max_durability: u16,
        /// Its prefixes and suffixes.
        affixes: Affixes,
    }

    /// Where an item lies with its holder.
    pub struct Place {
        /// In which part.
        area: Area,
        /// The key of an equipment slot, or else the number of a cell. Show an item whose cell does
        /// not exist in any free one.
        slot: u32,
    }
}

impl Quality {
    /// Whether it gives no stats until it is repaired.
    pub fn is_broken(&self) -> bool {
        self.durability == 0 && self.max_durability > 0
    }
}

/// In the bags, in no cell.
impl Default for Place {
    fn default() -> Self {
        Self::new(Area::BAGS, u32::MAX)
    }
}

/// Up to [`MAX_AFFIXES`]. On the wire they follow their count, which is one byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Affixes {
    count: u8,
    all: [Affix; MAX_AFFIXES],
}

impl Deref for Affixes {
    type Target = [Affix];

    fn deref(&self) -> &[Affix] {
        &self.all[..self.count.into()]
    }
}

/// Takes as many as there is room for.
impl FromIterator<Affix> for Affixes {
    fn from_iter<I: IntoIterator<Item = Affix>>(affixes: I) -> Self {
        let mut list = Self::default();
        for (room, affix) in list.all.iter_mut().zip(affixes) {
            (*room, list.count) = (affix, list.count + 1);
        }
        list
    }
}

impl Wire<'_> for Affixes {
    fn write(&self, writer: &mut Writer<'_>) {
        writer.u8(self.count);
        self.iter().for_each(|affix| affix.write(writer));
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        match usize::from(reader.u8()?) {
            count @ ..=MAX_AFFIXES => (0..count).map(|_| Affix::read(reader)).collect(),
            _ => Err(DecodeError::OutOfRange),
        }
    }
}
