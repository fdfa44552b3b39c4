//! What staff do to players, beyond bans and mutes.

use throng_codec::Refusal;
use throng_core::realm::Dismissal;

use crate::deal::Deal;
use crate::desk::{Decided, Desk, gather, require};
use crate::ledger::{self, Holder};
use crate::{Account, Ban, Character, Who, accounts, characters, rows, stays};

/// A line of chat that begins with `/gm`. The realm has not checked who may give it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StaffCommand {
    /// Whose character has said it.
    pub account: u64,
    /// That character.
    pub character: u64,
    /// Its name.
    pub name: String,
    /// What follows `/gm`.
    pub words: String,
}

/// By its name, or by `id:` and its id. One that has been deleted is found too.
pub(crate) fn find_character(desk: &mut Desk, who: &str) -> Decided<Character> {
    let found = match who.strip_prefix("id:").and_then(|id| id.parse::<u64>().ok()) {
        Some(id) => desk.get(id)?,
        None => desk.find(rows::Character::NAME_KEY, crate::name_key(who))?,
    };
    let row: rows::Character = found.ok_or(Refusal::NO_SUCH_CHARACTER)?;
    Ok(Character { state: stays::saved(desk, row.id)?, ..row.into() })
}

pub(crate) fn kick(desk: &mut Desk, id: u64) -> Decided<Character> {
    let character = desk.get(id)?.filter(|it| stays::is_online(desk, it));
    Ok(characters::dismiss(desk, character.ok_or(Refusal::OFFLINE)?, Dismissal::Kicked))
}

pub(crate) fn set_frozen(desk: &mut Desk, who: &Who, is_frozen: bool) -> Decided<Account> {
    let account = rows::Account { is_frozen, ..accounts::find(desk, who)? };
    for character in desk.all::<rows::Character>(rows::Character::ACCOUNT, account.id)? {
        desk.put(rows::Character { is_frozen, ..character });
    }
    desk.put(account.clone());
    Ok(accounts::show(account, desk))
}

/// For what a character has put into the mail or up for auction.
pub(crate) fn check_thawed(desk: &mut Desk, character: u64) -> Decided<()> {
    let row = desk.get::<rows::Character>(character)?;
    require(row.is_none_or(|it| !it.is_frozen), Refusal::FROZEN)
}

/// Leaves only a number of an account, so that the journal still adds up. Its characters lose their
/// names at once, and are erased with the next chores.
pub(crate) fn erase_account(desk: &mut Desk, who: &Who) -> Decided<Account> {
    // What is frozen is evidence.
    require(!accounts::find(desk, who)?.is_frozen, Refusal::FROZEN)?;
    let ban = Ban { until_s: None, reason: "the account has been erased".into() };
    let id = accounts::set_ban(desk, who, Some(&ban))?.login.account;
    let (giver, taker) = (Holder::Account(id), Holder::sink("deletion"));
    let owned = desk.all::<rows::Character>(rows::Character::ACCOUNT, id);
    let reports = desk.all::<rows::Report>(rows::Report::ACCOUNT, id);
    let (mute, holdings) = (desk.get::<rows::Mute>(id), ledger::holdings(desk, &giver)?);
    reports?.into_iter().for_each(|report| desk.remove(report));
    mute?.into_iter().for_each(|mute| desk.remove(mute));
    for character in owned? {
        // No player can take a name with this sign.
        let (name, erase_at) = (format!("#{}", character.id), Some(desk.now_s));
        let name_key = name.clone();
        desk.put(rows::Character { name, name_key, erase_at, ..character });
    }
    Deal::run(desk, "account_deletion", |deal| {
        let balances = holdings.balances.iter();
        gather(
            balances.map(|(it, amount)| deal.pay_in(&giver, &taker, it, amount.unsigned_abs())),
        )?;
        deal.pass(&giver, &taker, &Vec::from_iter(holdings.items.iter().map(|it| it.id)))
    })?;
    let rows::Account { banned_until, ban_reason, logins, .. } =
        accounts::find(desk, &Who::Id(id))?;
    let role = crate::Role::default().to_string();
    let husk = rows::Account { id, role, banned_until, ban_reason, logins, ..Default::default() };
    desk.put(husk.clone());
    Ok(accounts::show(husk, desk))
}
