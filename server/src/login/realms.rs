//! The realm list.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use throng_codec::login::{Realm, Realms};
use throng_shards::Counter;

use super::{Portal, Registration};

pub(super) async fn list(State(portal): State<Arc<Portal>>) -> Json<Realms> {
    let total = |counter| portal.monitors.iter().map(|monitor| monitor.get(counter)).sum::<u64>();
    let (settings, players, queued) =
        (portal.live.settings(), total(Counter::Players), total(Counter::Queued));
    let capacity = settings.max_players.into();
    let load = match players * 100 / capacity {
        _ if settings.maintenance => "maintenance",
        percent if percent >= 100 || queued > 0 => "full",
        percent if percent >= 80 || total(Counter::Shedding) > 0 => "high",
        40.. => "medium",
        _ => "low",
    };
    Json(Realms::new(vec![Realm::new(
        portal.settings.realm_name.clone(),
        players,
        queued,
        capacity,
        load.into(),
        settings.registration == Registration::Open,
        settings.guests,
    )]))
}
