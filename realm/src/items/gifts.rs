//! Players give each other currency and items.

use throng_codec::Refusal;
use throng_codec::deal::Give;

use crate::deal::Deal;
use crate::desk::{Decided, gather, require};
use crate::ledger::Holder;
use crate::limits::MOVES;
use crate::names::check_label;
use crate::player::Player;
use crate::{characters, social};

pub(crate) fn give(deal: &mut Deal<'_>, player: &Player<'_>, gift: Give<'_>) -> Decided<()> {
    require(deal.content.belongings.gifts, Refusal::SWITCHED_OFF)?;
    let (account, items) = (Holder::Account(player.account), gift.items.iter().count());
    require(items + usize::from(gift.amount > 0) <= MOVES, Refusal::TOO_LARGE)?;
    let giver = if gift.from_account { account.clone() } else { player.holder.clone() };
    let taker = match gift.to {
        Some(name) => Holder::Character(characters::called(deal, name)?.id),
        None => account,
    };
    require(giver != taker && (gift.amount > 0 || items > 0), Refusal::NOTHING_MOVES)?;
    let lots = gather(gift.items.iter().map(|id| deal.unbound_lot(&giver, id.into())));
    let heard = match taker {
        Holder::Character(taker) => social::check_heard(deal, player.id, taker),
        _ => Ok(()),
    };
    deal.prepare(&[&giver, &taker]).and(heard)?;
    if gift.amount > 0 {
        check_label(gift.currency)?;
        deal.pay_in(&giver, &taker, gift.currency, gift.amount)?;
    }
    lots?.iter().try_for_each(|lot| deal.hand(&giver, &taker, lot))
}
