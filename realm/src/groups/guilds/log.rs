//! The log of a guild's bank. It is a ring, in which a new entry takes the row of the oldest.

use throng_codec::Key;
use throng_codec::deal::{GuildLog, GuildLogEntry, ReadGuildLog};
use throng_content::schema::Service;

use super::Seat;
use crate::deal::Deal;
use crate::desk::{Decided, Desk, gather};
use crate::limits::{GUILD_LOG_ENTRIES, GUILD_LOG_PAGE};
use crate::player::Player;
use crate::rows;

pub(super) fn write(
    desk: &mut Desk,
    guild: rows::Guild,
    player: &Player<'_>,
    is_deposit: bool,
    gold: u64,
    lot: Option<rows::Item>,
) -> Decided<()> {
    let number = guild.entries + 1;
    let (id, name, made_at) = (row_of(&guild, number), player.name.clone(), desk.now_s);
    let (template, count) = lot.map_or((Key::NONE, 0), |it| (Key::of(&it.template), it.count));
    // Only a row that has been read can be replaced. Deals of one round read theirs together.
    desk.put(rows::Guild { entries: number, ..guild });
    desk.get::<rows::GuildEntry>(id)?;
    desk.put(rows::GuildEntry { id, number, made_at, name, is_deposit, gold, template, count });
    Ok(())
}

pub(crate) fn read(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    ReadGuildLog { before, .. }: ReadGuildLog,
) -> Decided<()> {
    player.check_service(deal.content, Service::Bank)?;
    let Seat { guild, .. } = Seat::of(deal, player.id)?;
    let end = before.unwrap_or(u64::MAX).min(guild.entries + 1);
    let start = end.saturating_sub(GUILD_LOG_PAGE).max(oldest(&guild));
    let page = entries(deal, &guild, (start..end).rev())?;
    let page: Vec<_> = page.iter().map(shown).collect();
    deal.tell(player.id, &GuildLog::new(page[..].into(), start > oldest(&guild)));
    Ok(())
}

pub(super) fn forget(desk: &mut Desk, guild: &rows::Guild) -> Decided<()> {
    let all = entries(desk, guild, oldest(guild)..=guild.entries)?;
    all.into_iter().for_each(|entry| desk.remove(entry));
    Ok(())
}

fn entries(
    desk: &mut Desk,
    guild: &rows::Guild,
    numbers: impl Iterator<Item = u64>,
) -> Decided<Vec<rows::GuildEntry>> {
    let found = gather(numbers.map(|number| desk.get(row_of(guild, number))))?;
    Ok(found.into_iter().flatten().collect())
}

fn shown(entry: &rows::GuildEntry) -> GuildLogEntry<'_> {
    let rows::GuildEntry { number, made_at, is_deposit, gold, template, count, .. } = *entry;
    GuildLogEntry::new(number, made_at, &entry.name, is_deposit, gold, template, count)
}

fn oldest(guild: &rows::Guild) -> u64 {
    guild.entries.saturating_sub(GUILD_LOG_ENTRIES) + 1
}

fn row_of(guild: &rows::Guild, number: u64) -> u64 {
    guild.id * GUILD_LOG_ENTRIES + number % GUILD_LOG_ENTRIES
}
