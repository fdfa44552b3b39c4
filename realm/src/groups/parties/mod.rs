//! Parties and raids.

pub(crate) mod bindings;
pub(crate) mod presence;

use throng_codec::Refusal;
use throng_codec::deal::{
    ConvertParty, InviteToParty, KickFromParty, LeaveParty, LootMode, PartyRoster, PassLead,
    SetLootMode,
};
use throng_content::schema::Rules;

use self::presence::{first_online, publish};
use super::{for_each, invitations, regroup, send_allegiance};
use crate::deal::Deal;
use crate::desk::{Decided, Desk, require};
use crate::player::Player;
use crate::{characters, rows, stays};

pub(crate) fn of(desk: &mut Desk, character: u64) -> Decided<Option<rows::Party>> {
    desk.get(character)?.map_or(Ok(None), |it: rows::PartyMember| desk.get(it.party))
}

pub(crate) fn invite(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    InviteToParty { name, .. }: InviteToParty<'_>,
) -> Decided<()> {
    let (invited, party) = (characters::called(deal, name), of(deal, player.id));
    let invited = invited?;
    if let Some(party) = party? {
        require(party.leader == player.id, Refusal::NOT_LEADER)?;
        check_room(deal.content, &party)?;
    }
    require(of(deal, invited.id)?.is_none(), Refusal::IN_PARTY)?;
    invitations::make(deal, player, invited, None)
}

/// A character has accepted an invitation.
pub(super) fn admit(deal: &mut Deal<'_>, character: u64, inviter: u64) -> Decided<()> {
    let (own, party, host) = (of(deal, character), of(deal, inviter), deal.get(inviter));
    require(own?.is_none(), Refusal::IN_PARTY)?;
    let (mut party, newcomers) = match party? {
        Some(party) => (party, vec![character]),
        None => {
            require(host?.is_some_and(|it| stays::is_online(deal, &it)), Refusal::OFFLINE)?;
            let (id, seed) = (super::next_id(deal)?, deal.random.u64(..));
            deal.presume_absent::<rows::Party>(0, id);
            let party = rows::Party { id, leader: inviter, seed, ..Default::default() };
            (party, vec![inviter, character])
        }
    };
    require(party.leader == inviter, Refusal::NOT_INVITED)?;
    check_room(deal.content, &party)?;
    for &character in &newcomers {
        party.members.push(character);
        deal.put(rows::PartyMember { character, party: party.id });
    }
    publish(deal, party).and(for_each(deal, &newcomers, regroup))
}

pub(crate) fn leave(deal: &mut Deal<'_>, player: &Player<'_>, _: LeaveParty) -> Decided<()> {
    let party = of(deal, player.id)?.ok_or(Refusal::NO_PARTY)?;
    remove(deal, party, player.id)
}

pub(crate) fn kick(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    KickFromParty { character, .. }: KickFromParty,
) -> Decided<()> {
    let party = led_with(deal, player, character)?;
    remove(deal, party, character)
}

pub(crate) fn pass_lead(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    PassLead { character, .. }: PassLead,
) -> Decided<()> {
    let party = led_with(deal, player, character)?;
    require(first_online(deal, &[character])?.is_some(), Refusal::OFFLINE)?;
    appoint(deal, party, character)
}

pub(crate) fn convert(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    ConvertParty { is_raid, .. }: ConvertParty,
) -> Decided<()> {
    let party = rows::Party { is_raid, ..led(deal, player)? };
    require(party.members.len() <= size(deal.content, &party), Refusal::PARTY_FULL)?;
    publish(deal, party)
}

pub(crate) fn set_loot_mode(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    SetLootMode { mode, .. }: SetLootMode,
) -> Decided<()> {
    require(LootMode::ALL.contains(&mode), Refusal::MALFORMED)?;
    let party = rows::Party { loot_mode: mode.0.into(), ..led(deal, player)? };
    publish(deal, party)
}

pub(crate) fn erase(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    of(deal, character)?.map_or(Ok(()), |party| remove(deal, party, character))
}

fn remove(deal: &mut Deal<'_>, mut party: rows::Party, character: u64) -> Decided<()> {
    let gone = if party.members.len() > 2 { vec![character] } else { party.members.clone() };
    party.members.retain(|it| !gone.contains(it));
    for &character in &gone {
        deal.get(character)?.into_iter().for_each(|it: rows::PartyMember| deal.remove(it));
        deal.tell(character, &PartyRoster::default());
    }
    match party.members.first() {
        None => deal.remove(party),
        Some(&oldest) if party.leader == character => {
            let heir = first_online(deal, &party.members)?.unwrap_or(oldest);
            appoint(deal, party, heir)?;
        }
        Some(_) => publish(deal, party)?,
    }
    for_each(deal, &gone, regroup)
}

fn appoint(deal: &mut Deal<'_>, mut party: rows::Party, leader: u64) -> Decided<()> {
    (party.leader, party.passes_at) = (leader, None);
    party.bindings.retain(|it| !it.is_lent);
    let members = party.members.clone();
    publish(deal, party).and(for_each(deal, &members, send_allegiance))
}

/// The party that the player leads.
fn led(desk: &mut Desk, player: &Player<'_>) -> Decided<rows::Party> {
    let party = of(desk, player.id)?.ok_or(Refusal::NO_PARTY)?;
    require(party.leader == player.id, Refusal::NOT_LEADER)?;
    Ok(party)
}

/// The same, if `other` is another of its members.
fn led_with(desk: &mut Desk, player: &Player<'_>, other: u64) -> Decided<rows::Party> {
    let party = led(desk, player)?;
    require(other != player.id, Refusal::ONESELF)?;
    require(party.members.contains(&other), Refusal::NOT_A_MEMBER)?;
    Ok(party)
}

fn check_room(content: &Rules, party: &rows::Party) -> Decided<()> {
    require(party.members.len() < size(content, party), Refusal::PARTY_FULL)
}

fn size(content: &Rules, party: &rows::Party) -> usize {
    usize::from(if party.is_raid { content.parties.raid_size } else { content.parties.size })
}
