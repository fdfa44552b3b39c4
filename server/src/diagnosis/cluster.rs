//! The symptoms of a cluster, which every node sees alike.

use std::collections::BTreeSet;

use super::Check;
use super::Level::{self, Critical, Degraded};
use crate::cluster::member::{Member, STARTING};
use crate::cluster::{Role, View};

const NAMES: [&str; 6] =
    ["nats_away", "realm_away", "lease_lost", "node_lost", "node_trouble", "nodes_differ"];

pub(crate) fn is_of_cluster(check: &Check) -> bool {
    NAMES.contains(&&check.name[..])
}

pub(super) fn checks(view: &View) -> impl Iterator<Item = Check> {
    // Without NATS all others are silent, which says nothing about them.
    let known = if view.connected { &view.nodes[..] } else { &[] };
    let (heard, silent): (Vec<_>, Vec<_>) = known.iter().partition(|it| it.silent_s.is_none());
    let troubled = heard.iter().filter(|it| it.health > Level::Healthy && it.name != view.node);
    let lost =
        |it: &&Member| format!("{} has been silent for {} s", it.name, it.silent_s.unwrap_or(0));
    let findings: [(Level, Vec<String>); NAMES.len()] = [
        (
            Critical,
            Vec::from_iter((!view.connected).then(|| format!("{} does not reach NATS", view.node))),
        ),
        (if is_handing_over(known, &heard) { Degraded } else { Critical }, realms(known, &heard)),
        (Critical, leases(&heard)),
        (Degraded, silent.iter().map(lost).collect()),
        (
            troubled.clone().map(|it| it.health).max().unwrap_or(Degraded),
            troubled.map(|it| format!("{} has {}", it.name, it.alerts.join(", "))).collect(),
        ),
        (Degraded, differences(&heard).into_iter().chain(view.unreadable.clone()).collect()),
    ];
    NAMES.into_iter().zip(findings).map(|(name, (level, findings))| {
        Check::new((name, level), [findings.len() as f64, 1.0], "findings", || {
            findings[..findings.len().min(8)].join("; ")
        })
    })
}

fn active<'a>(heard: &[&'a Member], realm: u8) -> Vec<&'a str> {
    heard
        .iter()
        .filter(|it| it.realms == [realm] && it.term().is_some())
        .map(|it| &it.name[..])
        .collect()
}

fn realms(known: &[Member], heard: &[&Member]) -> Vec<String> {
    let numbers = BTreeSet::from_iter(known.iter().flat_map(|it| &it.realms));
    let finding = |&realm: &u8| match &active(heard, realm)[..] {
        [] => Some(format!("realm {realm} has no active node")),
        [_] => None,
        several => Some(format!("realm {realm} is claimed by {}", several.join(" and "))),
    };
    numbers.into_iter().filter_map(finding).collect()
}

/// Whether each realm has a node that runs it or stands by to. One that cannot has an alert of its own.
fn is_handing_over(known: &[Member], heard: &[&Member]) -> bool {
    let is_there =
        |realm: &u8| heard.iter().any(|it| it.role == Role::Realm && it.realms == [*realm]);
    known.iter().flat_map(|it| &it.realms).all(|it| is_there(it) && active(heard, *it).len() <= 1)
}

fn leases(heard: &[&Member]) -> Vec<String> {
    let leases = heard.iter().flat_map(|node| node.leases.iter().map(move |it| (node, it)));
    let lapsed = leases.clone().filter(|(node, it)| {
        it.remaining_ms == 0
            && ![STARTING, "draining"].contains(&&node.entry[..])
            && !active(heard, it.realm).is_empty()
    });
    let realms = heard.iter().filter(|it| it.term().is_some()).flat_map(|it| &it.realms);
    let deserted = realms.filter(|&&realm| leases.clone().all(|(_, it)| it.realm != realm));
    (lapsed.map(|(node, it)| format!("{} has no lease of realm {}", node.name, it.realm)))
        .chain(deserted.map(|realm| format!("no world node serves realm {realm}")))
        .collect()
}

fn differences(heard: &[&Member]) -> Vec<String> {
    let mut findings = Vec::new();
    let started = Vec::from_iter(heard.iter().filter(|it| !it.content.is_empty()));
    for (place, node) in started.iter().enumerate() {
        let (name, mut earlier) = (&node.name, started[..place].iter());
        let keys = |it: &Member| it.realm.as_ref().map(|it| it.keys.clone());
        if node.content != started[0].content {
            findings.push(format!("{name} has other content than {}", started[0].name));
        } else if earlier.clone().any(|it| it.name == *name) {
            findings.push(format!("two nodes are called {name}"));
        } else if let Some(other) = earlier
            .find(|it| it.role == Role::Realm && (it.role, &it.realms) == (node.role, &node.realms))
            && keys(other) != keys(node)
        {
            findings.push(format!(
                "{name} has other keys than {}, so a takeover would end all sessions",
                other.name
            ));
        }
    }
    findings
}
