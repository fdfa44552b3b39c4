//! Guilds.

use crate::desk::{Decided, Desk};
use crate::rows;

pub(crate) fn of(desk: &mut Desk, character: u64) -> Decided<Option<rows::Guild>> {
    desk.get(character)?.map_or(Ok(None), |it: rows::GuildMember| desk.get(it.guild))
}

/// Whether a character is in a guild, with a rank that has a [permission](throng_codec::deal::Permissions).
pub(crate) fn may(desk: &mut Desk, character: u64, permission: u32) -> Decided<bool> {
    let Some(member) = desk.get::<rows::GuildMember>(character)? else { return Ok(false) };
    let ranks: Vec<rows::GuildRank> = desk.all(0, member.guild)?;
    Ok(ranks.iter().any(|it| it.standing == member.standing && it.permissions & permission != 0))
}
