//! Ignore lists.

use throng_codec::Refusal;
use throng_codec::deal::{Ignore, Ignored, Outcast, Unignore};

use super::{Note, friends};
use crate::characters;
use crate::deal::Deal;
use crate::desk::{Decided, Desk, gather, require};
use crate::player::Player;
use crate::rows::{Character, Snub};

/// Refuses whatever one character would put before another who ignores it.
pub(crate) fn check_heard(desk: &mut Desk, sender: u64, receiver: u64) -> Decided<()> {
    require(desk.all::<Snub>(0, receiver)?.iter().all(|it| it.other != sender), Refusal::IGNORED)
}

pub(crate) fn ignore(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    Ignore { name, .. }: Ignore<'_>,
) -> Decided<()> {
    let (other, listed) = (characters::called(deal, name), list(deal, player.id));
    let (other, listed) = (other?.id, listed?);
    require(other != player.id, Refusal::ONESELF)?;
    require(listed.iter().all(|it| it.id != other), Refusal::ALREADY_LISTED)?;
    require(listed.len() < deal.content.social.ignores as usize, Refusal::LIST_FULL)?;
    friends::part(deal, player.id, other)?;
    let made_at = deal.now_s;
    deal.put(Snub { character: player.id, other, made_at });
    send(deal, player.id)
}

pub(crate) fn unignore(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    Unignore { character, .. }: Unignore,
) -> Decided<()> {
    let snubs: Vec<Snub> = deal.all(0, player.id)?;
    deal.remove(snubs.into_iter().find(|it| it.other == character).ok_or(Refusal::NOT_LISTED)?);
    send(deal, player.id)
}

pub(super) fn greet(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    if list(deal, character)?.is_empty() { Ok(()) } else { send(deal, character) }
}

fn send(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    let listed = list(deal, character)?;
    let outcasts: Vec<_> = listed.iter().map(|it| Outcast::new(it.id, &it.name)).collect();
    deal.tell(character, &Ignored::new(outcasts[..].into()));
    deal.note(character, Note::Ignores(listed.iter().map(|it| it.id).collect()));
    Ok(())
}

/// Those who have been erased leave the list here, because any number may have ignored them.
fn list(desk: &mut Desk, character: u64) -> Decided<Vec<Character>> {
    let snubs: Vec<Snub> = desk.all(0, character)?;
    let others = gather(snubs.iter().map(|it| desk.get::<Character>(it.other)))?;
    let erased = snubs.into_iter().zip(&others).filter(|(_, other)| other.is_none());
    erased.for_each(|(snub, _)| desk.remove(snub));
    Ok(others.into_iter().flatten().collect())
}
