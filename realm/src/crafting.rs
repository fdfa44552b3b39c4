//! Crafting. It never fails: a craft that is not refused makes its items.

use throng_codec::deal::{Craft, ListRecipes, Recipes};
use throng_codec::{Key, Refusal};
use throng_core::realm::words::Boon;

use crate::deal::Deal;
use crate::desk::{Decided, require};
use crate::ledger::Holder;
use crate::limits::CRAFTS_PER_REQUEST;
use crate::player::{Player, times};
use crate::{loot, quests};

/// The source of what is made, and the sink of what that costs.
const CRAFTING: &str = "crafting";

pub(crate) fn list(deal: &mut Deal<'_>, player: &Player<'_>, _: ListRecipes) -> Decided<()> {
    let recipes: Vec<_> = deal.content.recipes.entries().iter().map(|it| Key(it.key)).collect();
    deal.tell(player.id, &Recipes::new(recipes[..].into()));
    Ok(())
}

pub(crate) fn craft(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    Craft { recipe: key, times: crafts, .. }: Craft,
) -> Decided<()> {
    let (content, holder, sink) = (deal.content, &player.holder, Holder::sink(CRAFTING));
    let recipe = content.recipes.get(key).ok_or(Refusal::UNKNOWN)?;
    let item = content.items.get(recipe.item).ok_or(Refusal::UNKNOWN)?;
    require((1..=CRAFTS_PER_REQUEST).contains(&crafts), Refusal::BAD_COUNT)?;
    player.check_at_ease()?;
    if let Some(station) = recipe.station {
        require(player.reach(content)?.kind.0 == station.key(), Refusal::NO_TARGET)?;
    }
    let level = recipe.skill.map_or(0, |skill| player.situation.skill(skill));
    require(level >= recipe.skill_level.into(), Refusal::SKILL_TOO_LOW)?;

    let made = crafts * u32::from(recipe.count);
    let counted = quests::crafted(deal, player.id, Key(recipe.item.key()), made);
    let bags = deal.items_of(holder);
    deal.prepare(&[&sink, &Holder::source(CRAFTING)]).and(bags).and(counted)?;
    for material in &recipe.materials {
        let count = crafts * u32::from(material.count);
        require(deal.count_of(holder, material.item)? >= count.into(), Refusal::NO_MATERIALS)?;
        deal.use_up(holder, material.item, count, CRAFTING)?;
    }
    let cost = times(u64::from(item.value) * u64::from(made), content.crafting.cost)?;
    deal.pay(holder, &sink, player.discounted(cost))?;
    for _ in 0..crafts {
        let luck = 1.0 + content.crafting.rarity_per_level * level as f32;
        let quality = loot::quality(content, &mut deal.random, item, luck);
        let items = deal.fresh(recipe.item, recipe.count.into(), Some(quality))?;
        deal.make(CRAFTING, holder, items)?;
    }
    let mut boon = Boon::default();
    (boon.cause, boon.experience) = (key, crafts * recipe.experience);
    (boon.skill, boon.uses) = (Key(recipe.skill.map_or(0, u32::from)), crafts);
    deal.grant(player.id, boon);
    Ok(())
}
