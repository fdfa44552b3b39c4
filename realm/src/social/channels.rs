//! Named channels. One is no more than its members, who stay in it from login to login.

use throng_codec::Refusal;
use throng_codec::deal::{Channels, JoinChannel, LeaveChannel};

use super::Note;
use crate::deal::Deal;
use crate::desk::{Decided, require};
use crate::names::{Name, name_key};
use crate::player::Player;
use crate::rows::Subscription;

pub(crate) fn join(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    JoinChannel { name, .. }: JoinChannel<'_>,
) -> Decided<()> {
    let channel = Name::of_character(name)?.key;
    let joined: Vec<Subscription> = deal.all(0, player.id)?;
    require(joined.iter().all(|it| it.channel != channel), Refusal::ALREADY_LISTED)?;
    require(joined.len() < deal.content.social.channels as usize, Refusal::LIST_FULL)?;
    let made_at = deal.now_s;
    deal.put(Subscription { character: player.id, channel, made_at });
    send(deal, player.id)
}

pub(crate) fn leave(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    LeaveChannel { name, .. }: LeaveChannel<'_>,
) -> Decided<()> {
    let (channel, joined) = (name_key(name), deal.all::<Subscription>(0, player.id)?);
    deal.remove(joined.into_iter().find(|it| it.channel == channel).ok_or(Refusal::NOT_LISTED)?);
    send(deal, player.id)
}

pub(super) fn greet(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    if deal.all::<Subscription>(0, character)?.is_empty() { Ok(()) } else { send(deal, character) }
}

fn send(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    let joined: Vec<Subscription> = deal.all(0, character)?;
    let names: Vec<_> = joined.iter().map(|it| it.channel.as_str()).collect();
    deal.tell(character, &Channels::new(names[..].into()));
    deal.note(character, Note::Channels(joined.into_iter().map(|it| it.channel).collect()));
    Ok(())
}
