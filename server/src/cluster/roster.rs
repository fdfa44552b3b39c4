//! The nodes that this one has heard of.

use std::collections::BTreeMap;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use throng_realm::cluster::Unreadable;
use utoipa::ToSchema;

use super::Role;
use super::limits::{MEMBERS, MEMORY, SILENCE};
use super::member::{LEFT, Member};

pub(crate) struct Roster {
    pub own: Member,
    /// By their runs, each with when it was heard. This one is there once it has heard itself.
    members: BTreeMap<u64, (Member, Instant)>,
    unreadable: Option<(Unreadable, Instant)>,
}

/// The cluster as one node sees it.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = Cluster)]
pub(crate) struct View {
    /// The name of that node.
    pub node: String,
    /// Whether it is connected to NATS.
    pub connected: bool,
    /// Why it has lately ignored a message.
    pub unreadable: Option<String>,
    /// By their roles and names.
    pub nodes: Vec<Member>,
}

impl Roster {
    pub(super) fn new(own: Member) -> Self {
        Self { own, members: BTreeMap::new(), unreadable: None }
    }

    pub(super) fn hear(&mut self, member: Member) {
        if member.entry == LEFT {
            self.members.remove(&member.run);
        } else if self.members.len() < MEMBERS || self.members.contains_key(&member.run) {
            self.members.insert(member.run, (member, Instant::now()));
        }
    }

    pub(super) fn ignore(&mut self, cause: Unreadable) {
        self.unreadable = Some((cause, Instant::now()));
    }

    pub(super) fn forget_the_gone(&mut self) {
        let names = Vec::from_iter(self.heard().map(|it| it.name.clone()));
        self.members.retain(|_, (member, at)| {
            at.elapsed() < SILENCE || at.elapsed() < MEMORY && !names.contains(&member.name)
        });
    }

    pub fn is_connected(&self) -> bool {
        self.hears(self.own.run)
    }

    /// Why the node should get no new players, if it should not.
    pub fn trouble(&self) -> Option<String> {
        let trouble = if self.is_connected() {
            (!self.own.is_ready()).then_some("a lease does not hold")
        } else {
            Some("NATS is away")
        };
        trouble.map(Into::into)
    }

    pub fn hears(&self, run: u64) -> bool {
        self.members.get(&run).is_some_and(|(_, at)| at.elapsed() < SILENCE)
    }

    /// Those that are not silent.
    pub fn heard(&self) -> impl Iterator<Item = &Member> {
        self.members.values().filter(|(_, at)| at.elapsed() < SILENCE).map(|it| &it.0)
    }

    /// Of a node that has been started again, the run that was heard last.
    pub fn named(&self, name: &str) -> Option<&Member> {
        let named =
            self.members.values().filter(|(it, at)| it.name == name && at.elapsed() < SILENCE);
        named.max_by_key(|it| it.1).map(|it| &it.0)
    }

    /// The node that runs a realm.
    pub fn active(&self, realm: u8) -> Option<&Member> {
        self.heard()
            .filter(|it| it.realms == [realm] && it.term().is_some())
            .max_by_key(|it| it.term())
    }

    /// One node for each realm that has any, by its number: the active one if there is one.
    pub fn realms(&self) -> BTreeMap<u8, &Member> {
        let known = self.members.values().map(|it| &it.0).filter(|it| it.role == Role::Realm);
        let numbered = known.filter_map(|it| Some((*it.realms.first()?, it)));
        numbered.map(|(number, it)| (number, self.active(number).unwrap_or(it))).collect()
    }

    /// The realm that is meant where none is named.
    pub fn usual_realm(&self, node: &Member) -> u8 {
        node.realms.first().copied().or_else(|| self.realms().into_keys().next()).unwrap_or(0)
    }

    /// The world nodes that hold a lease of a realm, each with its characters there.
    pub fn worlds(&self, realm: u8) -> impl Iterator<Item = (&Member, u64)> {
        self.heard().filter_map(move |member| {
            let lease = member.leases.iter().find(|it| it.realm == realm && it.remaining_ms > 0);
            Some((member, lease?.characters))
        })
    }

    pub fn view(&self) -> View {
        let others =
            self.members.values().filter(|it| it.0.run != self.own.run).map(|(member, at)| {
                Member {
                    silent_s: (at.elapsed() >= SILENCE).then(|| at.elapsed().as_secs()),
                    ..member.clone()
                }
            });
        let mut nodes = Vec::from_iter(others.chain([self.own.clone()]));
        nodes.sort_by(|one, other| (one.role, &one.name).cmp(&(other.role, &other.name)));
        let unreadable =
            self.unreadable.filter(|(_, at)| at.elapsed() < 4 * SILENCE).map(|it| it.0.to_string());
        View { node: self.own.name.clone(), connected: self.is_connected(), unreadable, nodes }
    }
}

impl View {
    /// Those on all world nodes.
    pub fn players(&self) -> u64 {
        self.nodes
            .iter()
            .filter(|it| it.role == Role::World && it.silent_s.is_none())
            .map(|it| it.players)
            .sum()
    }
}
