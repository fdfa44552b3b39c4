//! The realm list.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use throng_codec::login::{Realm, Realms};
use throng_shards::{Counter, Monitor};

use super::{Portal, Registration, World, relay};
use crate::cluster::Roster;

pub(super) async fn list(State(portal): State<Arc<Portal>>) -> Json<Realms> {
    Json(Realms::new(match &*portal.world {
        World::Own { monitors, .. } => vec![own(&portal, monitors)],
        World::Cluster(cluster) => heard(&cluster.roster()),
    }))
}

fn own(portal: &Portal, monitors: &[Arc<Monitor>]) -> Realm {
    let total = |counter| monitors.iter().map(|monitor| monitor.get(counter)).sum::<u64>();
    let (settings, name) = (portal.live.settings(), portal.settings.realm_name.clone());
    let figures @ [players, queued, capacity] =
        [total(Counter::Players), total(Counter::Queued), settings.max_players.into()];
    let load = if settings.maintenance {
        "maintenance"
    } else {
        load(figures, total(Counter::Shedding) > 0)
    };
    let is_open = settings.registration == Registration::Open;
    Realm::new(
        0,
        String::new(),
        name,
        players,
        queued,
        capacity,
        load.into(),
        is_open,
        settings.guests,
    )
}

/// The one that is meant without a path comes first.
fn heard(roster: &Roster) -> Vec<Realm> {
    let listed = &roster.own.realms;
    let realms =
        roster.realms().into_iter().filter(|it| listed.is_empty() || listed.contains(&it.0));
    let realms = realms.filter_map(|(id, node)| {
        let (office, mut figures) = (node.realm.as_ref()?, [0; 3]);
        for (world, characters) in roster.worlds(id) {
            let own = [characters, world.queued, world.max_players.into()];
            figures = std::array::from_fn(|it| figures[it] + own[it]);
        }
        let [players, queued, capacity] = figures;
        let load = match &node.entry[..] {
            _ if capacity == 0 || roster.active(id).is_none() => "offline",
            "open" => load(figures, false),
            _ => "maintenance",
        };
        let (name, is_open, guests) =
            (office.name.clone(), office.registration_open, office.guests_allowed);
        Some(Realm::new(
            id,
            relay::path_of(id),
            name,
            players,
            queued,
            capacity,
            load.into(),
            is_open,
            guests,
        ))
    });
    let mut realms = Vec::from_iter(realms);
    realms.sort_by_key(|realm| listed.iter().position(|&it| it == realm.id));
    realms
}

fn load([players, queued, capacity]: [u64; 3], is_shedding: bool) -> &'static str {
    match players * 100 / capacity {
        percent if percent >= 100 || queued > 0 => "full",
        percent if percent >= 80 || is_shedding => "high",
        40.. => "medium",
        _ => "low",
    }
}
