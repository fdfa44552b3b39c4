//! Who of a party is in the world: its roster, and what happens while the leader is not.

use throng_codec::deal::{Companion, LootMode, PartyRoster};

use super::{appoint, of};
use crate::deal::Deal;
use crate::desk::{Decided, Desk, gather};
use crate::limits::GROUP_CHORES_PER_ROUND;
use crate::{rows, stays};

/// A character has come into the world or left it.
pub(crate) fn notice(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    let Some(mut party) = of(deal, character)? else { return Ok(()) };
    let is_led = first_online(deal, &[party.leader])?.is_some();
    // A wait that ran out while the server was down starts again, so that the leader can come back.
    let running = party.passes_at.filter(|&it| it > deal.now_s);
    let fresh = deal.now_s + u64::from(deal.content.parties.leader_away_s);
    party.passes_at = (!is_led).then(|| running.unwrap_or(fresh));
    publish(deal, party)
}

/// Replaces the leaders who have stayed away. Says whether there may be more to do.
pub(crate) fn replace_leaders(desk: &mut Desk) -> Decided<bool> {
    let replace =
        |deal: &mut Deal<'_>, party: rows::Party| match first_online(deal, &party.members)? {
            Some(heir) => appoint(deal, party, heir),
            None => publish(deal, rows::Party { passes_at: None, ..party }),
        };
    desk.settle(rows::Party::PASSES_AT, GROUP_CHORES_PER_ROUND, "party", replace)
}

/// Stores a party, and sends its members the roster.
pub(super) fn publish(deal: &mut Deal<'_>, party: rows::Party) -> Decided<()> {
    deal.put(party.clone());
    let characters = characters(deal, &party.members)?;
    let members: Vec<_> = characters
        .iter()
        .map(|it| Companion::new(it.id, &it.name, stays::is_online(deal, it)))
        .collect();
    let (id, mode) = (party.id as u32, LootMode(party.loot_mode as u8));
    let roster = PartyRoster::new(id, party.leader, party.is_raid, mode, members[..].into());
    members.iter().filter(|it| it.is_online).for_each(|it| deal.tell(it.character, &roster));
    Ok(())
}

pub(super) fn first_online(desk: &mut Desk, among: &[u64]) -> Decided<Option<u64>> {
    Ok(characters(desk, among)?.iter().find(|it| stays::is_online(desk, it)).map(|it| it.id))
}

fn characters(desk: &mut Desk, ids: &[u64]) -> Decided<Vec<rows::Character>> {
    Ok(gather(ids.iter().map(|&id| desk.get(id)))?.into_iter().flatten().collect())
}
