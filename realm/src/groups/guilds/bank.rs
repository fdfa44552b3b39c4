//! A guild's bank.

use throng_codec::Refusal;
use throng_codec::deal::{
    Area, DepositInGuild, GuildBank, OpenGuildBank, Permissions, WithdrawFromGuild,
};
use throng_content::schema::Service;

use super::{MASTER, Seat, log};
use crate::deal::Deal;
use crate::desk::{Decided, require};
use crate::ledger::{self, Holder};
use crate::player::Player;
use crate::{mail, rows};

const DAY_S: u64 = 86_400;

pub(crate) fn open(deal: &mut Deal<'_>, player: &Player<'_>, _: OpenGuildBank) -> Decided<()> {
    player.check_service(deal.content, Service::Bank)?;
    show(deal, player)
}

pub(crate) fn deposit(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    DepositInGuild { gold, lot, .. }: DepositInGuild,
) -> Decided<()> {
    require(gold > 0 || lot.is_some(), Refusal::NOTHING_MOVES)?;
    let (Seat { guild, .. }, bank) = approach(deal, player, Permissions::DEPOSIT)?;
    let lot = lot.map(|lot| deal.unbound_lot(&player.holder, lot)).transpose()?;
    deal.pay(&player.holder, &bank, gold)?;
    if let Some(lot) = &lot {
        deal.stow([&player.holder, &bank], lot.clone(), Area::BANK)?;
    }
    log::write(deal, guild, player, true, gold, lot)?;
    show(deal, player)
}

pub(crate) fn withdraw(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    WithdrawFromGuild { gold, lot, .. }: WithdrawFromGuild,
) -> Decided<()> {
    require(gold > 0 || lot.is_some(), Refusal::NOTHING_MOVES)?;
    let (seat, bank) = approach(deal, player, Permissions::WITHDRAW)?;
    let lot = lot.map(|lot| deal.lot_anywhere(&bank, lot)).transpose()?;
    let mut takings = takings(deal, player.id)?;
    let (stacks, (gold_left, stacks_left)) = (u32::from(lot.is_some()), left(&seat, &takings));
    require(gold <= gold_left && stacks <= stacks_left, Refusal::DAILY_LIMIT)?;
    deal.pay(&bank, &player.holder, gold)?;
    if let Some(lot) = &lot {
        deal.hand(&bank, &player.holder, lot)?;
    }
    takings.gold_taken = takings.gold_taken.saturating_add(gold);
    takings.stacks_taken = takings.stacks_taken.saturating_add(stacks);
    deal.put(takings);
    log::write(deal, seat.guild, player, false, gold, lot)?;
    show(deal, player)
}

/// The heir is mailed the gold and the items. What nobody inherits waits in the guild's
/// [estate](Holder::estate), as does a currency that prices are no longer in.
pub(super) fn empty(deal: &mut Deal<'_>, guild: u64, heir: Option<u64>) -> Decided<()> {
    let (bank, estate) = (Holder::Guild(guild), Holder::estate(guild));
    let taker = if heir.is_some() { mail::escrow() } else { estate.clone() };
    let items = deal.items_of(&bank);
    deal.prepare(&[&taker])?;
    let mut ids = Vec::new();
    for item in items? {
        ids.push(deal.set_aside(&bank, &taker, &item)?);
    }
    if let Some(heir) = heir {
        let gold = deal.gold(&bank)?;
        deal.pay(&bank, &taker, gold)?;
        mail::post_for_game(deal, heir, "guild_bank", gold, &ids)?;
    }
    for (currency, amount) in ledger::holdings(deal, &bank)?.balances {
        deal.pay_in(&bank, &estate, &currency, amount.unsigned_abs())?;
    }
    Ok(())
}

/// Checks that the player may deal with its guild's bank, and asks for what both of them hold.
fn approach(deal: &mut Deal<'_>, player: &Player<'_>, permission: u32) -> Decided<(Seat, Holder)> {
    player.check_service(deal.content, Service::Bank)?;
    let own = takings(deal, player.id).and(deal.items_of(&player.holder));
    let seat = Seat::permitted(deal, player.id, permission)?;
    let bank = Holder::Guild(seat.guild.id);
    deal.items_of(&bank).and(own)?;
    Ok((seat, bank))
}

fn show(deal: &mut Deal<'_>, player: &Player<'_>) -> Decided<()> {
    let seat = Seat::of(deal, player.id)?;
    let bank = Holder::Guild(seat.guild.id);
    let held = deal.items_of(&bank)?;
    let items: Vec<_> = held.iter().map(rows::Item::shown).collect();
    let (gold, cells) = (deal.gold(&bank)?, deal.content.guilds.bank_cells);
    let (gold_left, stacks_left) = left(&seat, &takings(deal, player.id)?);
    deal.tell(player.id, &GuildBank::new(gold, cells, items[..].into(), gold_left, stacks_left));
    Ok(())
}

/// The gold and the stacks that a member may still take today.
fn left(seat: &Seat, takings: &rows::Takings) -> (u64, u32) {
    let Some(rank) = seat.rank().filter(|_| seat.may(Permissions::WITHDRAW)) else { return (0, 0) };
    let (gold, stacks) =
        if rank.standing == MASTER { (0, 0) } else { (takings.gold_taken, takings.stacks_taken) };
    (rank.gold_per_day.saturating_sub(gold), rank.stacks_per_day.saturating_sub(stacks))
}

/// Those of today.
fn takings(deal: &mut Deal<'_>, character: u64) -> Decided<rows::Takings> {
    let taken_on = deal.now_s / DAY_S;
    let stored = deal.get::<rows::Takings>(character)?.filter(|it| it.taken_on == taken_on);
    Ok(stored.unwrap_or(rows::Takings { character, taken_on, ..Default::default() }))
}

pub(crate) fn erase(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    deal.get::<rows::Takings>(character)?.into_iter().for_each(|takings| deal.remove(takings));
    Ok(())
}
