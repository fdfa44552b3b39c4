//! Sorting, banking, using and throwing away.

use throng_codec::deal::{Area, Consume, Destroy, Lot, Place, Shift};
use throng_codec::{Key, Refusal};
use throng_content::schema::Service;
use throng_core::realm::words::Boon;

use super::bags::is_alike;
use super::{check_fit, template_of};
use crate::deal::Deal;
use crate::desk::{Decided, require};
use crate::ledger::Holder;
use crate::player::Player;
use crate::rows;

pub(crate) fn shift(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    Shift { lot, area, slot, .. }: Shift,
) -> Decided<()> {
    let (holder, sides) = (&player.holder, [&player.holder; 2]);
    require([Area::BAGS, Area::BANK].contains(&area), Refusal::BAD_SLOT)?;
    let items = deal.items_of(holder)?;
    let lot = deal.lot_anywhere(holder, lot)?;
    require(lot.place.area != Area::TRADE, Refusal::NOT_IN_BAGS)?;
    if [area, lot.place.area].contains(&Area::BANK) {
        player.check_service(deal.content, Service::Bank)?;
    }
    if lot.place.area == Area::WORN {
        player.check_at_ease()?;
        // It may be a bag.
        deal.filled.extend(
            template_of(deal.content, &lot)
                .filter(|it| it.cells > 0)
                .map(|_| (holder.clone(), Area::BAGS)),
        );
    }

    let is_whole = items.iter().any(|it| (it.id, it.count) == (lot.id, lot.count));
    let Some(place) = slot.map(|slot| Place::new(area, slot)) else {
        if lot.place.area != area {
            return deal.stow(sides, lot, area);
        }
        require(!is_whole, Refusal::NOTHING_MOVES)?;
        let place = deal.free_cell(holder, area)?;
        return deal.put_down(sides, lot, place).map(drop);
    };
    require((place.slot as usize) < deal.cells(holder, area, &items), Refusal::BAD_SLOT)?;
    require(place != lot.place, Refusal::NOTHING_MOVES)?;
    let is_offered =
        |it: &rows::Item| area == Area::BAGS && it.place == Place::new(Area::TRADE, place.slot);
    require(!items.iter().any(is_offered), Refusal::BAD_SLOT)?;
    match items.into_iter().find(|it| it.place == place) {
        Some(stack) if is_alike(&stack, &lot) && stack.count < deal.stack_of(&lot) => {
            let count = lot.count.min(deal.stack_of(&lot) - stack.count);
            let (posting, desk) = deal.ledger();
            posting.pour(desk, sides, Some(lot.id), count, Some(stack)).map(drop)
        }
        Some(other) => {
            require(is_whole && lot.place.area != Area::WORN, Refusal::BAD_SLOT)?;
            deal.alter(holder, other.id, |at, _| *at = lot.place)?;
            deal.alter(holder, lot.id, |at, _| *at = place)
        }
        None => {
            deal.filled
                .extend((!is_whole || lot.place.area != area).then(|| (holder.clone(), area)));
            deal.put_down(sides, lot, place).map(drop)
        }
    }
}

pub(crate) fn consume(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    Consume { item, .. }: Consume,
) -> Decided<()> {
    player.check_alive()?;
    require(!player.situation.is_helpless, Refusal::STUNNED)?;
    let one = deal.lot(&player.holder, Lot::new(item, 1))?;
    let template = template_of(deal.content, &one).ok_or(Refusal::UNKNOWN)?;
    let spell = template.spell.ok_or(Refusal::NOT_CONSUMABLE)?;
    check_fit(deal.content, player, template)?;
    let character: rows::Character = deal.get(player.id)?.ok_or(Refusal::NO_SUCH_CHARACTER)?;
    require(deal.now_s >= character.sated_until, Refusal::TOO_SOON)?;
    let sated_until = deal.now_s + u64::from(template.cooldown_s);
    deal.put(rows::Character { sated_until, ..character });

    deal.set_aside(&player.holder, &Holder::sink("consumed"), &one)?;
    let mut boon = Boon::default();
    (boon.cause, boon.effect) = (Key::of(&one.template), Key(spell.key()));
    deal.grant(player.id, boon);
    Ok(())
}

pub(crate) fn destroy(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    Destroy { lot, .. }: Destroy,
) -> Decided<()> {
    let lot = deal.lot(&player.holder, lot)?;
    deal.set_aside(&player.holder, &Holder::sink("destroyed"), &lot).map(drop)
}
