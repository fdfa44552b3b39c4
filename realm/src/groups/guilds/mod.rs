//! Guilds: what their parts share.

pub(crate) mod bank;
pub(crate) mod charter;
pub(crate) mod log;
pub(crate) mod members;
pub(crate) mod wars;

use throng_codec::Refusal;
use throng_codec::deal::{GuildChange, GuildMembership, GuildNews, GuildRank};

pub(super) use self::members::admit;
use crate::deal::Deal;
use crate::desk::{Decided, Desk, require};
use crate::rows;

/// The standing of the master's rank.
const MASTER: u32 = 0;

/// A character's place in its guild.
struct Seat {
    guild: rows::Guild,
    member: rows::GuildMember,
    /// From the master's down.
    ranks: Vec<rows::GuildRank>,
}

impl Seat {
    fn find(desk: &mut Desk, character: u64) -> Decided<Option<Self>> {
        let Some(member) = desk.get::<rows::GuildMember>(character)? else { return Ok(None) };
        let (guild, ranks) = (desk.get(member.guild), desk.all(0, member.guild)?);
        Ok(guild?.map(|guild| Self { guild, member, ranks }))
    }

    fn of(desk: &mut Desk, character: u64) -> Decided<Self> {
        Ok(Self::find(desk, character)?.ok_or(Refusal::NO_GUILD)?)
    }

    fn permitted(desk: &mut Desk, character: u64, permission: u32) -> Decided<Self> {
        let seat = Self::of(desk, character)?;
        require(seat.may(permission), Refusal::NOT_PERMITTED)?;
        Ok(seat)
    }

    fn of_master(desk: &mut Desk, character: u64) -> Decided<Self> {
        let seat = Self::of(desk, character)?;
        require(seat.member.standing == MASTER, Refusal::NOT_PERMITTED)?;
        Ok(seat)
    }

    fn rank(&self) -> Option<&rows::GuildRank> {
        self.ranks.get(self.member.standing as usize)
    }

    fn may(&self, permission: u32) -> bool {
        self.rank().is_some_and(|it| it.permissions & permission != 0)
    }
}

pub(crate) fn of(desk: &mut Desk, character: u64) -> Decided<Option<rows::Guild>> {
    desk.get(character)?.map_or(Ok(None), |it: rows::GuildMember| desk.get(it.guild))
}

/// Whether a character is in a guild, with a rank that has a [permission](throng_codec::deal::Permissions).
pub(crate) fn may(desk: &mut Desk, character: u64, permission: u32) -> Decided<bool> {
    Ok(Seat::find(desk, character)?.is_some_and(|it| it.may(permission)))
}

pub(crate) fn greet(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    let Some(member) = deal.get::<rows::GuildMember>(character)? else { return Ok(()) };
    tell_membership(deal, character).and(wars::greet(deal, character, member.guild))
}

/// By rank, and then by how long they have been members.
fn members_of(desk: &mut Desk, guild: u64) -> Decided<Vec<rows::GuildMember>> {
    let mut members: Vec<rows::GuildMember> = desk.all(rows::GuildMember::GUILD, guild)?;
    members.sort_by_key(|it| (it.standing, it.joined_at));
    Ok(members)
}

fn characters_of(desk: &mut Desk, guild: u64) -> Decided<Vec<u64>> {
    Ok(members_of(desk, guild)?.iter().map(|it| it.character).collect())
}

fn tell_membership(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    let Some(Seat { guild, member, ranks }) = Seat::find(deal, character)? else {
        deal.tell(character, &GuildMembership::default());
        return Ok(());
    };
    let ranks: Vec<_> = ranks
        .iter()
        .map(|it| GuildRank::new(&it.name, it.permissions, it.gold_per_day, it.stacks_per_day))
        .collect();
    let (id, rank) = (guild.id as u32, member.standing as u8);
    let letter = GuildMembership::new(id, &guild.name, &guild.notice, rank, ranks[..].into());
    deal.tell(character, &letter);
    Ok(())
}

/// Tells all members what has happened to one of them.
fn announce(deal: &mut Deal<'_>, guild: u64, character: u64, change: GuildChange) -> Decided<()> {
    let (subject, members) = (deal.get::<rows::Character>(character), characters_of(deal, guild)?);
    let name = subject?.unwrap_or_default().name;
    members.iter().for_each(|&it| deal.tell(it, &GuildNews::new(character, &name, change)));
    Ok(())
}
