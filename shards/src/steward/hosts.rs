//! Gives each instance that is not seamless to one shard, and never to two.
//!
//! A traveller gets a ticket before it sets out. The host returns its travellers' tickets when it
//! closes the instance, and only when all are back can the instance open elsewhere.

use std::collections::BTreeMap;

use throng_core::Instance;

use crate::{Gauge, Settings};

/// What a new instance is taken to cost, as a share of a core, until its host reports again.
const NEW_INSTANCE: f32 = 0.01;

/// What one counts for ever after, so that sleeping ones are spread too.
const ANY_INSTANCE: f32 = 0.0002;

#[derive(Clone, Copy, Default)]
struct Host {
    busy: f32,
    instances: usize,
}

pub(super) struct Hosts {
    shards: Vec<Host>,
    /// Each with its host, and the tickets that are out.
    open: BTreeMap<Instance, (u8, u64)>,
    /// Those that are not the shared one of their map.
    copies: usize,
    max_instances: usize,
    /// Where the roll call goes on.
    uncalled: Option<Instance>,
}

impl Hosts {
    pub fn new(settings: &Settings) -> Self {
        let (shards, open) = (vec![Host::default(); settings.shards], BTreeMap::new());
        Self {
            shards,
            open,
            copies: 0,
            max_instances: settings.max_instances as usize,
            uncalled: None,
        }
    }

    pub fn set_load(&mut self, shard: u8, busy: f32) {
        self.shards[usize::from(shard)].busy = busy;
    }

    /// Gives out a ticket, and returns the host.
    pub fn book(&mut self, instance: Instance) -> Option<u8> {
        if instance.copy != 0 && !self.open.contains_key(&instance) {
            if self.copies == self.max_instances {
                return None;
            }
            self.copies += 1;
        }
        let (host, tickets) = self.open.entry(instance).or_insert_with(|| {
            let load = |host: &Host| host.busy + ANY_INSTANCE * host.instances as f32;
            let idlest = (0..).zip(&mut self.shards).min_by(|a, b| load(a.1).total_cmp(&load(b.1)));
            let (shard, host) = idlest.expect("there is a shard");
            (host.busy, host.instances) = (host.busy + NEW_INSTANCE, host.instances + 1);
            (shard, 0)
        });
        *tickets += 1;
        Some(*host)
    }

    pub fn take_back(&mut self, instance: Instance, returned: u64) {
        let (host, tickets) = self.open.get_mut(&instance).expect("its tickets keep it open");
        *tickets -= returned;
        if *tickets == 0 {
            self.shards[usize::from(*host)].instances -= 1;
            self.copies -= usize::from(instance.copy != 0);
            self.open.remove(&instance);
        }
    }

    /// The next of so many `parts` of the copies.
    pub fn roll_call(&mut self, begins: bool, parts: usize) -> impl Iterator<Item = Instance> {
        let first = self.uncalled.or(begins.then(Instance::default));
        let rest = first.into_iter().flat_map(|it| self.open.range(it..)).map(|it| *it.0);
        let count = self.open.len().div_ceil(parts);
        self.uncalled = rest.clone().nth(count);
        rest.take(count).filter(|it| it.copy != 0)
    }

    pub fn is_crowded(&self) -> bool {
        10 * self.copies >= 9 * self.max_instances
    }

    pub fn gauge(&self) -> Gauge {
        Gauge::new("instances", self.copies, self.max_instances)
    }
}
