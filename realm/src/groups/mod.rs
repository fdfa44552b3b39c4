//! Parties and guilds, and what the two have in common.

pub(crate) mod guilds;
pub(crate) mod parties;

use throng_core::realm::words::Allegiance;

use crate::deal::Deal;
use crate::desk::{Decided, Desk};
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
    let (party, guild) = badge_of(deal, character)?;
    let enemies = guilds::of(deal, character)?.map(|it| it.enemies).unwrap_or_default();
    let enemies = std::array::from_fn(|at| enemies.get(at).map_or(0, |&it| it as u32));
    deal.instruct(character, &Allegiance::new(party, guild, enemies));
    Ok(())
}
