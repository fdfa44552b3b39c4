//! The copies of dungeons that a party is bound to. Its members' rules choose them, and the first
//! report wins.

use throng_core::limits::MAX_BINDINGS;
use throng_core::realm::PartyBinding;
use throng_core::realm::deeds::{Entered, Lent, Reset};
use throng_core::realm::words::Redirect;

use crate::deal::Deal;
use crate::desk::Decided;
use crate::groups::{for_each, send_allegiance};
use crate::player::Player;
use crate::rows;

pub(crate) fn enter(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    Entered { party, binding, to, at_ms, .. }: Entered,
) -> Decided<()> {
    let Some(party) = current(deal, player, party)? else { return Ok(()) };
    let mut bindings = running(&party, at_ms);
    match bindings.iter().position(|it| it.map == binding.map) {
        Some(at) if bindings[at].copy == binding.copy => bindings[at].is_lent = false,
        Some(_) => {
            deal.instruct(player.id, &Redirect::new(to, at_ms));
            return Ok(());
        }
        None => {
            bindings.sort_by_key(|it| std::cmp::Reverse(it.until_ms));
            bindings.truncate(MAX_BINDINGS - 1);
            bindings.push(binding);
        }
    }
    rebind(deal, party, bindings)
}

pub(crate) fn lend(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    Lent { party, bindings: lent, at_ms, .. }: Lent<'_>,
) -> Decided<()> {
    let party = current(deal, player, party)?.filter(|it| it.leader == player.id);
    let Some(party) = party else { return Ok(()) };
    let mut bindings = running(&party, at_ms);
    for binding in lent.iter() {
        match bindings.iter().position(|it| it.map == binding.map) {
            Some(at) if bindings[at].copy == binding.copy => {
                bindings[at].until_ms = bindings[at].until_ms.max(binding.until_ms);
            }
            None if bindings.len() < MAX_BINDINGS => bindings.push(binding),
            _ => {}
        }
    }
    rebind(deal, party, bindings)
}

pub(crate) fn reset(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    Reset { party, map, .. }: Reset,
) -> Decided<()> {
    let party = current(deal, player, party)?.filter(|it| it.leader == player.id);
    let Some(party) = party else { return Ok(()) };
    let bindings = party.bindings.iter().copied().filter(|it| it.map != map).collect();
    rebind(deal, party, bindings)
}

/// The player may have left the party while its deed was on its way.
fn current(deal: &mut Deal<'_>, player: &Player<'_>, id: u32) -> Decided<Option<rows::Party>> {
    Ok(deal.get::<rows::Party>(u64::from(id))?.filter(|it| it.members.contains(&player.id)))
}

/// By the clock of the shard that reports, so that the two agree on what has run out.
fn running(party: &rows::Party, at_ms: u64) -> Vec<PartyBinding> {
    party.bindings.iter().copied().filter(|it| it.until_ms > at_ms).collect()
}

/// The leader answers each word with what it still has to lend, so only a change may send one.
fn rebind(deal: &mut Deal<'_>, party: rows::Party, bindings: Vec<PartyBinding>) -> Decided<()> {
    if bindings == party.bindings {
        return Ok(());
    }
    let (members, seed) = (party.members.clone(), deal.random.u64(..));
    deal.put(rows::Party { bindings, seed, ..party });
    for_each(deal, &members, send_allegiance)
}
