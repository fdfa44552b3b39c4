//! What a node says of itself. It informs, and decides nothing that the database decides.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::limits::{BEACON, SILENCE};
use super::settings::{is_name_letter, realms};
use super::{Cluster, Role};
use crate::admin::{Admin, health};
use crate::config::Config;
use crate::diagnosis::{self, Level};
use crate::login::Registration;
use crate::node::Node;

/// The `entry` of a node's first words.
pub(crate) const STARTING: &str = "starting";
/// That of its last.
pub(super) const LEFT: &str = "left";

/// One node.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = Node)]
pub(crate) struct Member {
    pub name: String,
    pub role: Role,
    /// It is new at each start.
    #[serde(with = "in_hex")]
    #[schema(value_type = String)]
    pub run: u64,
    /// Those that it works for.
    pub realms: Vec<u8>,
    pub version: String,
    /// The version of the content in force, in hex.
    pub content: String,
    /// By its own checks, without those of the cluster.
    pub health: Level,
    pub alerts: Vec<String>,
    /// `starting`, `open`, `maintenance` or `draining`.
    pub entry: String,
    /// For how long it has not been heard, if that is unusual.
    pub silent_s: Option<u64>,
    pub players: u64,
    pub queued: u64,
    pub max_players: u32,
    pub tick_ms: f64,
    /// Those that players reach: a world node's for UDP, or a login node's URL.
    pub addresses: Vec<String>,
    /// Where gateways reach a world node.
    pub inner_address: Option<String>,
    /// A world node's.
    pub leases: Vec<Lease>,
    /// A realm node's.
    pub realm: Option<Office>,
    /// How new its live settings, switches and deploys are.
    #[schema(value_type = Object)]
    pub edition: super::mirror::Edition,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub(crate) struct Lease {
    pub realm: u8,
    pub epoch: u64,
    /// Zero if it does not hold.
    pub remaining_ms: u64,
    pub characters: u64,
    /// Up to 32 of the maps whose shared instances the node has.
    pub maps: Vec<String>,
}

#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
pub(crate) struct Office {
    pub name: String,
    /// A standby has none. Of two that have one, the higher has taken over from the other.
    pub term: Option<u64>,
    pub registration_open: bool,
    pub guests_allowed: bool,
    /// Tells whether two have the same keys, and gives none away.
    pub keys: String,
}

/// A JavaScript number could not hold it.
mod in_hex {
    pub fn serialize<S: serde::Serializer>(run: &u64, serializer: S) -> Result<S::Ok, S::Error> {
        hex::serialize(run.to_be_bytes(), serializer)
    }

    pub fn deserialize<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
        hex::deserialize(deserializer).map(u64::from_be_bytes)
    }
}

impl Member {
    /// `listen` is the UDP address that it has bound.
    pub fn new(config: &Config, role: Role, node: &Node, listen: SocketAddr) -> Self {
        let host = rustix::system::uname()
            .nodename()
            .to_string_lossy()
            .replace(|it| !is_name_letter(it), "-");
        let addresses = match role {
            Role::Login => vec![node.url()],
            Role::Realm => Vec::new(),
            Role::World => node.public_addrs.clone(),
        };
        let inner_address = if listen.ip().is_unspecified() {
            node.public_addrs[0].clone()
        } else {
            listen.to_string()
        };
        let (content, health, alerts, leases, edition) = Default::default();
        Self {
            name: config
                .name
                .clone()
                .unwrap_or(format!("{role}-{host}-{}", node.admin_addr.port())),
            role,
            run: u128::from_be_bytes(node.run) as u64,
            realms: realms(config),
            version: env!("CARGO_PKG_VERSION").into(),
            content,
            health,
            alerts,
            entry: STARTING.into(),
            silent_s: None,
            players: 0,
            queued: 0,
            max_players: config.max_players,
            tick_ms: 0.0,
            addresses,
            inner_address: (role == Role::World).then_some(inner_address),
            leases,
            realm: (role == Role::Realm)
                .then(|| Office { name: config.realm_name.clone(), ..Office::default() }),
            edition,
        }
    }

    pub fn term(&self) -> Option<u64> {
        self.realm.as_ref()?.term
    }

    /// Whether it does all that its role asks.
    pub fn is_ready(&self) -> bool {
        self.silent_s.is_none() && self.entry != STARTING && self.has_leases()
    }

    fn has_leases(&self) -> bool {
        let holding = self.leases.iter().filter(|it| it.remaining_ms > 0);
        self.role != Role::World || holding.count() == self.realms.len()
    }

    /// What it does, in a few words.
    pub fn duty(&self) -> String {
        let lease = |it: &Lease| match (it.remaining_ms, it.maps.join(" ")) {
            (0, _) => format!("realm {}: no lease", it.realm),
            (_, maps) if maps.is_empty() => format!("realm {}", it.realm),
            (_, maps) => format!("realm {}: {maps}", it.realm),
        };
        match (&self.realm, self.realms.first()) {
            (Some(Office { name, term, .. }), Some(number)) => {
                format!(
                    "realm {number}, {name}: {}",
                    if term.is_some() { "active" } else { "standby" }
                )
            }
            _ if self.role == Role::Login => self.addresses.join(" "),
            _ => Vec::from_iter(self.leases.iter().map(lease)).join(", "),
        }
    }

    /// One word.
    pub fn state(&self) -> String {
        match &self.entry[..] {
            _ if self.silent_s.is_some() => "silent".into(),
            "open" => self.health.to_string(),
            other => other.into(),
        }
    }
}

/// Keeps what the node says up to date, for as long as it runs.
pub(crate) async fn describe(admin: Arc<Admin>, cluster: Arc<Cluster>) {
    let start = Instant::now();
    loop {
        let (status, settings) = (health::describe(&admin), admin.live.settings());
        let point = admin.telemetry.lock().history.latest().map(|it| it.point).unwrap_or_default();
        let alerts = status
            .checks
            .iter()
            .filter(|it| it.level > Level::Healthy && !diagnosis::is_of_cluster(it));
        let (edition, keys) = (admin.live.edition(), admin.keys.fingerprint());
        let is_news = {
            let own = &mut cluster.roster().own;
            own.health = alerts.clone().map(|it| it.level).max().unwrap_or_default();
            own.alerts = alerts.map(|it| it.name.clone()).collect();
            (own.content, own.players, own.edition) = (status.content, status.players, edition);
            (own.queued, own.tick_ms, own.max_players) =
                (point.queued, point.tick_ms, settings.max_players);
            if let Some(office) = &mut own.realm {
                office.registration_open = settings.registration == Registration::Open;
                (office.guests_allowed, office.keys) = (settings.guests, keys);
            }
            let is_starting =
                own.entry == STARTING && !own.has_leases() && start.elapsed() < SILENCE;
            !is_starting
                && own.entry != LEFT
                && std::mem::replace(&mut own.entry, status.entry) != own.entry
        };
        if is_news {
            cluster.announce(|_| ());
        }
        tokio::time::sleep(BEACON / 2).await;
    }
}
