//! Items: bags, equipment, consumables, wear and gifts. [`bags`] has what other features move them with.

mod bags;
mod equipment;
mod gifts;
mod handling;
mod wear;

use throng_codec::Refusal;
use throng_codec::deal::{Quality, Rarity};
use throng_content::key_of;
use throng_content::schema::{self, Rules};

pub(crate) use self::bags::is_alike;
pub(crate) use self::equipment::{equip, hand_out_kit, send_outfit};
pub(crate) use self::gifts::give;
pub(crate) use self::handling::{consume, destroy, shift};
pub(crate) use self::wear::{repair, wear};
use crate::desk::{Decided, require};
use crate::player::{Player, times};
use crate::rows;

/// Today's content may lack it. The item can then be kept and moved, but not used.
pub(crate) fn template_of<'c>(content: &'c Rules, item: &rows::Item) -> Option<&'c schema::Item> {
    content.items.get(key_of(&item.template))
}

/// That of a new item whose rarity is not rolled.
pub(crate) fn plain_quality(template: &schema::Item) -> Quality {
    let (rarity, durability) =
        (template.rarity.unwrap_or_default(), template.durability.unwrap_or(0));
    Quality::new(Rarity(rarity as u8), false, durability, durability, Default::default())
}

/// What one of a stack is worth.
pub(crate) fn value_of(content: &Rules, item: &rows::Item) -> Decided<u64> {
    let Some(template) = template_of(content, item) else { return Ok(0) };
    let rarity = schema::Rarity::ALL.get(usize::from(item.quality.rarity.0));
    // A rarity that the template names is in its value already.
    let factor = rarity
        .filter(|_| template.rarity.is_none())
        .and_then(|it| content.belongings.values.get(it));
    times(template.value.into(), factor.copied().unwrap_or(1.0))
}

/// Whether a player may equip or use it.
fn check_fit(content: &Rules, player: &Player<'_>, template: &schema::Item) -> Decided<()> {
    let situation = &player.situation;
    require(situation.level >= content.belongings.level_of(template), Refusal::LEVEL_TOO_LOW)?;
    let is_of_class = template.classes.iter().any(|class| class.key() == situation.class.0);
    require(is_of_class || template.classes.is_empty(), Refusal::WRONG_CLASS)?;
    let mut needs = template.attributes.iter();
    let is_able = needs.all(|(&attribute, &least)| situation.attribute(attribute) >= least.into());
    require(is_able, Refusal::ATTRIBUTE_TOO_LOW)
}
