//! Who is in a guild, and with what rank.

use throng_codec::Refusal;
use throng_codec::deal::{
    AssignRank, GuildChange, GuildRoster, Guildmate, HandOverGuild, InviteToGuild, KickFromGuild,
    LeaveGuild, ListGuild, Permissions, Wars,
};

use super::{MASTER, Seat, announce, charter, greet, members_of, tell_membership};
use crate::deal::Deal;
use crate::desk::{Decided, Desk, gather, require};
use crate::groups::{invitations, regroup};
use crate::player::Player;
use crate::{characters, rows, stays};

pub(crate) fn invite(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    InviteToGuild { name, .. }: InviteToGuild<'_>,
) -> Decided<()> {
    let invited = characters::called(deal, name);
    let Seat { guild, .. } = Seat::permitted(deal, player.id, Permissions::INVITE)?;
    let invited = invited?;
    check_admissible(deal, invited.id, guild.id)?;
    invitations::make(deal, player, invited, Some(guild))
}

/// The player has accepted an invitation. It holds only while the inviter could still make it.
pub(in crate::groups) fn admit(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    guild: u64,
    inviter: u64,
) -> Decided<()> {
    let (admissible, host) = (check_admissible(deal, player.id, guild), Seat::find(deal, inviter));
    let host = host?.filter(|it| it.guild.id == guild && it.may(Permissions::INVITE));
    let lowest = host.and_then(|mut it| it.ranks.pop()).ok_or(Refusal::NOT_INVITED)?;
    admissible?;
    enrol(deal, player.id, guild, lowest.standing)
}

pub(crate) fn leave(deal: &mut Deal<'_>, player: &Player<'_>, _: LeaveGuild) -> Decided<()> {
    let Seat { member, .. } = Seat::of(deal, player.id)?;
    require(member.standing != MASTER, Refusal::GUILD_MASTER)?;
    announce(deal, member.guild, player.id, GuildChange::LEFT)?;
    strike_off(deal, member)
}

pub(crate) fn kick(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    KickFromGuild { character, .. }: KickFromGuild,
) -> Decided<()> {
    let seat = Seat::permitted(deal, player.id, Permissions::KICK)?;
    let member = junior(deal, &seat, character)?;
    announce(deal, member.guild, character, GuildChange::KICKED)?;
    strike_off(deal, member)
}

pub(crate) fn assign_rank(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    AssignRank { character, rank, .. }: AssignRank,
) -> Decided<()> {
    let seat = Seat::permitted(deal, player.id, Permissions::PROMOTE)?;
    let (member, standing) = (junior(deal, &seat, character)?, u32::from(rank));
    let is_another = usize::from(rank) < seat.ranks.len() && standing != member.standing;
    require(is_another, Refusal::BAD_RANK)?;
    require(standing > seat.member.standing, Refusal::OUTRANKED)?;
    rerank(deal, member, standing)
}

pub(crate) fn hand_over(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    HandOverGuild { character, .. }: HandOverGuild,
) -> Decided<()> {
    let (row, seat) = (deal.get::<rows::Character>(character), Seat::of_master(deal, player.id)?);
    let heir = junior(deal, &seat, character)?;
    require(row?.is_some_and(|it| it.erase_at.is_none()), Refusal::DELETED)?;
    rerank(deal, seat.member, MASTER + 1).and(rerank(deal, heir, MASTER))
}

pub(crate) fn list(deal: &mut Deal<'_>, player: &Player<'_>, _: ListGuild) -> Decided<()> {
    let Seat { guild, .. } = Seat::of(deal, player.id)?;
    let roll = roll(deal, guild.id)?;
    let members: Vec<_> = roll
        .iter()
        .map(|(member, it)| {
            let (rank, is_online) = (member.standing as u8, stays::is_online(deal, it));
            Guildmate::new(it.id, &it.name, rank, is_online, member.joined_at)
        })
        .collect();
    deal.tell(player.id, &GuildRoster::new(members[..].into()));
    Ok(())
}

/// A master is followed by the next in rank who is not deleted too. The last member ends the guild.
pub(crate) fn erase(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    let Some(seat) = Seat::find(deal, character)? else { return Ok(()) };
    if seat.member.standing == MASTER {
        let others = roll(deal, seat.guild.id)?.into_iter().filter(|(_, it)| it.id != character);
        match others.min_by_key(|(_, it)| it.erase_at.is_some()) {
            Some((heir, _)) => rerank(deal, heir, MASTER)?,
            None => return charter::dissolve(deal, seat, None),
        }
    }
    announce(deal, seat.guild.id, character, GuildChange::LEFT)?;
    strike_off(deal, seat.member)
}

pub(super) fn enrol(deal: &mut Deal<'_>, character: u64, guild: u64, standing: u32) -> Decided<()> {
    let joined_at = deal.now_s;
    deal.put(rows::GuildMember { character, guild, standing, joined_at });
    let (greeted, regrouped) = (greet(deal, character), regroup(deal, character));
    announce(deal, guild, character, GuildChange::JOINED).and(greeted).and(regrouped)
}

pub(super) fn strike_off(deal: &mut Deal<'_>, member: rows::GuildMember) -> Decided<()> {
    let character = member.character;
    deal.remove(member);
    deal.tell(character, &Wars::default());
    tell_membership(deal, character).and(regroup(deal, character))
}

fn rerank(deal: &mut Deal<'_>, member: rows::GuildMember, standing: u32) -> Decided<()> {
    let rows::GuildMember { character, guild, .. } = member;
    deal.put(rows::GuildMember { standing, ..member });
    let (told, regrouped) = (tell_membership(deal, character), regroup(deal, character));
    announce(deal, guild, character, GuildChange::RANKED).and(told).and(regrouped)
}

/// A member of the same guild, with a lower rank.
fn junior(desk: &mut Desk, seat: &Seat, character: u64) -> Decided<rows::GuildMember> {
    require(character != seat.member.character, Refusal::ONESELF)?;
    let member = desk.get::<rows::GuildMember>(character)?;
    let member = member.filter(|it| it.guild == seat.guild.id).ok_or(Refusal::NOT_A_MEMBER)?;
    require(member.standing > seat.member.standing, Refusal::OUTRANKED)?;
    Ok(member)
}

fn check_admissible(deal: &mut Deal<'_>, character: u64, guild: u64) -> Decided<()> {
    let (own, members) = (deal.get::<rows::GuildMember>(character), members_of(deal, guild));
    require(own?.is_none(), Refusal::IN_GUILD)?;
    require(members?.len() < deal.content.guilds.size.into(), Refusal::GUILD_FULL)
}

/// The [members](members_of) with their characters.
fn roll(desk: &mut Desk, guild: u64) -> Decided<Vec<(rows::GuildMember, rows::Character)>> {
    let members = members_of(desk, guild)?;
    let characters = gather(members.iter().map(|it| desk.get(it.character)))?;
    Ok(members.into_iter().zip(characters).filter_map(|(member, it)| Some((member, it?))).collect())
}
