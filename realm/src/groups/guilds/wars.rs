//! Wars between guilds.

use throng_codec::Refusal;
use throng_codec::deal::{
    AcceptWar, DeclareWar, EndWar, GuildName, ListWars, Permissions, War, WarHistory, WarState,
    Wars,
};
use throng_core::realm::deeds::Fell;

use super::{Seat, characters_of};
use crate::deal::Deal;
use crate::desk::{Decided, Desk, gather, require};
use crate::groups::{for_each, send_allegiance};
use crate::limits::{ACTIVE_WARS, DECLARED_WARS, GROUP_CHORES_PER_ROUND, REMEMBERED_WARS};
use crate::names::name_key;
use crate::player::Player;
use crate::rows;

impl rows::War {
    fn state(&self) -> WarState {
        WarState(self.phase as u8)
    }

    fn is_open(&self) -> bool {
        self.due_at.is_some()
    }

    fn sides(&self) -> [u64; 2] {
        [self.attacker, self.defender]
    }

    fn shown(&self) -> War<'_> {
        let attacker = GuildName::new(self.attacker as u32, &self.attacker_name);
        let defender = GuildName::new(self.defender as u32, &self.defender_name);
        let scores = [self.attacker_score, self.defender_score];
        War::new(self.id, self.state(), attacker, defender, scores, self.changed_at, self.due_at)
    }
}

pub(crate) fn declare(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    DeclareWar { guild: name, .. }: DeclareWar<'_>,
) -> Decided<()> {
    let other = deal.find::<rows::Guild>(rows::Guild::NAME_KEY, name_key(name));
    let Seat { guild, .. } = Seat::permitted(deal, player.id, Permissions::WAR)?;
    let other = other?.ok_or(Refusal::NO_SUCH_GUILD)?;
    require(other.id != guild.id, Refusal::ONESELF)?;
    let (theirs, ours) = (of(deal, other.id), of(deal, guild.id)?);
    let (theirs, settings) = (theirs?, &deal.content.guilds);
    for war in ours.iter().filter(|it| it.sides().contains(&other.id)) {
        require(!war.is_open(), Refusal::AT_WAR)?;
        require(deal.now_s >= war.changed_at + u64::from(settings.truce_s), Refusal::TOO_SOON)?;
    }
    let declared = || ours.iter().chain(&theirs).filter(|it| it.state() == WarState::DECLARED);
    let has_room = guild.enemies.len() + declared().filter(|it| it.attacker == guild.id).count()
        < ACTIVE_WARS
        && declared().filter(|it| it.defender == other.id).count() < DECLARED_WARS;
    require(has_room, Refusal::TOO_MANY_WARS)?;

    for wars in [ours, theirs].into_iter().filter(|it| it.len() >= REMEMBERED_WARS) {
        // Cancelled ones go first, or declarations could wipe out another guild's history.
        let over = wars.into_iter().filter(|it| !it.is_open());
        let oldest = over.min_by_key(|it| (it.state() != WarState::CANCELLED, it.id));
        oldest.into_iter().for_each(|war| deal.remove(war));
    }
    let war = rows::War {
        id: deal.next_id(),
        attacker: guild.id,
        attacker_name: guild.name,
        defender: other.id,
        defender_name: other.name,
        ..Default::default()
    };
    advance(deal, war, WarState::DECLARED, Some(settings.declaration_s))
}

pub(crate) fn accept(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    AcceptWar { war, .. }: AcceptWar,
) -> Decided<()> {
    let (war, guild) = open_war(deal, player, war)?;
    require(war.state() == WarState::DECLARED && war.defender == guild, Refusal::NO_SUCH_WAR)?;
    let guilds = gather(war.sides().into_iter().map(|id| deal.get::<rows::Guild>(id)))?;
    let has_room = guilds.iter().flatten().all(|it| it.enemies.len() < ACTIVE_WARS);
    require(has_room, Refusal::TOO_MANY_WARS)?;
    advance(deal, war, WarState::ACTIVE, Some(deal.content.guilds.war_s))
}

pub(crate) fn end(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    EndWar { war, .. }: EndWar,
) -> Decided<()> {
    let (war, _) = open_war(deal, player, war)?;
    close(deal, war)
}

pub(crate) fn list(deal: &mut Deal<'_>, player: &Player<'_>, _: ListWars) -> Decided<()> {
    let Seat { guild, .. } = Seat::of(deal, player.id)?;
    let wars = of(deal, guild.id)?;
    let over: Vec<_> = wars.iter().filter(|it| !it.is_open()).map(rows::War::shown).collect();
    deal.tell(player.id, &WarHistory::new(over[..].into()));
    Ok(())
}

pub(crate) fn score(
    deal: &mut Deal<'_>,
    _: &Player<'_>,
    Fell { guild, enemy, .. }: Fell,
) -> Decided<()> {
    let is_it =
        |it: &rows::War| it.state() == WarState::ACTIVE && it.sides().contains(&enemy.into());
    let Some(mut war) = of(deal, guild.into())?.into_iter().find(is_it) else { return Ok(()) };
    let is_attackers = war.attacker == u64::from(enemy);
    let score = if is_attackers { &mut war.attacker_score } else { &mut war.defender_score };
    *score = score.saturating_add(1);
    publish(deal, war)
}

/// Closes those whose time is up. Says whether there may be more to do.
pub(crate) fn expire(desk: &mut Desk) -> Decided<bool> {
    desk.settle(rows::War::DUE_AT, GROUP_CHORES_PER_ROUND, "war", close)
}

pub(super) fn greet(deal: &mut Deal<'_>, character: u64, guild: u64) -> Decided<()> {
    let is_at_war = of(deal, guild)?.iter().any(rows::War::is_open);
    if is_at_war { tell(deal, guild, &[character]) } else { Ok(()) }
}

/// A guild is about to end. Its wars stay in the history of the guilds that remain.
pub(super) fn abandon(deal: &mut Deal<'_>, guild: u64) -> Decided<()> {
    let closed = of(deal, guild)?.into_iter().map(|war| {
        let other = if war.attacker == guild { war.defender } else { war.attacker };
        if deal.get::<rows::Guild>(other)?.is_none() {
            deal.remove(war);
        } else if war.is_open() {
            close(deal, war)?;
        }
        Ok(())
    });
    gather(closed).map(drop)
}

/// All that a guild has had a part in, oldest first.
fn of(desk: &mut Desk, guild: u64) -> Decided<Vec<rows::War>> {
    let columns = [rows::War::ATTACKER, rows::War::DEFENDER].into_iter();
    let mut wars = gather(columns.map(|column| desk.all::<rows::War>(column, guild)))?.concat();
    wars.sort_by_key(|it| it.id);
    Ok(wars)
}

/// One that the player may decide about, with the id of the player's guild.
fn open_war(desk: &mut Desk, player: &Player<'_>, id: u64) -> Decided<(rows::War, u64)> {
    let war = desk.get::<rows::War>(id);
    let Seat { guild, .. } = Seat::permitted(desk, player.id, Permissions::WAR)?;
    let war = war?.filter(|it| it.sides().contains(&guild.id) && it.due_at > Some(desk.now_s));
    Ok((war.ok_or(Refusal::NO_SUCH_WAR)?, guild.id))
}

fn close(deal: &mut Deal<'_>, war: rows::War) -> Decided<()> {
    let has_begun = war.state() == WarState::ACTIVE;
    advance(deal, war, if has_begun { WarState::ENDED } else { WarState::CANCELLED }, None)
}

fn advance(
    deal: &mut Deal<'_>,
    war: rows::War,
    state: WarState,
    lasts_s: Option<u32>,
) -> Decided<()> {
    let ([one, other], changed_at) = (war.sides(), deal.now_s);
    let due_at = lasts_s.map(|it| changed_at + u64::from(it));
    let published = publish(deal, rows::War { phase: state.0.into(), changed_at, due_at, ..war });
    if [WarState::ACTIVE, WarState::ENDED].contains(&state) {
        let sides = [[one, other], [other, one]].into_iter();
        gather(sides.map(|sides| set_enmity(deal, sides, state == WarState::ACTIVE)))?;
    }
    published
}

fn set_enmity(deal: &mut Deal<'_>, [id, other]: [u64; 2], is_enemy: bool) -> Decided<()> {
    let Some(mut guild) = deal.get::<rows::Guild>(id)? else { return Ok(()) };
    guild.enemies.retain(|&it| it != other);
    guild.enemies.extend(is_enemy.then_some(other));
    deal.put(guild);
    let members = characters_of(deal, id)?;
    for_each(deal, &members, send_allegiance)
}

/// Stores a war, and tells the members of both guilds.
fn publish(deal: &mut Deal<'_>, war: rows::War) -> Decided<()> {
    let sides = war.sides();
    deal.put(war);
    let told = sides.into_iter().map(|guild| {
        let members = characters_of(deal, guild)?;
        tell(deal, guild, &members)
    });
    gather(told).map(drop)
}

fn tell(deal: &mut Deal<'_>, guild: u64, members: &[u64]) -> Decided<()> {
    let wars = of(deal, guild)?;
    let open: Vec<_> = wars.iter().filter(|it| it.is_open()).map(rows::War::shown).collect();
    members.iter().for_each(|&member| deal.tell(member, &Wars::new(open[..].into())));
    Ok(())
}
