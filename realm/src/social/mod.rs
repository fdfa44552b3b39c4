//! Chat, friends and ignore lists. Speaking is decided in the [`Lounge`], and the rest on rows.

pub(crate) mod channels;
pub(crate) mod friends;
pub(crate) mod ignores;
mod lounge;
pub(crate) mod mutes;
pub(crate) mod reports;
mod speech;

use throng_codec::deal::Permissions;

pub(crate) use self::ignores::check_heard;
pub(crate) use self::lounge::{Lounge, Note};
pub(crate) use self::speech::Clock;
pub(crate) use self::speech::check_line;
use crate::deal::Deal;
use crate::desk::{Decided, gather};
use crate::{groups, rows};

pub(crate) fn greet(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    let greetings = [channels::greet, friends::greet, ignores::greet, mutes::greet, regroup];
    gather(greetings.into_iter().map(|greet| greet(deal, character))).map(drop)
}

/// Tells the lounge of a character's party, guild and rank.
pub(crate) fn regroup(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    let may_speak = groups::guilds::may(deal, character, Permissions::SPEAK);
    let (party, guild) = groups::badge_of(deal, character)?;
    deal.note(character, Note::Groups { party, guild, may_address_guild: may_speak? });
    Ok(())
}

pub(crate) fn erase(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    let snubs = deal.all::<rows::Snub>(0, character);
    let subscriptions = deal.all::<rows::Subscription>(0, character);
    friends::erase(deal, character)?;
    snubs?.into_iter().for_each(|row| deal.remove(row));
    subscriptions?.into_iter().for_each(|row| deal.remove(row));
    Ok(())
}
