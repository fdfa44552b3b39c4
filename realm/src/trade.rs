//! Trades between two players. Nothing changes hands until both have confirmed one revision.

use throng_codec::Refusal;
use throng_codec::deal::{
    Area, CancelTrade, ConfirmTrade, OfferTrade, Place, ProposeTrade, Trade, TradePhase,
    TradeProposal, TradeSide,
};

use crate::deal::Deal;
use crate::desk::{Decided, Desk, gather, require};
use crate::ledger::Holder;
use crate::player::Player;
use crate::rows::{self, Trader};
use crate::social;

pub(crate) fn propose(deal: &mut Deal<'_>, player: &Player<'_>, _: ProposeTrade) -> Decided<()> {
    let partner = player.partner(deal.content)?.character;
    require(partner != 0 && partner != player.id, Refusal::NO_TARGET)?;
    let (own, other) = (deal.get::<Trader>(player.id), deal.get::<Trader>(partner));
    social::check_heard(deal, player.id, partner)?;
    let (own, other, now_s) = (own?, other?, deal.now_s);
    require(own.iter().chain(&other).all(|it| it.revision == 0), Refusal::TRADING_ALREADY)?;

    let side = Trader { character: player.id, partner, proposed_at: now_s, ..Default::default() };
    let stands_s = u64::from(deal.content.economy.proposal_s);
    match other.filter(|it| it.partner == player.id && now_s <= it.proposed_at + stands_s) {
        Some(other) => revise(deal, [side, other]),
        None => {
            require(own.is_none_or(|it| it.proposed_at != now_s), Refusal::TOO_SOON)?;
            deal.tell(partner, &TradeProposal::new(player.id, &player.name));
            tell_phase(deal, &side, TradePhase::PROPOSED);
            deal.put(side);
            Ok(())
        }
    }
}

pub(crate) fn offer(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    OfferTrade { gold, items, .. }: OfferTrade<'_>,
) -> Decided<()> {
    player.check_alive()?;
    let (holder, items) = (&player.holder, items.iter().collect::<Vec<_>>());
    require(items.len() <= deal.content.economy.trade_items.into(), Refusal::TOO_MANY_STACKS)?;
    let bags = deal.items_of(holder);
    let [own, other] = sides(deal, player.id).and_then(|sides| bags.map(|_| sides))?;
    require(gold <= deal.gold(holder)?, Refusal::NOT_ENOUGH)?;

    take_back(deal, player.id)?;
    for &item in &items {
        deal.unbound_lot(holder, item.into())?;
        deal.alter(holder, item, |place, _| place.area = Area::TRADE)?;
    }
    revise(deal, [Trader { gold, items, ..own }, other])
}

pub(crate) fn confirm(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    ConfirmTrade { revision, .. }: ConfirmTrade,
) -> Decided<()> {
    let near = player.partner(deal.content)?.character;
    let [own, other] = sides(deal, player.id)?;
    require(near == own.partner, Refusal::NO_TARGET)?;
    require(revision == own.revision, Refusal::OFFER_CHANGED)?;
    if other.has_confirmed {
        swap(deal, [own, other])
    } else {
        store(deal, [Trader { has_confirmed: true, ..own }, other])
    }
}

pub(crate) fn cancel(deal: &mut Deal<'_>, player: &Player<'_>, _: CancelTrade) -> Decided<()> {
    let own = deal.get::<Trader>(player.id)?.filter(|it| it.partner != 0);
    let own = own.ok_or(Refusal::NOT_TRADING)?;
    if own.revision != 0 {
        return end(deal, player.id);
    }
    tell_phase(deal, &own, TradePhase::CANCELLED);
    // Its time stays, so that withdrawing is no way to propose more often.
    deal.put(Trader { partner: 0, ..own });
    Ok(())
}

/// Ends a character's trade for both sides, or its proposal.
pub(crate) fn end(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    let Some(own) = deal.get::<Trader>(character)? else { return Ok(()) };
    if own.revision == 0 {
        deal.remove(own);
        return Ok(());
    }
    let ended = [character, own.partner].into_iter().map(|character| {
        let side = deal.get::<Trader>(character);
        take_back(deal, character)?;
        side?.into_iter().for_each(|side| close(deal, side, TradePhase::CANCELLED));
        Ok(())
    });
    gather(ended).map(drop)
}

/// Those of a character's open trade, its own first.
fn sides(desk: &mut Desk, character: u64) -> Decided<[Trader; 2]> {
    let own = desk.get::<Trader>(character)?.filter(|it| it.revision != 0);
    let own = own.ok_or(Refusal::NOT_TRADING)?;
    let other = desk.get(own.partner)?.ok_or(Refusal::NOT_TRADING)?;
    Ok([own, other])
}

fn swap(deal: &mut Deal<'_>, sides: [Trader; 2]) -> Decided<()> {
    let holders = sides.each_ref().map(|side| Holder::Character(side.character));
    let lots = gather(sides.iter().map(|side| offered(deal, side.character)))?;
    for ((side, holder), lots) in sides.iter().zip(&holders).zip(&lots) {
        // An operator may have taken one since.
        require(lots.len() == side.items.len(), Refusal::NOT_HELD)?;
        require(side.gold <= deal.gold(holder)?, Refusal::NOT_ENOUGH)?;
        // Their cells are for what comes in return.
        for lot in lots {
            deal.alter(holder, lot.id, |at, _| *at = Place::new(Area::TRADE, u32::MAX))?;
        }
    }
    for (from, to) in [(0, 1), (1, 0)] {
        // Only the difference moves, so that the cap holds for the result alone.
        deal.pay(&holders[from], &holders[to], sides[from].gold.saturating_sub(sides[to].gold))?;
        lots[from].iter().try_for_each(|lot| deal.hand(&holders[from], &holders[to], lot))?;
    }
    sides.into_iter().for_each(|side| close(deal, side, TradePhase::DONE));
    Ok(())
}

fn revise(deal: &mut Deal<'_>, sides: [Trader; 2]) -> Decided<()> {
    let revision = deal.next_id();
    store(deal, sides.map(|side| Trader { revision, has_confirmed: false, ..side }))
}

/// Also tells both.
fn store(deal: &mut Deal<'_>, sides: [Trader; 2]) -> Decided<()> {
    let lots = gather(sides.iter().map(|side| offered(deal, side.character)))?;
    let shown: Vec<Vec<_>> =
        lots.iter().map(|lots| lots.iter().map(rows::Item::shown).collect()).collect();
    let offers = [0, 1]
        .map(|at| TradeSide::new(sides[at].gold, shown[at][..].into(), sides[at].has_confirmed));
    for (at, side) in sides.into_iter().enumerate() {
        let trade =
            Trade::new(TradePhase::OPEN, side.partner, side.revision, offers[at], offers[1 - at]);
        deal.tell(side.character, &trade);
        deal.put(side);
    }
    Ok(())
}

fn close(deal: &mut Deal<'_>, side: Trader, phase: TradePhase) {
    tell_phase(deal, &side, phase);
    deal.remove(side);
}

fn tell_phase(deal: &mut Deal<'_>, side: &Trader, phase: TradePhase) {
    let none = TradeSide::default();
    deal.tell(side.character, &Trade::new(phase, side.partner, side.revision, none, none));
}

fn offered(deal: &mut Deal<'_>, character: u64) -> Decided<Vec<rows::Item>> {
    let mut items = deal.items_of(&Holder::Character(character))?;
    items.retain(|item| item.place.area == Area::TRADE);
    Ok(items)
}

/// They have kept their cells, so they always fit.
fn take_back(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    let holder = Holder::Character(character);
    let mut items = offered(deal, character)?.into_iter();
    items.try_for_each(|item| deal.alter(&holder, item.id, |place, _| place.area = Area::BAGS))
}
