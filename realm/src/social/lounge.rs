//! What speaking needs to know of the characters who are online, so that it goes on without the
//! database. It follows the rows by [notes](Note), once they have been committed.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use throng_codec::Key;
use throng_core::realm::Situation;

use super::speech::{Allowance, Line};
use crate::names::name_key;

/// News of one character. It is lost on one that is not online.
pub(crate) enum Note {
    /// It has a new connection.
    Entered {
        account: u64,
        lease: u64,
        name: String,
        /// The epoch of its world node, or zero.
        node: u64,
    },
    Left,
    /// All of them, in order.
    Ignores(Vec<u64>),
    /// The keys of all their names.
    Channels(Vec<String>),
    /// Zero is none.
    Groups {
        party: u32,
        guild: u32,
        may_address_guild: bool,
    },
    MutedUntil(u64),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Address {
    /// A map, its copy, and a zone or none.
    Zone(Key, u64, Key),
    Party(u32),
    Guild(u32),
    Channel(String),
}

impl Address {
    pub fn zone_of(situation: &Situation<'_>) -> Self {
        Self::Zone(situation.map, situation.copy, situation.zone)
    }
}

/// Those who share an address.
#[derive(Default)]
pub(super) struct Circle {
    pub members: BTreeSet<u64>,
    pub deliveries: Allowance,
}

#[derive(Default)]
pub(super) struct Guest {
    pub account: u64,
    pub lease: u64,
    pub name: String,
    pub ignores: Vec<u64>,
    pub muted_until_s: u64,
    pub may_address_guild: bool,
    pub addresses: Vec<Address>,
    pub lines: Allowance,
    pub notices: Allowance,
    /// What it can report, oldest first.
    pub heard: VecDeque<Arc<Line>>,
    arrived_ms: u64,
    node: u64,
}

pub(crate) struct Lounge {
    pub(super) guests: BTreeMap<u64, Guest>,
    /// By the key of the name.
    pub(super) names: BTreeMap<String, u64>,
    pub(super) circles: BTreeMap<Address, Circle>,
    pub(super) last_line: u64,
}

impl Lounge {
    pub fn new(run: u64) -> Self {
        let (guests, names, circles) = Default::default();
        // A client may report a line from before a restart, which must not be taken for a new one.
        Self { guests, names, circles, last_line: u64::from(run as u32) << 16 }
    }

    pub fn take(&mut self, character: u64, note: Note) {
        match (note, self.guests.get_mut(&character)) {
            (Note::Entered { account, lease, name, node }, _) => {
                self.forget_name(character);
                self.names.insert(name_key(&name), character);
                let guest = self.guests.entry(character).or_default();
                (guest.account, guest.lease, guest.name) = (account, lease, name);
                // No two nodes have quite the same time.
                if std::mem::replace(&mut guest.node, node) != node {
                    guest.arrived_ms = 0;
                }
            }
            (_, None) => {}
            (Note::Left, _) => {
                self.forget_name(character);
                self.reseat(character, |_| true, []);
                self.guests.remove(&character);
            }
            (Note::Ignores(ignores), Some(guest)) => guest.ignores = ignores,
            (Note::MutedUntil(until_s), Some(guest)) => guest.muted_until_s = until_s,
            (Note::Channels(keys), _) => {
                let channels = keys.into_iter().map(Address::Channel);
                self.reseat(character, |it| matches!(it, Address::Channel(_)), channels);
            }
            (Note::Groups { party, guild, may_address_guild }, Some(guest)) => {
                guest.may_address_guild = may_address_guild;
                let party = (party != 0).then_some(Address::Party(party));
                let guild = (guild != 0).then_some(Address::Guild(guild));
                let is_group = |it: &Address| matches!(it, Address::Party(_) | Address::Guild(_));
                self.reseat(character, is_group, party.into_iter().chain(guild));
            }
        }
    }

    pub fn characters(&self) -> impl Iterator<Item = u64> {
        self.guests.keys().copied()
    }

    pub fn node_of(&self, character: u64) -> Option<u64> {
        self.guests.get(&character).map(|guest| guest.node)
    }

    /// The deeds of two shards can overtake each other, so the later one counts.
    pub fn locate(&mut self, character: u64, at_ms: u64, situation: &Situation<'_>) {
        if let Some(guest) = self.guests.get_mut(&character).filter(|it| it.arrived_ms <= at_ms) {
            guest.arrived_ms = at_ms;
            let zone = Address::zone_of(situation);
            self.reseat(character, |it| matches!(it, Address::Zone(..)), [zone]);
        }
    }

    /// Another character may have taken the name since this one was renamed.
    fn forget_name(&mut self, character: u64) {
        if let Some(key) = self.guests.get(&character).map(|guest| name_key(&guest.name))
            && self.names.get(&key) == Some(&character)
        {
            self.names.remove(&key);
        }
    }

    /// Replaces a guest's addresses of one kind.
    fn reseat(
        &mut self,
        character: u64,
        is_of_kind: impl Fn(&Address) -> bool,
        new: impl IntoIterator<Item = Address>,
    ) {
        let Some(guest) = self.guests.get_mut(&character) else { return };
        for address in guest.addresses.extract_if(.., |it| is_of_kind(it)) {
            let circle = self.circles.get_mut(&address).expect("it has this member");
            circle.members.remove(&character);
            if circle.members.is_empty() {
                self.circles.remove(&address);
            }
        }
        for address in new {
            self.circles.entry(address.clone()).or_default().members.insert(character);
            guest.addresses.push(address);
        }
    }
}
