//! Friends, who have both agreed to it, and who see each other come and go.

use throng_codec::deal::{Befriend, Friend, FriendSeen, Friends, Tie, Unfriend};
use throng_codec::{Message, Refusal};
use throng_core::realm::OrderKind;

use super::check_heard;
use crate::deal::Deal;
use crate::desk::{Decided, Desk, gather, require};
use crate::limits::WAITING_FRIEND_REQUESTS;
use crate::player::Player;
use crate::rows::{Character, Friendship};
use crate::{characters, stays};

impl Friendship {
    fn is(&self, tie: Tie) -> bool {
        self.tie == u32::from(tie.0)
    }
}

pub(crate) fn befriend(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    Befriend { name, .. }: Befriend<'_>,
) -> Decided<()> {
    let (me, own) = (player.id, deal.all::<Friendship>(0, player.id));
    let other = characters::called(deal, name)?.id;
    require(other != me, Refusal::ONESELF)?;
    let theirs = deal.all::<Friendship>(0, other);
    gather([check_heard(deal, me, other), check_heard(deal, other, me)].into_iter())?;
    let (own, theirs) = (own?, theirs?);

    let known = own.iter().find(|it| it.other == other);
    require(known.is_none_or(|it| it.is(Tie::ASKING)), Refusal::ALREADY_LISTED)?;
    // Requests from others take no place in the list, or strangers could fill it.
    let listed = own.iter().filter(|it| !it.is(Tie::ASKING)).count();
    require(listed < deal.content.social.friends as usize, Refusal::LIST_FULL)?;
    let waiting = theirs.iter().filter(|it| it.is(Tie::ASKING)).count();
    require(known.is_some() || waiting < WAITING_FRIEND_REQUESTS, Refusal::TOO_MANY_ASKING)?;

    let ties = if known.is_some() { [Tie::FRIEND; 2] } else { [Tie::ASKED, Tie::ASKING] };
    for ((character, other), tie) in [(me, other), (other, me)].into_iter().zip(ties) {
        deal.put(Friendship { character, other, tie: tie.0.into() });
    }
    gather([me, other].into_iter().map(|it| send(deal, it))).map(drop)
}

pub(crate) fn unfriend(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    Unfriend { character, .. }: Unfriend,
) -> Decided<()> {
    require(part(deal, player.id, character)?, Refusal::NOT_LISTED)
}

/// Says whether there was anything between the two.
pub(super) fn part(deal: &mut Deal<'_>, one: u64, other: u64) -> Decided<bool> {
    let both = gather([one, other].into_iter().map(|it| deal.all::<Friendship>(0, it)))?;
    let is_between = |it: &Friendship| [one, other].contains(&it.other);
    let between: Vec<_> = both.into_iter().flatten().filter(is_between).collect();
    between.iter().for_each(|row| deal.remove(row.clone()));
    gather(between.iter().map(|row| send(deal, row.character)))?;
    Ok(!between.is_empty())
}

pub(super) fn greet(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    if deal.all::<Friendship>(0, character)?.is_empty() { Ok(()) } else { send(deal, character) }
}

pub(super) fn erase(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    let own: Vec<Friendship> = deal.all(0, character)?;
    gather(own.iter().map(|it| part(deal, character, it.other))).map(drop)
}

/// Tells the friends of a character that has come or gone.
pub(crate) fn show(desk: &mut Desk, character: &Character) -> Decided<()> {
    let is_online = stays::is_online(desk, character);
    let friend = Friend::new(character.id, &character.name, Tie::FRIEND, is_online);
    for (tie, other) in list(desk, character.id)? {
        if tie == Tie::FRIEND && stays::is_online(desk, &other) {
            let message = FriendSeen::new(friend).encoded();
            desk.order(other.id, OrderKind::Letter { lease: None, message });
        }
    }
    Ok(())
}

fn send(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    if !deal.get(character)?.is_some_and(|it| stays::is_online(deal, &it)) {
        return Ok(());
    }
    let list = list(deal, character)?;
    let friends = list.iter().map(|(tie, it)| {
        Friend::new(it.id, &it.name, *tie, *tie == Tie::FRIEND && stays::is_online(deal, it))
    });
    let friends: Vec<_> = friends.collect();
    deal.tell(character, &Friends::new(friends[..].into()));
    Ok(())
}

fn list(desk: &mut Desk, character: u64) -> Decided<Vec<(Tie, Character)>> {
    let own: Vec<Friendship> = desk.all(0, character)?;
    let others = gather(own.iter().map(|it| desk.get::<Character>(it.other)))?;
    Ok(own.iter().zip(others).filter_map(|(it, other)| Some((Tie(it.tie as u8), other?))).collect())
}
