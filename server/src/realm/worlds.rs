//! Where a realm's characters play: on the shards of its own process, or on world nodes.

use std::sync::Arc;

use throng_realm::Realm;
use throng_realm::cluster::Hub;
use throng_shards::{Counter, Monitor, RealmLink, Shard};
use tracing::info;

use crate::cluster::Cluster;
use crate::node::{entropy, unix_s};

pub(super) enum Worlds {
    Shards(RealmLink, Vec<Arc<Monitor>>),
    Nodes {
        hub: Box<Hub>,
        cluster: Arc<Cluster>,
        /// It is announced after the first commit.
        term: Option<u64>,
        /// What the nodes say from then on, they repeat to the realm's next run.
        is_stopping: bool,
    },
}

impl Worlds {
    pub fn of_shards(shards: &[Shard]) -> Self {
        Self::Shards(RealmLink::new(shards), shards.iter().map(Shard::monitor).collect())
    }

    pub fn of_nodes(realm: &mut Realm, cluster: Arc<Cluster>, term: u64) -> Self {
        let number = cluster.roster().own.realms[0];
        let hub = Hub::new(realm, (number, cluster.run), || {
            entropy().expect("the random source has worked before")
        });
        Self::Nodes { hub: hub.into(), cluster, term: Some(term), is_stopping: false }
    }

    pub fn receive(&mut self, realm: &mut Realm, now_us: u64) {
        match self {
            Self::Shards(link, _) => link.receive(|batch| realm.hear(batch)),
            Self::Nodes { is_stopping: true, .. } => {}
            Self::Nodes { hub, cluster, .. } => cluster.receive(|frame| hub.receive(now_us, frame)),
        }
    }

    pub fn send(&mut self, realm: &mut Realm, now_us: u64) {
        match self {
            Self::Shards(link, _) => link.send(realm.take_orders()),
            Self::Nodes { hub, cluster, term, is_stopping } => {
                let is_connected = !*is_stopping && cluster.roster().is_connected();
                cluster.send(hub.poll(
                    realm,
                    (now_us, unix_s()),
                    is_connected,
                    cluster.segment_bytes(),
                ));
                cluster.entrances.store(hub.entrances().into());
                if let Some(term) = term.take_if(|_| hub.has_taken_over()) {
                    info!(term, "this node runs the realm");
                    cluster
                        .announce(|own| own.realm.iter_mut().for_each(|it| it.term = Some(term)));
                }
            }
        }
    }

    pub fn stop(&mut self) {
        if let Self::Nodes { is_stopping, .. } = self {
            *is_stopping = true;
        }
    }

    pub fn is_congested(&self) -> bool {
        matches!(self, Self::Shards(link, _) if link.is_congested())
    }

    /// A realm with nodes always may have.
    pub fn has_characters(&self) -> bool {
        let Self::Shards(_, monitors) = self else { return true };
        monitors.iter().any(|monitor| monitor.get(Counter::Characters) > 0)
    }
}
