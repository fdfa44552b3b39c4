//! Which node has each instance. One is placed when a character is first to go there.

use std::sync::Arc;

use throng_codec::Refusal;
use throng_core::realm::{Order, OrderKind};

use super::Survey;
use super::directory::leased;
use super::limits::COPY_S;
use super::protocol::Beat;
use crate::desk::{Decided, Desk, require};
use crate::marks::{Instance, name};
use crate::rows::Placement;

fn survey(desk: &Desk) -> Arc<Survey> {
    desk.survey.clone().unwrap_or_default()
}

/// The node that has an instance, if one does, and all that are leased.
fn find(desk: &mut Desk, instance: &Instance) -> Decided<(Option<u64>, Vec<u64>)> {
    let (row, leased) = (desk.get::<Placement>(name(instance)), leased(desk)?);
    Ok((row?.map(|it| it.node).filter(|it| leased.contains(it)), leased))
}

fn put(desk: &mut Desk, instance: &Instance, node: u64) {
    let (shared_on, erase_at) =
        if instance.1 == 0 { (Some(node), None) } else { (None, Some(desk.now_s + COPY_S)) };
    desk.put(Placement { instance: name(instance), node, shared_on, erase_at });
}

/// For one that the node does not have so far.
fn place(desk: &mut Desk, instance @ (map, copy): &Instance, node: u64) {
    put(desk, instance, node);
    desk.orders.push(Order {
        character: 0,
        kind: OrderKind::Placed { map: map.clone(), copy: *copy },
        node,
    });
}

/// Refuses a node that may be dead, so that nobody waits for its answer.
pub(super) fn reachable(desk: &Desk, node: u64) -> Decided<u64> {
    require(survey(desk).nodes.contains_key(&node), Refusal::NO_WORLD).map(|()| node)
}

/// The node that has an instance, which is placed if need be. A copy on a node that is being
/// evacuated moves once a character `is_following` it.
pub(super) fn host(desk: &mut Desk, instance: &Instance, is_following: bool) -> Decided<u64> {
    let ((current, leased), survey) = (find(desk, instance)?, survey(desk));
    let best = survey.choose(&leased, (&instance.0, instance.1 == 0), &mut desk.random);
    let is_leaving = |node| survey.nodes.get(&node).is_some_and(|it| it.condition.is_evacuating);
    let node = match (current, best) {
        (Some(node), Some((best, beat)))
            if is_following && is_leaving(node) && !beat.condition.is_draining =>
        {
            best
        }
        (Some(node), _) if node == desk.node => node,
        (Some(node), _) => reachable(desk, node)?,
        (None, best) => best.ok_or(Refusal::NO_WORLD)?.0,
    };
    if current == Some(node) {
        put(desk, instance, node)
    } else {
        place(desk, instance, node)
    }
    Ok(node)
}

/// The node that has a match, or else the queue for its map.
pub(crate) fn marshal_for(desk: &mut Desk, instance: &Instance) -> Decided<u64> {
    let (host, leased) = find(desk, instance)?;
    let node =
        host.filter(|_| instance.1 != 0).or_else(|| survey(desk).marshal(&leased, &instance.0));
    Ok(node.ok_or(Refusal::NO_WORLD)?)
}

/// Gives a copy that no node has to the one that speaks.
pub(crate) fn claim(desk: &mut Desk, instance: &Instance) -> Decided<()> {
    if find(desk, instance)?.0.is_none() {
        place(desk, instance, desk.node);
    }
    Ok(())
}

/// Keeps a copy on the node that speaks, if it is there.
pub(super) fn extend(desk: &mut Desk, instance: &Instance) -> Decided<()> {
    if find(desk, instance)?.0 == Some(desk.node) {
        put(desk, instance, desk.node);
    }
    Ok(())
}

/// Moves a node's shared instances away if it drains, or has them for a realm of a lower number too,
/// and another node is better. Returns the maps of those that stay.
pub(super) fn review(desk: &mut Desk, beat: &Beat) -> Decided<Vec<String>> {
    let (rows, leased) = (desk.all::<Placement>(Placement::SHARED_ON, beat.epoch), leased(desk)?);
    let (survey, mut maps) = (survey(desk), Vec::new());
    for Placement { instance, .. } in rows? {
        let map = instance.strip_suffix("/0").unwrap_or(&instance);
        let is_crowded_out = beat.rival(map).is_some_and(|rival| rival < survey.realm);
        let best = survey.choose(&leased, (map, true), &mut desk.random).filter(|(_, best)| {
            let is_roomier = is_crowded_out && best.rival(map).is_none();
            !best.condition.is_draining && (beat.condition.is_draining || is_roomier)
        });
        match best.filter(|it| it.0 != beat.epoch) {
            Some((node, _)) => place(desk, &(map.into(), 0), node),
            None => maps.push(map.into()),
        }
    }
    Ok(maps)
}
