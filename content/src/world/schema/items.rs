//! Items, and where characters keep them.

use std::collections::BTreeMap;

use super::bounds::*;
use super::{Attribute, Card, Class, Modifier, Ref, Spell};

choices! {
    /// How rare an item is.
    Rarity {
        /// It has no affix.
        Common,
        /// It has one.
        Uncommon,
        /// It has a prefix and a suffix.
        Rare,
        /// It has any two.
        Magic,
        /// It has two of each or more, as its tier allows.
        Legendary,
        /// It has only the modifiers of its template, and is never rolled.
        Unique,
    }

    /// When an item binds to a character, after which nobody else can get it.
    Binds {
        /// It never does.
        Never,
        /// When it is first equipped.
        Equip,
        /// When it first reaches a character's bags.
        Pickup,
    }

    /// Where an affix stands in an item's name.
    AffixType {
        /// Before it.
        Prefix,
        /// After it.
        Suffix,
    }

    /// What a creature or an object does for players within `combat.talk_range_m`.
    Service {
        /// It opens their own bank, and their guild's.
        Bank,
        /// It repairs items.
        Repair,
        /// It sends mail, and hands out what is attached.
        Mail,
        /// It is the auction house.
        Auctions,
    }
}

records! {
    /// The numbers of bags, wear and repairs.
    Belongings {
        /// The currency that prices and fees are in.
        currency: String = "gold".into() => bytes(MAX_ID_BYTES),
        /// The stacks that a character carries without a bag.
        bag_cells: u16 = 24 => CELLS,
        /// Those that its bank holds.
        bank_cells: u16 = 48 => CELLS,
        /// Those that an account holds for all of its characters.
        account_cells: u16 = 48 => CELLS,
        /// Players can give to anybody and use their account's holdings, from anywhere and without a fee.
        gifts: bool = true,
        /// The chance that a hit wears an item by one: a weapon of whoever deals it, and other equipment of whoever takes it.
        wear_chance: f32 = 0.1 => SHARE,
        /// The share of its value that it costs to repair a broken item. Less wear costs less.
        repair_cost: f32 = 0.25 => FACTOR,
        /// The share of the repaired points that an item loses of its most durability, rounded up.
        repair_loss: f32 = 0.05 => SHARE,
        /// Multiplies an item's value by its rarity.
        values: BTreeMap<Rarity, f32> = [(Rarity::Uncommon, 1.5), (Rarity::Rare, 2.5), (Rarity::Magic, 3.0), (Rarity::Legendary, 8.0)].into() => FACTOR,
        /// The tiers, from T0. Without any, the nine of the starter world hold.
        tiers: Vec<Tier> => at_most(MAX_TIERS),
    }

    /// What items of one tier are like.
    Tier {
        /// Required. The level that they need.
        level: u8 = 1 => LEVEL,
        /// Required. The least and the most that an affix of theirs is worth.
        affix_value: [u16; 2] = [1, 1] => between(1.0, 10_000.0),
        /// Required. The most prefixes, and as many suffixes.
        affixes: u8 = 1 => between(0.0, 5.0),
    }

    /// A place on a character for one item.
    Slot {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// Which of the six parts of the field `gear` shows its item to others, from 0.
        shown: Option<u8> => between(0.0, (SHOWN_SLOTS - 1) as f64),
    }

    /// A kind of item.
    Item {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// A heading, by which auctions are searched.
        category: String => bytes(MAX_ID_BYTES),
        /// Its tier.
        tier: u8 => between(0.0, (MAX_TIERS - 1) as f64),
        /// Its rarity, if that is not rolled. Only equipment is ever rolled.
        rarity: Option<Rarity>,
        /// What one is worth. Prices, fees and repairs follow from it.
        value: u32 => AMOUNT,
        /// How many share a cell.
        stack: u16 = 1 => between(1.0, 10_000.0),
        /// When it binds.
        binds: Binds,
        /// The level needed to equip or use it. Without one that is its tier's.
        level: Option<u8> => LEVEL,
        /// The classes that can. Without any, all can.
        classes: Vec<Ref<Class>>,
        /// The attributes needed for that.
        attributes: BTreeMap<Ref<Attribute>, u16> => POINTS,
        /// The slots that it can be equipped in.
        slots: Vec<Ref<Slot>> => at_most(MAX_SLOTS),
        /// Other slots that must then be empty, as for a two-handed weapon.
        blocks: Vec<Ref<Slot>> => at_most(MAX_SLOTS),
        /// What it gives while it is equipped and not broken.
        modifiers: Vec<Modifier> => MODIFIERS,
        /// It is a weapon, and this is then its bearer's auto-attack.
        attack: Option<Ref<Spell>>,
        /// It is a bag, and then adds this many cells.
        cells: u16 => between(0.0, MAX_BAG_CELLS as f64),
        /// Its durability when new. Without one it never wears.
        durability: Option<u16> => between(1.0, 10_000.0),
        /// It is a consumable, whose user gets this spell's `effects`.
        spell: Option<Ref<Spell>>,
        /// Its user can then use no consumable for so long.
        cooldown_s: u32 => SECONDS,
    }

    /// A prefix or a suffix.
    Affix {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// Required. Which it is.
        r#type: AffixType,
        /// Required. What each point of its value adds. They cannot multiply.
        modifiers: Vec<Modifier> => MODIFIERS,
        /// It is rolled only for items that fit one of these. Without any it is for all.
        slots: Vec<Ref<Slot>> => at_most(MAX_SLOTS),
        /// How likely it is beside the others.
        weight: u16 = 1 => between(1.0, 10_000.0),
    }

    /// So many of an item.
    Stack {
        /// Required. The item.
        item: Ref<Item>,
        /// How many.
        count: u16 = 1 => between(1.0, 10_000.0),
    }
}

const fn tier(level: u8, affix_value: [u16; 2], affixes: u8) -> Tier {
    Tier { level, affix_value, affixes }
}

const USUAL_TIERS: &[Tier] = &[
    tier(1, [1, 5], 1),
    tier(11, [1, 10], 1),
    tier(21, [6, 15], 2),
    tier(31, [11, 20], 2),
    tier(41, [16, 25], 3),
    tier(51, [21, 30], 3),
    tier(61, [26, 35], 4),
    tier(71, [31, 40], 4),
    tier(81, [36, 50], 5),
];

impl Item {
    /// Whether each that drops or is crafted gets a rarity by chance.
    pub fn has_rolled_rarity(&self) -> bool {
        self.rarity.is_none() && !self.slots.is_empty()
    }
}

impl Belongings {
    /// The tiers that hold. There is at least one.
    pub fn tiers(&self) -> &[Tier] {
        if self.tiers.is_empty() { USUAL_TIERS } else { &self.tiers }
    }

    /// The tier of an item.
    pub fn tier_of(&self, item: &Item) -> &Tier {
        let tiers = self.tiers();
        &tiers[usize::from(item.tier).min(tiers.len() - 1)]
    }

    /// The level needed to equip or use an item.
    pub fn level_of(&self, item: &Item) -> u8 {
        item.level.unwrap_or(self.tier_of(item).level)
    }
}
