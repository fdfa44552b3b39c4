//! What the nodes have said of themselves lately. It guides placement, and is no authority.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::FxBuildHasher;

use super::protocol::{Beat, Entrance};

/// Loads that differ by less than this are told apart by chance, so that a rush of new instances
/// does not all go to the node that was idlest when it began.
const LOAD_JITTER: u32 = 150;
const FULL_LOAD: u32 = 900;

#[derive(Default)]
pub(crate) struct Survey {
    pub(super) realm: u8,
    /// The last beat of each node that can be sent players, by its epoch.
    pub(super) nodes: BTreeMap<u64, Beat>,
}

/// The ways into the world nodes, for any thread.
#[derive(Clone, Default)]
pub struct Entrances(pub(super) Arc<Survey>);

impl Entrances {
    /// That of the node with this epoch, unless it has fallen silent.
    pub fn get(&self, epoch: u64) -> Option<&Entrance> {
        self.0.nodes.get(&epoch).map(|beat| &beat.profile.entrance)
    }
}

impl Beat {
    /// The lowest other realm for which the node has that map's shared instance.
    pub(super) fn rival(&self, map: &str) -> Option<u8> {
        self.taken.iter().filter(|it| it.0 == map).map(|it| it.1).min()
    }

    fn reluctance(&self, map: &str) -> u8 {
        match &self.profile.maps[..] {
            maps if maps.iter().any(|it| it == map) => 0,
            [] => 1,
            _ => 2,
        }
    }
}

impl Survey {
    /// The best of the `leased` nodes for a new instance.
    pub(super) fn choose(
        &self,
        leased: &[u64],
        (map, is_shared): (&str, bool),
        random: &mut Rng,
    ) -> Option<(u64, &Beat)> {
        self.among(leased).min_by_key(|(_, it)| {
            let is_abroad = it.profile.realms.first() != Some(&self.realm);
            (
                it.condition.is_draining,
                is_shared && it.rival(map).is_some(),
                it.condition.load >= FULL_LOAD,
                it.reluctance(map),
                is_shared && is_abroad,
                it.condition.load.saturating_add(random.u32(..LOAD_JITTER)),
            )
        })
    }

    /// The node that keeps the queue for a battleground's map. All realms that have the same nodes
    /// come to the same one, and a node that comes or goes moves few queues.
    pub(super) fn marshal(&self, leased: &[u64], map: &str) -> Option<u64> {
        let best = self.among(leased).min_by_key(|(_, it)| {
            let lot = FxBuildHasher.hash_one((map, &it.profile.name));
            let realms = std::cmp::Reverse(it.profile.realms.len());
            (it.condition.is_draining, it.reluctance(map), realms, lot)
        });
        best.map(|it| it.0)
    }

    fn among<'a>(&'a self, leased: &[u64]) -> impl Iterator<Item = (u64, &'a Beat)> {
        leased.iter().filter_map(|epoch| Some((*epoch, self.nodes.get(epoch)?)))
    }
}
