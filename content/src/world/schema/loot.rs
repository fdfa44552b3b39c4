//! Loot, gathering and crafting.

use std::collections::{BTreeMap, BTreeSet};

use super::bounds::*;
use super::{Card, Item, Object, Rarity, Ref, Rules, Skill, Stack};

records! {
    /// The numbers of loot and gathering.
    Looting {
        /// The chance of each rarity for equipment that drops or is crafted. The rest is common.
        /// The stat `rare_drops` multiplies these for what drops.
        rarities: BTreeMap<Rarity, f32> = [(Rarity::Uncommon, 0.2), (Rarity::Rare, 0.06), (Rarity::Magic, 0.03), (Rarity::Legendary, 0.005)].into() => SHARE,
        /// A party that loots by roll rolls for items of this rarity or more, and takes the others by turns.
        roll_from: Rarity = Rarity::Uncommon,
        /// How long its members have to choose between need, greed and pass.
        roll_s: u32 = 60 => between(1.0, 3_600.0),
        /// Each level of a gathering skill adds this to the chance that a node or a hide yields twice.
        double_per_level: f32 = 0.01 => SHARE,
    }

    /// The numbers of crafting.
    Crafting {
        /// The share of an item's value that it costs to make, before the stat `discount`.
        cost: f32 = 0.5 => FACTOR,
        /// Each level of a recipe's skill raises the chances in `looting.rarities` by this share of them.
        rarity_per_level: f32 = 0.02 => SHARE,
    }

    /// What a creature, a chest or a node yields.
    LootTable {
        /// The least and the most gold.
        gold: [u32; 2] => AMOUNT,
        /// Those without a `group` are each rolled alone.
        rows: Vec<LootRow>,
    }

    /// One thing that may drop. Name exactly one of `item` and `table`.
    LootRow {
        /// An item.
        item: Option<Ref<Item>>,
        /// Another table, which is rolled.
        table: Option<Ref<LootTable>>,
        /// Its chance. Without one it always drops, or shares equally what the others of its group leave.
        chance: Option<f32> => SHARE,
        /// Of the rows with the same word here, at most one drops.
        group: String => bytes(MAX_ID_BYTES),
        /// The least and the most of the item, or of the rolls of the table.
        count: [u16; 2] = [1, 1] => between(1.0, 10_000.0),
        /// The item drops only for those who still need it for a quest, and for each of them.
        quest_only: bool,
    }

    /// What can be taken from a corpse with a skill, once, by one of those who may loot it.
    Hide {
        /// Required. What it yields.
        loot: Ref<LootTable>,
        /// Required. The skill that it raises.
        skill: Ref<Skill>,
        /// The level of that skill that it needs.
        skill_level: u8 => between(0.0, 255.0),
    }

    /// How an item is made. Everybody knows it, and it never fails.
    Recipe {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// Required. What it makes.
        item: Ref<Item>,
        /// How many, up to a stack.
        count: u16 = 1 => between(1.0, 10_000.0),
        /// Required. What it uses up.
        materials: Vec<Stack> => at_most(MAX_MATERIALS).count(1, MAX_MATERIALS),
        /// The object that it is made at. Without one it is made anywhere.
        station: Option<Ref<Object>>,
        /// The skill that it raises, and that improves the rarity of equipment.
        skill: Option<Ref<Skill>>,
        /// The level of that skill that it needs.
        skill_level: u8 => between(0.0, 255.0),
        /// The experience that its maker gets.
        experience: u32 => between(0.0, 1e6),
    }
}

impl LootTable {
    /// The chance of each row. Those of a group add up to one at most.
    pub fn chances(&self) -> impl Iterator<Item = (&LootRow, f32)> {
        self.rows.iter().map(|row| {
            let group = || self.rows.iter().filter(|it| it.group == row.group);
            let share = || {
                let left = 1.0 - group().filter_map(|it| it.chance).sum::<f32>();
                left / group().filter(|it| it.chance.is_none()).count() as f32
            };
            (row, row.chance.unwrap_or_else(|| if row.group.is_empty() { 1.0 } else { share() }))
        })
    }
}

impl Rules {
    /// The rows that name an item, of a loot table and of all that it refers to. Each has the
    /// chance of one way to it.
    pub fn item_rows(&self, table: Ref<LootTable>) -> Vec<(&LootRow, f32)> {
        let (mut open, mut seen) = (vec![(table, 1.0)], BTreeSet::from([table]));
        let mut rows = Vec::new();
        while let Some((table, reached)) = open.pop() {
            for (row, chance) in self.loot.get(table).into_iter().flat_map(LootTable::chances) {
                let inner = row.table.filter(|&table| seen.insert(table));
                open.extend(inner.map(|table| (table, reached * chance)));
                rows.extend(row.item.map(|_| (row, reached * chance)));
            }
        }
        rows
    }
}
