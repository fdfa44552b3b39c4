//! A character's level and numbers.

use throng_codec::play::{self, Rating};
use throng_codec::{Key, List};

/// Names a number that the rules read. Chances and shares run from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stat(pub u8);

macro_rules! stats {
    ($($code:literal $constant:ident $doc:literal,)*) => {
        impl Stat {
            $(#[doc = $doc] pub const $constant: Self = Self($code);)*

            /// Those that this version knows.
            pub const ALL: &[Self] = &[$(Self($code)),*];
        }
    };
}

stats! {
    0 HEALTH "The most health.",
    1 MANA "The most mana.",
    2 STAMINA "The most stamina.",
    3 HEALTH_REGENERATION "The share of the most health that comes back each second.",
    4 MANA_REGENERATION "The same for mana.",
    5 STAMINA_REGENERATION "The same for stamina.",
    6 SPEED "Multiplies the server's walking speed.",
    7 EVASION "The chance that a harmful spell misses altogether.",
    8 BLOCK "The chance to block a hit.",
    9 ARMOUR "The share of damage that armour stops.",
    10 MAGIC_RESISTANCE "The share that is resisted of damage that armour does not stop.",
    11 CRITICAL_CHANCE "The chance of a critical hit or heal.",
    12 DAMAGE "Multiplies damage dealt.",
    13 HEALING "Multiplies healing done.",
    14 EXPERIENCE "Multiplies experience gained.",
    15 NOTICE "Multiplies the distance from which creatures attack.",
    16 PET_POWER "Multiplies the health and the damage of pets.",
    17 DISCOUNT "The share that is taken off prices and fees.",
    18 RARE_DROPS "Multiplies the chance of rare drops.",
}

/// A character's level and numbers. What the server has not sent is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sheet {
    /// Its level.
    pub level: u8,
    /// Its experience since it reached that.
    pub experience: u64,
    /// What the next level takes, or zero at the highest.
    pub next_level: u64,
    /// The points that it has to spend.
    pub points: u32,
    attributes: Ratings,
    stats: Vec<i64>,
    resistances: Ratings,
}

impl Sheet {
    pub(super) fn new(sent: &play::Sheet<'_>) -> Self {
        Self {
            level: sent.level,
            experience: sent.experience,
            next_level: sent.next_level,
            points: sent.points,
            attributes: sent.attributes.into(),
            stats: sent.stats.iter().collect(),
            resistances: sent.resistances.into(),
        }
    }

    /// An attribute with its modifiers.
    pub fn attribute(&self, attribute: impl Into<Key>) -> i32 {
        self.attributes.get(attribute.into())
    }

    /// All of them.
    pub fn attributes(&self) -> impl ExactSizeIterator<Item = (Key, i32)> {
        self.attributes.iter()
    }

    /// A stat with its modifiers.
    pub fn stat(&self, stat: Stat) -> f32 {
        self.stats.get(usize::from(stat.0)).copied().map_or(0.0, from_millionths)
    }

    /// The share of a kind of damage that is resisted. A negative one amplifies.
    pub fn resistance(&self, damage_kind: impl Into<Key>) -> f32 {
        from_millionths(self.resistances.get(damage_kind.into()).into())
    }

    /// All of them.
    pub fn resistances(&self) -> impl ExactSizeIterator<Item = (Key, f32)> {
        self.resistances.iter().map(|(key, value)| (key, from_millionths(value.into())))
    }
}

fn from_millionths(value: i64) -> f32 {
    (value as f64 / 1e6) as f32
}

/// In the server's order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Ratings(Vec<Rating>);

impl Ratings {
    pub fn get(&self, key: Key) -> i32 {
        self.0.iter().find(|rating| rating.key == key).map_or(0, |rating| rating.value)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Key, i32)> {
        self.0.iter().map(|rating| (rating.key, rating.value))
    }
}

impl From<List<'_, Rating>> for Ratings {
    fn from(list: List<'_, Rating>) -> Self {
        Self(list.iter().collect())
    }
}
