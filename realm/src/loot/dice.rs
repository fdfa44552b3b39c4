//! What a loot table yields, and what rarity and affixes an item gets.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use fastrand::Rng;
use throng_codec::Key;
use throng_codec::deal::{self, Find, Quality};
use throng_content::schema::{Affix, AffixType, Item, LootRow, LootTable, Rarity, Rules};
use throng_content::{Entry, Ref};

use crate::items::plain_quality;

/// One roll of a table. Its finds have no number and no owner yet.
#[derive(Default)]
pub(super) struct Spoils {
    pub gold: u64,
    pub finds: Vec<Find>,
    /// Those that drop only for whoever needs them.
    pub for_quests: Vec<Find>,
}

/// `luck` multiplies the chances of the rarities.
pub(super) fn spoils(rules: &Rules, random: &mut Rng, table: Ref<LootTable>, luck: f32) -> Spoils {
    let (mut spoils, mut open) = (Spoils::default(), vec![table]);
    // The checks of the content bound the tables that one can lead to.
    while let Some(table) = open.pop().and_then(|table| rules.loot.get(table)) {
        spoils.gold += u64::from(random.u32(table.gold[0]..=table.gold[1]));
        for row in dropped(random, table) {
            let mut left = u32::from(random.u16(row.count[0]..=row.count[1]));
            open.extend(
                row.table.into_iter().flat_map(|it| std::iter::repeat_n(it, left as usize)),
            );
            let Some(item) = row.item.and_then(|item| rules.items.entry(item)) else { continue };
            let finds = if row.quest_only { &mut spoils.for_quests } else { &mut spoils.finds };
            while let count @ 1.. = left.min(item.value.stack.into()) {
                let quality = quality(rules, random, &item.value, luck);
                finds.push(Find::new(0, Key(item.key), count, quality, 0));
                left -= count;
            }
        }
    }
    spoils
}

/// That of an item that drops or is crafted.
pub(crate) fn quality(rules: &Rules, random: &mut Rng, item: &Item, luck: f32) -> Quality {
    let mut quality = plain_quality(item);
    if item.has_rolled_rarity() {
        // The rarest come first, so that great luck crowds out the common ones.
        let (mut rarities, mut draw) = (rules.looting.rarities.iter().rev(), random.f64());
        let rolled = rarities.find(|&(_, &chance)| falls_within(&mut draw, chance * luck));
        let rarity = rolled.map_or(Rarity::Common, |(&rarity, _)| rarity);
        quality.rarity = deal::Rarity(rarity as u8);
        quality.affixes = affixes(rules, random, item, rarity).into_iter().collect();
    }
    quality
}

fn dropped<'t>(random: &mut Rng, table: &'t LootTable) -> Vec<&'t LootRow> {
    // Each group has one draw, which its rows divide among themselves.
    let mut draws = BTreeMap::new();
    let dropped = table.chances().filter(|&(row, chance)| match row.group.as_str() {
        "" => falls_within(&mut random.f64(), chance),
        group => falls_within(draws.entry(group).or_insert_with(|| random.f64()), chance),
    });
    dropped.map(|(row, _)| row).collect()
}

/// Whether a draw falls in the next stretch of that length. It then counts from the stretch's end.
fn falls_within(draw: &mut f64, length: f32) -> bool {
    let is_within = (0.0..length.into()).contains(draw);
    *draw -= f64::from(length);
    is_within
}

/// There are fewer if the world has too few for the item's slots.
fn affixes(rules: &Rules, random: &mut Rng, item: &Item, rarity: Rarity) -> Vec<deal::Affix> {
    let tier = rules.belongings.tier_of(item);
    let most = usize::from(tier.affixes);
    let (mut room, count) = match rarity {
        Rarity::Uncommon => ([most; 2], 1),
        Rarity::Rare => ([most.min(1); 2], 2),
        Rarity::Magic => ([most; 2], 2),
        Rarity::Legendary => ([(); 2].map(|()| random.usize(most.min(2)..=most)), 2 * most),
        _ => return Vec::new(),
    };
    let fits = |it: &&Entry<Affix>| {
        it.value.slots.is_empty() || it.value.slots.iter().any(|slot| item.slots.contains(slot))
    };
    let side = |it: &Entry<Affix>| usize::from(it.value.r#type == AffixType::Suffix);
    let mut open: Vec<_> = rules.affixes.entries().iter().filter(fits).collect();
    let mut chosen = Vec::new();
    while chosen.len() < count {
        open.retain(|it| room[side(it)] > 0);
        let total @ 1.. = open.iter().map(|it| i64::from(it.value.weight)).sum() else { break };
        let mut draw = random.i64(0..total);
        let drawn = open.iter().position(|it| {
            draw -= i64::from(it.value.weight);
            draw < 0
        });
        let affix = open.remove(drawn.expect("the draw is below the total"));
        room[side(affix)] -= 1;
        chosen.push(affix);
    }
    chosen.sort_by_key(|it| side(it));
    let [least, highest] = tier.affix_value;
    chosen.iter().map(|it| deal::Affix::new(Key(it.key), random.u16(least..=highest))).collect()
}
