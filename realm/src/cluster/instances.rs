//! Which realm each instance on a world node belongs to, and so keeps its marks.

use std::collections::{BTreeMap, BTreeSet};

use super::limits::COPY_S;
use crate::marks::Instance;

#[derive(Default)]
pub(super) struct Owners {
    /// Each with the realm whose character has first been sent there, and until when that is kept.
    copies: BTreeMap<Instance, (u8, u64)>,
    /// The shards that wait for the marks of a shared instance that no realm has placed here yet.
    pub recalls: BTreeSet<(String, u8)>,
}

impl Owners {
    /// The realm that a copy belongs to, which is the `claimant` if there is none. It is kept longer.
    pub fn of_copy(&mut self, now_us: u64, instance: Instance, claimant: Option<u8>) -> Option<u8> {
        let realm = self.copies.get(&instance).map(|it| it.0).or(claimant)?;
        self.copies.insert(instance, (realm, now_us + COPY_S * 1_000_000));
        Some(realm)
    }

    pub fn expire(&mut self, now_us: u64) {
        self.copies.retain(|_, it| now_us < it.1);
    }
}
