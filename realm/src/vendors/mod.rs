//! Vendors and trainers.

mod buy_back;
mod training;

use throng_codec::deal::{Browse, Buy, Sell, Ware, Wares};
use throng_codec::{Key, Refusal};
use throng_content::Entry;
use throng_content::schema::{self, Rules, Vendor};

pub(crate) use self::buy_back::{buy_back, expire};
pub(crate) use self::training::train;
use crate::deal::Deal;
use crate::desk::{Decided, gather, require};
use crate::items::{template_of, value_of};
use crate::ledger::Holder;
use crate::limits::STACKS_PER_PURCHASE;
use crate::player::{Player, times, times_down};
use crate::rows;

/// The source and the sink of all that vendors give and take.
const VENDORS: &str = "vendors";

pub(crate) fn browse(deal: &mut Deal<'_>, player: &Player<'_>, _: Browse) -> Decided<()> {
    let Entry { key, value: vendor, .. } = vendor(deal.content, player)?;
    let wares =
        gather(vendor.stock.iter().map(|ware| {
            Ok(Ware::new(Key(ware.item.key()), price(deal, player, vendor, ware, 1)?))
        }))?;
    deal.tell(player.id, &Wares::new(Key(*key), wares[..].into()));
    buy_back::tell(deal, player.id)
}

pub(crate) fn buy(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    Buy { template, count, .. }: Buy,
) -> Decided<()> {
    let vendor = &vendor(deal.content, player)?.value;
    let ware = vendor.stock.iter().find(|ware| ware.item.key() == template.0);
    let ware = ware.ok_or(Refusal::NOT_STOCKED)?;
    let stack = deal.content.items.get(template).map_or(1, |it| u32::from(it.stack));
    require((1..=STACKS_PER_PURCHASE * stack).contains(&count), Refusal::BAD_COUNT)?;

    let (sink, bags) = (Holder::sink(VENDORS), deal.items_of(&player.holder));
    deal.prepare(&[&sink, &Holder::source(VENDORS)]).and(bags)?;
    let (price, items) =
        (price(deal, player, vendor, ware, count)?, deal.fresh(template, count, None)?);
    deal.pay(&player.holder, &sink, price)?;
    deal.make(VENDORS, &player.holder, items)
}

pub(crate) fn sell(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    Sell { lot, .. }: Sell,
) -> Decided<()> {
    let (content, source) = (deal.content, Holder::source(VENDORS));
    let vendor = &vendor(content, player)?.value;
    let ready = buy_back::prepare(deal, player.id).and(deal.prepare(&[&source]));
    let lot = deal.lot(&player.holder, lot).and_then(|lot| ready.map(|()| lot))?;
    require(takes(vendor, template_of(content, &lot)), Refusal::NOT_WANTED)?;

    let price = times_down(worth(content, &lot)?, vendor.buys_at)?;
    deal.pay(&source, &player.holder, price)?;
    buy_back::keep(deal, player, &lot, price)
}

/// The one that the request is made with.
pub(crate) fn vendor<'c>(content: &'c Rules, player: &Player<'_>) -> Decided<&'c Entry<Vendor>> {
    let creature = content.creatures.get(player.partner(content)?.kind);
    Ok(creature.and_then(|it| content.vendors.entry(it.vendor?)).ok_or(Refusal::NO_TARGET)?)
}

fn takes(vendor: &Vendor, template: Option<&schema::Item>) -> bool {
    let is_named = template.is_some_and(|it| vendor.categories.contains(&it.category));
    vendor.buys && (is_named || vendor.categories.is_empty())
}

/// The value of a lot, less its wear.
fn worth(content: &Rules, lot: &rows::Item) -> Decided<u64> {
    let mut worth = u128::from(value_of(content, lot)?) * u128::from(lot.count);
    if let most @ 1.. = lot.quality.max_durability {
        worth = worth * u128::from(lot.quality.durability) / u128::from(most);
    }
    Ok(worth.try_into().or(Err(Refusal::OVER_CAP))?)
}

/// It is never less than any vendor pays for them, so that buying and selling makes no gold.
fn price(
    deal: &Deal<'_>,
    player: &Player<'_>,
    vendor: &Vendor,
    ware: &schema::Ware,
    count: u32,
) -> Decided<u64> {
    let (content, new) = (deal.content, deal.fresh(ware.item, count, None)?);
    let (template, value) = (template_of(content, &new), worth(content, &new)?);
    let asked = match ware.price {
        Some(price) => u64::from(price) * u64::from(count),
        None => times(value, vendor.sells_at)?,
    };
    let buyers = content.vendors.entries().iter().filter(|it| takes(&it.value, template));
    let best = buyers.map(|it| it.value.buys_at).fold(0.0, f32::max);
    Ok(player.discounted(asked).max(times(value, best)?))
}
