//! Parties and guilds, and what the two have in common.

pub(crate) mod guilds;
pub(crate) mod invitations;
pub(crate) mod parties;

use throng_codec::Refusal;
use throng_core::realm::words::Allegiance;

use crate::deal::Deal;
use crate::desk::{Decided, Desk, gather, require};
use crate::rows;

/// The ids of a character's party and its guild. Zero is none.
pub(crate) fn badge_of(desk: &mut Desk, character: u64) -> Decided<(u32, u32)> {
    let party = desk.get::<rows::PartyMember>(character);
    let guild = desk.get::<rows::GuildMember>(character)?;
    Ok((party?.map_or(0, |it| it.party as u32), guild.map_or(0, |it| it.guild as u32)))
}

/// Follows every change of a character's membership or rank.
pub(crate) fn regroup(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    let noted = crate::social::regroup(deal, character);
    send_allegiance(deal, character).and(noted)
}

pub(crate) fn send_allegiance(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    let (party, guild) = (parties::of(deal, character), guilds::of(deal, character));
    let (party, guild) = (party?.unwrap_or_default(), guild?.unwrap_or_default());
    let enemies = std::array::from_fn(|at| guild.enemies.get(at).map_or(0, |&it| it as u32));
    let (is_leader, bindings) = (party.leader == character, party.bindings[..].into());
    let word =
        Allegiance::new(party.id as u32, guild.id as u32, enemies, is_leader, party.seed, bindings);
    deal.instruct(character, &word);
    Ok(())
}

/// Does something for each of these characters, and asks for all of their rows at once.
fn for_each(
    deal: &mut Deal<'_>,
    characters: &[u64],
    work: impl Fn(&mut Deal<'_>, u64) -> Decided<()>,
) -> Decided<()> {
    gather(characters.iter().map(|&character| work(deal, character))).map(drop)
}

/// A new id for a party or a guild.
fn next_id(desk: &mut Desk) -> Decided<u64> {
    require(desk.head.last_group < u32::MAX.into(), Refusal::NO_MORE_GROUPS)?;
    desk.head.last_group += 1;
    Ok(desk.head.last_group)
}
