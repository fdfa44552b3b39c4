//! Chat, friends and ignore lists. Speaking is decided in the [`Lounge`], and the rest on rows.

pub(crate) mod channels;
pub(crate) mod friends;
pub(crate) mod ignores;
mod lounge;
pub(crate) mod mutes;
pub(crate) mod reports;
mod speech;

pub(crate) use self::ignores::check_heard;
pub(crate) use self::lounge::{Lounge, Note};
pub(crate) use self::speech::Clock;
use crate::deal::Deal;
use crate::desk::{Decided, gather};
use crate::rows;

pub(crate) fn greet(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    let greetings = [channels::greet, friends::greet, ignores::greet, mutes::greet];
    gather(greetings.into_iter().map(|greet| greet(deal, character))).map(drop)
}

pub(crate) fn erase(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    let snubs = deal.all::<rows::Snub>(0, character);
    let subscriptions = deal.all::<rows::Subscription>(0, character);
    friends::erase(deal, character)?;
    snubs?.into_iter().for_each(|row| deal.remove(row));
    subscriptions?.into_iter().for_each(|row| deal.remove(row));
    Ok(())
}
