//! What characters have equipped, and what they start with.

use throng_codec::deal::{Area, Equip, Place};
use throng_codec::play::Look;
use throng_codec::{Key, Refusal};
use throng_content::schema::{self, Binds};
use throng_core::realm::words::{Outfit, Part};

use super::{check_fit, template_of};
use crate::deal::Deal;
use crate::desk::{Decided, require};
use crate::ledger::Holder;
use crate::player::Player;
use crate::rows;

pub(crate) fn equip(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    Equip { item, slot, .. }: Equip,
) -> Decided<()> {
    player.check_at_ease()?;
    let worn = worn_by(deal, &player.holder)?;
    let item = deal.lot(&player.holder, item.into())?;
    let template = template_of(deal.content, &item).ok_or(Refusal::UNKNOWN)?;
    let mut own = template.slots.iter().map(|slot| slot.key());
    let slot = match slot {
        Some(Key(wanted)) => own.find(|&slot| slot == wanted),
        None => free_slot(deal, &worn, template).or(own.next()),
    };
    let slot = slot.ok_or(Refusal::BAD_SLOT)?;
    check_fit(deal.content, player, template)?;

    put_on(deal, &player.holder, &item, template, slot)?;
    for other in &worn {
        if is_in_the_way(deal, other, template, slot) {
            let place = deal.free_cell(&player.holder, Area::BAGS)?;
            deal.alter(&player.holder, other.id, |at, _| *at = place)?;
        }
    }
    Ok(())
}

pub(crate) fn hand_out_kit(deal: &mut Deal<'_>, character: u64, look: Look) -> Decided<()> {
    let (content, holder) = (deal.content, Holder::Character(character));
    let kits = [
        content.classes.get(look.class).map(|it| &it.kit),
        content.races.get(look.race).map(|it| &it.kit),
    ];
    for stack in kits.into_iter().flatten().flatten() {
        let items = deal.fresh(stack.item, stack.count.into(), None)?;
        deal.award("welcome", character, items)?;
    }
    for item in deal.items_of(&holder)? {
        let worn = worn_by(deal, &holder)?;
        if let Some(template) = template_of(content, &item)
            && let Some(slot) = free_slot(deal, &worn, template)
        {
            put_on(deal, &holder, &item, template, slot)?;
        }
    }
    Ok(())
}

/// Tells a character's rules.
pub(crate) fn send_outfit(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    let (mut gear, mut parts) = ([Key::NONE; _], Vec::new());
    let mut worn = worn_by(deal, &Holder::Character(character))?;
    // Of two weapons, the one in the slot that it names first is swung.
    worn.sort_by_key(|item| {
        let slots = template_of(deal.content, item).map_or(&[][..], |it| &it.slots);
        slots.iter().position(|slot| slot.key() == item.place.slot)
    });
    for item in worn {
        let (Some(slot), key) = (deal.content.slots.get(item.place.slot), Key::of(&item.template))
        else {
            continue;
        };
        slot.shown.into_iter().for_each(|shown| gear[usize::from(shown)] = key);
        let is_inert = item.quality.is_broken() || deal.restrictions.items.contains(&key);
        if !is_inert && template_of(deal.content, &item).is_some() {
            parts.push(Part::new(key, 0));
            parts
                .extend(item.quality.affixes.iter().map(|it| Part::new(it.affix, it.value.into())));
        }
    }
    deal.instruct(character, &Outfit::new(gear, parts[..].into()));
    Ok(())
}

pub(super) fn worn_by(deal: &mut Deal<'_>, holder: &Holder) -> Decided<Vec<rows::Item>> {
    let mut items = deal.items_of(holder)?;
    items.retain(|item| item.place.area == Area::WORN);
    Ok(items)
}

fn put_on(
    deal: &mut Deal<'_>,
    holder: &Holder,
    item: &rows::Item,
    template: &schema::Item,
    slot: u32,
) -> Decided<()> {
    require(item.count == 1, Refusal::BAD_COUNT)?;
    deal.alter(holder, item.id, |place, quality| {
        *place = Place::new(Area::WORN, slot);
        quality.is_bound |= template.binds != Binds::Never;
    })
}

fn free_slot(deal: &Deal<'_>, worn: &[rows::Item], template: &schema::Item) -> Option<u32> {
    let mut slots = template.slots.iter().map(|slot| slot.key());
    slots.find(|&slot| !worn.iter().any(|other| is_in_the_way(deal, other, template, slot)))
}

fn is_in_the_way(deal: &Deal<'_>, worn: &rows::Item, template: &schema::Item, slot: u32) -> bool {
    let blocks = |template: &schema::Item, slot| template.blocks.iter().any(|it| it.key() == slot);
    worn.place.slot == slot
        || blocks(template, worn.place.slot)
        || template_of(deal.content, worn).is_some_and(|other| blocks(other, slot))
}
