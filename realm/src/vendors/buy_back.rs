//! What has been sold stays in an escrow for a while.

use throng_codec::Refusal;
use throng_codec::deal::{BuyBack, BuyBacks, SoldItem};

use super::VENDORS;
use crate::deal::Deal;
use crate::desk::{Decided, Desk, gather};
use crate::ledger::{self, Holder};
use crate::limits::SETTLEMENTS_PER_ROUND;
use crate::player::Player;
use crate::rows;

fn escrow() -> Holder {
    Holder::Escrow("buy_back".into())
}

pub(crate) fn buy_back(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    BuyBack { item, .. }: BuyBack,
) -> Decided<()> {
    super::vendor(deal.content, player)?;
    let bags = deal.items_of(&player.holder);
    prepare(deal, player.id).and(bags)?;
    let sale = sales(deal, player.id)?.into_iter().find(|(sale, _)| sale.item == item);
    let (sale, lot) = sale.ok_or(Refusal::NOT_STOCKED)?;
    deal.pay_in(&player.holder, &Holder::sink(VENDORS), &sale.currency, sale.price)?;
    deal.hand(&escrow(), &player.holder, &lot)?;
    deal.remove(sale);
    tell(deal, player.id)
}

/// Says whether there may be more to do.
pub(crate) fn expire(desk: &mut Desk) -> Decided<bool> {
    desk.settle(rows::Sale::EXPIRES_AT, SETTLEMENTS_PER_ROUND, "buy_back_ended", forfeit)
}

pub(super) fn prepare(deal: &mut Deal<'_>, seller: u64) -> Decided<()> {
    let sales = sales(deal, seller).map(drop);
    deal.prepare(&[&escrow(), &Holder::sink(VENDORS)]).and(sales)
}

/// Takes a lot that has been paid for. The oldest sales make room.
pub(super) fn keep(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    lot: &rows::Item,
    price: u64,
) -> Decided<()> {
    let economy = &deal.content.economy;
    let earlier: Vec<rows::Sale> = deal.all(rows::Sale::SELLER, player.id)?;
    let pushed_out = earlier.into_iter().rev().skip(usize::from(economy.buy_backs) - 1);
    gather(pushed_out.map(|sale| forfeit(deal, sale)))?;

    let item = deal.set_aside(&player.holder, &escrow(), lot)?;
    let (id, expires_at) = (deal.next_id(), deal.now_s + u64::from(economy.buy_back_s));
    let currency = deal.content.belongings.currency.clone();
    deal.put(rows::Sale { id, seller: player.id, item, currency, price, expires_at });
    tell(deal, player.id)
}

pub(super) fn tell(deal: &mut Deal<'_>, seller: u64) -> Decided<()> {
    let (sales, lots): (Vec<_>, Vec<_>) = sales(deal, seller)?.into_iter().unzip();
    let sold = sales.iter().zip(&lots);
    let sold: Vec<_> = sold
        .map(|(sale, lot)| SoldItem::new(lot.shown(), sale.price, sale.expires_at - deal.now_s))
        .collect();
    deal.tell(seller, &BuyBacks::new(sold[..].into()));
    Ok(())
}

/// Those that can still be undone, oldest first, each with its lot.
fn sales(desk: &mut Desk, seller: u64) -> Decided<Vec<(rows::Sale, rows::Item)>> {
    let mut sales: Vec<rows::Sale> = desk.all(rows::Sale::SELLER, seller)?;
    sales.retain(|sale| sale.expires_at > desk.now_s);
    gather(sales.into_iter().map(|it| ledger::held(desk, &escrow(), it.item).map(|lot| (it, lot))))
}

fn forfeit(deal: &mut Deal<'_>, sale: rows::Sale) -> Decided<()> {
    deal.pass(&escrow(), &Holder::sink(VENDORS), &[sale.item])?;
    deal.remove(sale);
    Ok(())
}
