//! Restarts the nodes of a cluster one after another, each in the binary that is now at its path.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::command::PATIENCE;
use crate::admin::health::Status;
use crate::admin_client::{AdminClient, Call};
use crate::cluster::member::Member;
use crate::cluster::{Role, View};
use crate::report::rounded;

/// Stops at the first node that fails, which leaves the others as they are. Standbys go before
/// active realms, so that they can take over.
pub(super) fn restart(
    mut admin: AdminClient,
    view: &View,
    only: Option<&str>,
    drain_s: u32,
) -> Result<Value> {
    let nodes = view
        .nodes
        .iter()
        .filter(|it| it.silent_s.is_none() && only.is_none_or(|name| name == it.name));
    let mut nodes = Vec::from_iter(nodes);
    ensure!(view.connected, "the node is not connected to NATS; see `throng status`");
    if let Some(realm) = nodes.iter().find_map(|it| absent_realm(view, it)) {
        bail!(
            "realm {realm} has no active node, so its nodes would not come back; start one first"
        );
    }
    nodes.sort_by_key(|it| (std::cmp::Reverse(it.role), it.term().is_some(), it.players));
    let mut restarted = Vec::new();
    for node in nodes {
        let (name, start) = (&node.name, Instant::now());
        eprintln!("restarting {name}, which has {} players", node.players);
        let (call, drain_s) = match node.role {
            Role::World => {
                (Call::post("drain", json!({ "seconds": drain_s, "restart": true })), drain_s)
            }
            _ => (Call::post("restart", Value::Null), 0),
        };
        admin.node = Some(name.clone());
        admin.send(&call).with_context(|| format!("{name} has not been restarted"))?;
        admin.node = None;
        let version = await_return(&admin, node, PATIENCE + Duration::from_secs(drain_s.into()))?;
        let seconds = rounded(start.elapsed().as_secs_f64(), 1);
        restarted.push(json!({ "node": name, "version": version, "seconds": seconds }));
    }
    Ok(json!({ "restarted": restarted }))
}

/// Returns its new version, once it and its realms are at work again.
fn await_return(admin: &AdminClient, old: &Member, patience: Duration) -> Result<String> {
    let start = Instant::now();
    while start.elapsed() < patience {
        std::thread::sleep(Duration::from_millis(100));
        if let Some(view) = admin.fetch::<Status>("status").ok().and_then(|it| it.cluster)
            && let Some(new) = view
                .nodes
                .iter()
                .find(|it| it.name == old.name && it.run != old.run && it.is_ready())
            && absent_realm(&view, new).is_none()
        {
            return Ok(new.version.clone());
        }
    }
    bail!("{} is not back after {} s; see its log", old.name, patience.as_secs())
}

fn absent_realm(view: &View, node: &Member) -> Option<u8> {
    let runs =
        |it: &Member, realm| it.silent_s.is_none() && it.term().is_some() && it.realms == [realm];
    node.realms.iter().copied().find(|&realm| !view.nodes.iter().any(|it| runs(it, realm)))
}
