//! A guild as a whole: its founding, name, notice and ranks, and its end.

use throng_codec::Refusal;
use throng_codec::deal::{
    DefineRank, DisbandGuild, FoundGuild, GuildChange, GuildName, GuildNames, GuildRank,
    NameGuilds, Permissions, SetNotice,
};
use throng_content::limits::MAX_RANK_NAME_BYTES;
use throng_content::schema::Permission;

use super::{
    MASTER, Seat, announce, bank, characters_of, log, members, members_of, tell_membership, wars,
};
use crate::deal::Deal;
use crate::desk::{Decided, gather, require};
use crate::groups::{self, for_each, regroup};
use crate::ledger::Holder;
use crate::limits::{GUILD_NAMES_ASKED, GUILD_NOTICE_BYTES};
use crate::names::Name;
use crate::player::Player;
use crate::rows;
use crate::social::mutes::check_unmuted;
use crate::text::check_prose;

// A permission of the content is the bit at its place.
const _: () = assert!(Permissions::ALL == (1 << Permission::ALL.len()) - 1);

pub(crate) fn found(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    FoundGuild { name, .. }: FoundGuild<'_>,
) -> Decided<()> {
    let Name { text: name, key: name_key } = Name::of_character(name)?;
    let (settings, sink) = (&deal.content.guilds, Holder::sink("guilds"));
    let namesake = deal.find::<rows::Guild>(rows::Guild::NAME_KEY, name_key.clone());
    let own = deal.get::<rows::GuildMember>(player.id);
    deal.prepare(&[&player.holder, &sink])?;
    require(own?.is_none(), Refusal::IN_GUILD)?;
    require(namesake?.is_none(), Refusal::NAME_TAKEN)?;
    deal.pay(&player.holder, &sink, player.discounted(settings.founding_fee.into()))?;

    let (id, founded_at) = (groups::next_id(deal)?, deal.now_s);
    deal.presume_absent::<rows::Guild>(0, id);
    deal.presume_absent::<rows::GuildRank>(0, id);
    deal.presume_absent::<rows::GuildMember>(rows::GuildMember::GUILD, id);
    deal.put(rows::Guild { id, name, name_key, founded_at, ..Default::default() });
    for (standing, rank) in (MASTER..).zip(settings.ranks()) {
        let permissions = rank.permissions.iter().fold(0, |bits, &it| bits | 1 << it as u32);
        let (gold, stacks) = (rank.gold_per_day.into(), rank.stacks_per_day);
        deal.put(rank_row(id, standing, GuildRank::new(&rank.name, permissions, gold, stacks)));
    }
    members::enrol(deal, player.id, id, MASTER)
}

pub(crate) fn set_notice(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    SetNotice { notice, .. }: SetNotice<'_>,
) -> Decided<()> {
    check_prose(notice, GUILD_NOTICE_BYTES, true)?;
    check_unmuted(deal, player.account)?;
    let Seat { guild, .. } = Seat::permitted(deal, player.id, Permissions::NOTICE)?;
    let members = characters_of(deal, guild.id)?;
    deal.put(rows::Guild { notice: notice.into(), ..guild });
    for_each(deal, &members, tell_membership)
}

pub(crate) fn define_rank(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    DefineRank { rank, definition, .. }: DefineRank<'_>,
) -> Decided<()> {
    check_prose(definition.name, MAX_RANK_NAME_BYTES, false)?;
    check_unmuted(deal, player.account)?;
    let Seat { guild, ranks, .. } = Seat::of_master(deal, player.id)?;
    let is_sound = usize::from(rank) < ranks.len()
        && !definition.name.trim().is_empty()
        && definition.permissions & !Permissions::ALL == 0;
    require(is_sound, Refusal::BAD_RANK)?;
    deal.put(rank_row(guild.id, rank.into(), definition));
    let told = members_of(deal, guild.id)?.into_iter().map(|member| {
        tell_membership(deal, member.character)?;
        if member.standing == u32::from(rank) { regroup(deal, member.character) } else { Ok(()) }
    });
    gather(told).map(drop)
}

pub(crate) fn name(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    NameGuilds { guilds, .. }: NameGuilds<'_>,
) -> Decided<()> {
    require(guilds.iter().count() <= GUILD_NAMES_ASKED, Refusal::BAD_COUNT)?;
    let guilds = gather(guilds.iter().map(|id| deal.get::<rows::Guild>(id)))?;
    let names: Vec<_> =
        guilds.iter().flatten().map(|it| GuildName::new(it.id as u32, &it.name)).collect();
    deal.tell(player.id, &GuildNames::new(names[..].into()));
    Ok(())
}

pub(crate) fn disband(deal: &mut Deal<'_>, player: &Player<'_>, _: DisbandGuild) -> Decided<()> {
    let seat = Seat::of_master(deal, player.id)?;
    announce(deal, seat.guild.id, player.id, GuildChange::DISBANDED)?;
    dissolve(deal, seat, Some(player.id))
}

/// Nothing refuses it. The heir gets what is in the bank.
pub(super) fn dissolve(
    deal: &mut Deal<'_>,
    Seat { guild, ranks, .. }: Seat,
    heir: Option<u64>,
) -> Decided<()> {
    let (emptied, burnt) = (bank::empty(deal, guild.id, heir), log::forget(deal, &guild));
    wars::abandon(deal, guild.id).and(emptied).and(burnt)?;
    let members = members_of(deal, guild.id)?;
    gather(members.into_iter().map(|member| members::strike_off(deal, member)))?;
    ranks.into_iter().for_each(|rank| deal.remove(rank));
    deal.remove(guild);
    Ok(())
}

/// The master's has every permission and no limit.
fn rank_row(guild: u64, standing: u32, rank: GuildRank<'_>) -> rows::GuildRank {
    let unlimited = GuildRank::new(rank.name, Permissions::ALL, u64::MAX, u32::MAX);
    let GuildRank { name, permissions, gold_per_day, stacks_per_day, .. } =
        if standing == MASTER { unlimited } else { rank };
    let name = name.into();
    rows::GuildRank { guild, standing, name, permissions, gold_per_day, stacks_per_day }
}
