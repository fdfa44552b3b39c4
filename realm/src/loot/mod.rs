//! Corpses, chests and nodes. What drops is stored as a hoard, and the transaction that takes
//! something out of that makes it.

mod dice;
mod gathering;
pub(crate) mod rolls;
mod sharing;

use throng_codec::deal::{Find, LeaveLoot, Loot, OpenLoot, TakeLoot};
use throng_codec::{EntityId, Refusal};
use throng_core::realm::deeds::{Opened, Slew};

pub(crate) use self::dice::quality;
pub(crate) use self::gathering::{gather_node, skin};
use crate::deal::Deal;
use crate::desk::{Decided, Desk, gather, require};
use crate::ledger::Holder;
use crate::limits::HOARD_GRACE_S;
use crate::player::Player;
use crate::rows::{self, Hoard, Lying};

/// The source of all that drops.
const LOOT: &str = "loot";

pub(crate) fn fill_corpse(deal: &mut Deal<'_>, player: &Player<'_>, slew: Slew) -> Decided<()> {
    let creature = deal.content.creatures.get(slew.kind).filter(|_| slew.has_tagged);
    let Some(creature) = creature else { return Ok(()) };
    let site = entity_name(deal, slew.creature);
    let mut hoard = Hoard {
        site: site.clone(),
        entity: site,
        kind: slew.kind,
        has_hide: creature.hide.is_some(),
        erase_at: deal.now_s + creature.corpse_s as u64 + HOARD_GRACE_S,
        ..Default::default()
    };
    sharing::fill(deal, player, &mut hoard, creature.loot)?;
    if !is_empty(&hoard) {
        publish(deal, slew.creature, hoard);
    }
    Ok(())
}

/// It is filled unless it still holds what it was filled with, also in an earlier run.
pub(crate) fn open_chest(deal: &mut Deal<'_>, player: &Player<'_>, opened: Opened) -> Decided<()> {
    let Opened { chest, kind, map, copy, mark, at_ms, .. } = opened;
    let site = format!("{}/{copy}/{}", map.0, mark.placement);
    let (entity, erase_at) = (entity_name(deal, chest), mark.until_ms / 1000 + HOARD_GRACE_S);
    // Its hoard may have been erased while the deed waited.
    require(deal.now_s < erase_at, Refusal::NO_LOOT)?;
    let hoard = match deal.get::<Hoard>(site.clone())?.filter(|it| at_ms < it.until_ms) {
        Some(hoard) => hoard,
        None => {
            let mut hoard = Hoard { site, kind, ..Default::default() };
            let table = deal.content.objects.get(kind).and_then(|it| it.loot);
            sharing::fill(deal, player, &mut hoard, table)?;
            hoard
        }
    };
    if !hoard.looters.contains(&player.id) {
        deal.tell(player.id, &Loot::new(chest, 0, Default::default(), false));
    }
    publish(deal, chest, Hoard { entity, until_ms: mark.until_ms, erase_at, ..hoard });
    Ok(())
}

pub(crate) fn open(deal: &mut Deal<'_>, player: &Player<'_>, _: OpenLoot) -> Decided<()> {
    let (source, hoard) = reach(deal, player)?;
    show(deal, source, &hoard, player.id);
    Ok(())
}

pub(crate) fn take(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    TakeLoot { find: number, .. }: TakeLoot,
) -> Decided<()> {
    let ready = deal.prepare_awards(LOOT, player.id);
    let (source, mut hoard) = reach(deal, player).and_then(|found| ready.map(|()| found))?;
    // What today's content lacks stays where it is.
    let is_meant = |it: &Lying| {
        number.is_none_or(|number| it.find.number == number)
            && deal.content.items.get(it.find.template).is_some()
    };
    let has_meant = hoard.finds.iter().any(is_meant);
    let taken: Vec<_> =
        hoard.finds.extract_if(.., |it| is_meant(it) && may_take(&it.find, player.id)).collect();
    let refusal = if has_meant { Refusal::NOT_YOUR_LOOT } else { Refusal::NO_LOOT };
    require(!taken.is_empty() || number.is_none() && hoard.gold > 0, refusal)?;

    share_gold(deal, player.id, &hoard.looters, std::mem::take(&mut hoard.gold))?;
    taken.iter().try_for_each(|it| hand_out(deal, LOOT, player.id, &it.find))?;
    publish(deal, source, hoard);
    Ok(())
}

pub(crate) fn leave(deal: &mut Deal<'_>, player: &Player<'_>, _: LeaveLoot) -> Decided<()> {
    let (source, mut hoard) = reach(deal, player)?;
    let own = hoard.finds.iter_mut().filter(|it| it.find.owner == player.id && !it.is_personal);
    require(own.map(|it| it.find.owner = 0).count() > 0, Refusal::NO_LOOT)?;
    publish(deal, source, hoard);
    Ok(())
}

/// Says whether there may be more to do.
pub(crate) fn expire(desk: &mut Desk) -> Decided<bool> {
    desk.sweep::<Hoard>(Hoard::ERASE_AT)
}

/// The corpse or the chest that a request is made with, if the player is one of its looters.
fn reach(deal: &mut Deal<'_>, player: &Player<'_>) -> Decided<(EntityId, Hoard)> {
    let source = player.reach(deal.content)?.id;
    let name = entity_name(deal, source);
    let hoard: Hoard = deal.find(Hoard::ENTITY, name)?.ok_or(Refusal::NO_LOOT)?;
    require(hoard.looters.contains(&player.id), Refusal::NOT_YOUR_LOOT)?;
    Ok((source, hoard))
}

/// Evenly, and what is left over to the taker.
fn share_gold(deal: &mut Deal<'_>, taker: u64, looters: &[u64], gold: u64) -> Decided<()> {
    if gold == 0 {
        return Ok(());
    }
    let others = looters.iter().filter(|&&it| it != taker).map(|&id| {
        let ready = deal.prepare(&[&Holder::Character(id)]);
        // One may have been erased or frozen since.
        deal.get::<rows::Character>(id)?
            .filter(|it| !it.is_frozen)
            .map(|_| ready.map(|()| id))
            .transpose()
    });
    let others: Vec<_> = gather(others)?.into_iter().flatten().collect();
    let share = gold / (others.len() as u64 + 1);
    others.iter().try_for_each(|&other| deal.award_gold(LOOT, other, share))?;
    deal.award_gold(LOOT, taker, gold - share * others.len() as u64)
}

fn hand_out(deal: &mut Deal<'_>, source: &str, character: u64, find: &Find) -> Decided<()> {
    let items = deal.fresh(find.template, find.count, Some(find.quality))?;
    deal.award(source, character, items)
}

/// Stores a hoard, and shows it to its looters.
fn publish(deal: &mut Deal<'_>, source: EntityId, hoard: Hoard) {
    hoard.looters.iter().for_each(|&looter| show(deal, source, &hoard, looter));
    deal.put(hoard);
}

fn show(deal: &mut Deal<'_>, source: EntityId, hoard: &Hoard, looter: u64) {
    let finds = hoard.finds.iter().map(|it| it.find).filter(|it| may_take(it, looter));
    let finds: Vec<_> = finds.collect();
    deal.tell(looter, &Loot::new(source, hoard.gold, finds[..].into(), hoard.has_hide));
}

fn may_take(find: &Find, looter: u64) -> bool {
    [0, looter].contains(&find.owner)
}

fn is_empty(hoard: &Hoard) -> bool {
    hoard.gold == 0 && hoard.finds.is_empty() && !hoard.has_hide
}

/// Entities' ids begin again in each run, and on each world node.
fn entity_name(desk: &Desk, entity: EntityId) -> String {
    format!("{:x}/{:x}", if desk.node == 0 { desk.run } else { desk.node }, entity.0)
}
