//! Wear and repairs.

use throng_codec::Refusal;
use throng_codec::deal::{Area, Broken, Repair};
use throng_content::schema::Service;
use throng_core::realm::deeds::Wore;

use super::equipment::worn_by;
use super::{template_of, value_of};
use crate::deal::Deal;
use crate::desk::{Decided, require};
use crate::ledger::Holder;
use crate::player::{Player, times};
use crate::rows;

/// Each point goes to one item that is not broken, by chance.
pub(crate) fn wear(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    Wore { dealt, taken, .. }: Wore,
) -> Decided<()> {
    let (content, mut broken) = (deal.content, Vec::new());
    let is_weapon =
        |item: &rows::Item| template_of(content, item).is_some_and(|it| it.attack.is_some());
    let (weapons, others): (Vec<_>, _) =
        worn_by(deal, &player.holder)?.into_iter().partition(is_weapon);
    for (points, mut items) in [(dealt, weapons), (taken, others)] {
        for _ in 0..points {
            items.retain(|item| item.quality.durability > 0);
            let Some(item) = deal.random.choice(&mut items) else { break };
            item.quality.durability -= 1;
            broken.extend(item.quality.is_broken().then_some(item.id));
            deal.alter(&player.holder, item.id, |_, quality| *quality = item.quality)?;
        }
    }
    if !broken.is_empty() {
        deal.tell(player.id, &Broken::new(broken[..].into()));
    }
    Ok(())
}

pub(crate) fn repair(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    Repair { item, .. }: Repair,
) -> Decided<()> {
    let (content, holder) = (deal.content, &player.holder);
    player.check_service(content, Service::Repair)?;
    let mut items = match item {
        Some(id) => vec![deal.lot_anywhere(holder, id.into())?],
        None => worn_by(deal, holder)?,
    };
    let is_at_hand = |item: &rows::Item| [Area::BAGS, Area::WORN].contains(&item.place.area);
    require(items.iter().all(is_at_hand), Refusal::NOT_IN_BAGS)?;
    items.retain(|item| item.quality.durability < item.quality.max_durability);
    require(!items.is_empty(), Refusal::NOT_WORN_OUT)?;

    let mut cost = 0;
    for item in items {
        let most = u64::from(item.quality.max_durability);
        let points = most - u64::from(item.quality.durability);
        cost += times(value_of(content, &item)? * points, content.belongings.repair_cost)?
            .div_ceil(most);
        let most = (most - times(points, content.belongings.repair_loss)?).max(1) as u16;
        deal.alter(holder, item.id, |_, it| (it.durability, it.max_durability) = (most, most))?;
    }
    deal.pay(holder, &Holder::sink("repairs"), player.discounted(cost))
}
