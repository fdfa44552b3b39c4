//! What operators have switched off, to stop an exploit or to close the realm.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use throng_codec::deal::*;
use throng_codec::{Envelope, Key, Message, Refusal};
use throng_core::realm::Dismissal;

use crate::deal::Deal;
use crate::desk::{Decided, Desk, require};
use crate::player::Player;
use crate::{Role, Who, accounts, characters, items, rows, stays, vendors};

/// What operators have switched off. It binds players' requests, and not the game's own settling,
/// so nothing that is under way is lost.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restrictions {
    /// Items of these templates stay where they are, cannot be used, and give no stats.
    pub items: BTreeSet<Key>,
    /// These cannot be accepted or completed.
    pub quests: BTreeSet<Key>,
    /// These do not deal.
    pub vendors: BTreeSet<Key>,
    /// Nothing changes hands in these ways.
    pub ways: BTreeSet<Way>,
    /// Only staff may be in the world.
    pub is_in_maintenance: bool,
    /// Only staff may enter it. Those who are there stay, and can resume.
    pub is_draining: bool,
}

/// A way in which things change hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Way {
    Gifts,
    Trade,
    Mail,
    Auctions,
    Vendors,
    GuildBank,
    Crafting,
}

impl Way {
    /// Cancelling and looking belong to none.
    fn of(tag: u32) -> Option<Self> {
        Some(match tag {
            Give::TAG => Self::Gifts,
            ProposeTrade::TAG | OfferTrade::TAG | ConfirmTrade::TAG => Self::Trade,
            SendMail::TAG | TakeMail::TAG | ReturnMail::TAG => Self::Mail,
            ListAuction::TAG | PlaceBid::TAG | BuyOut::TAG => Self::Auctions,
            Browse::TAG | Buy::TAG | Sell::TAG | BuyBack::TAG => Self::Vendors,
            DepositInGuild::TAG | WithdrawFromGuild::TAG => Self::GuildBank,
            Craft::TAG => Self::Crafting,
            _ => return None,
        })
    }
}

/// Refuses a request that is switched off, and has the ledger check what it goes on to move.
pub(crate) fn police(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    request: Envelope<'_>,
) -> Decided<()> {
    deal.ledger().0.is_policed = true;
    let (off, way) = (&deal.restrictions, Way::of(request.tag));
    let quest = request.decode().map(|it: AcceptQuest| it.quest);
    let quest = quest.or_else(|_| request.decode().map(|it: CompleteQuest| it.quest));
    let vendor = (way == Some(Way::Vendors)).then(|| vendors::vendor(deal.content, player).ok());
    let is_off = way.is_some_and(|it| off.ways.contains(&it))
        || quest.is_ok_and(|it| off.quests.contains(&it))
        || vendor.flatten().is_some_and(|it| off.vendors.contains(&Key(it.key)));
    require(!is_off, Refusal::SWITCHED_OFF)
}

/// Whether a character may be selected, or may enter.
pub(crate) fn check_entry(desk: &mut Desk, character: &rows::Character) -> Decided<()> {
    let Restrictions { is_in_maintenance, is_draining, .. } = *desk.restrictions;
    if is_in_maintenance || is_draining && !stays::is_online(desk, character) {
        let role = accounts::show(accounts::find(desk, &Who::Id(character.account))?, desk).role;
        require(role > Role::Player, Refusal::MAINTENANCE)?;
    }
    Ok(())
}

/// Holds a character who is in the world to restrictions that have changed.
pub(crate) fn review(desk: &mut Desk, id: u64) -> Decided<()> {
    let Some(character) = desk.get(id)?.filter(|it| stays::is_online(desk, it)) else {
        return Ok(());
    };
    match check_entry(desk, &character) {
        Err(crate::desk::Stop::Refused(_)) => {
            characters::dismiss(desk, character, Dismissal::Maintenance);
            Ok(())
        }
        other => other.and(Deal::run(desk, "review", |deal| items::send_outfit(deal, id))),
    }
}
