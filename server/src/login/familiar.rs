//! Remembers from where each name has logged in, in fixed memory.

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::limits::LIMITER_BUCKETS;

/// A set that forgets a member when another takes its slot.
pub(super) struct Familiar {
    hashes: Box<[AtomicU64]>,
    hasher: RandomState,
}

impl Familiar {
    pub fn new() -> Self {
        let hashes = (0..LIMITER_BUCKETS).map(|_| AtomicU64::new(0)).collect();
        Self { hashes, hasher: RandomState::new() }
    }

    pub fn insert(&self, member: impl Hash) {
        let hash = self.hasher.hash_one(member);
        self.hashes[hash as usize % LIMITER_BUCKETS].store(hash, Relaxed);
    }

    pub fn contains(&self, member: impl Hash) -> bool {
        let hash = self.hasher.hash_one(member);
        self.hashes[hash as usize % LIMITER_BUCKETS].load(Relaxed) == hash
    }
}
