//! How long a shard's work takes in virtual time.

/// What a shard has done.
#[derive(Clone, Copy, Default)]
pub(super) struct Work {
    pub datagrams_in: usize,
    pub datagrams_out: usize,
    /// The entity updates in its snapshots.
    pub updates: u64,
    /// The entities and ghosts that a tick went over.
    pub entities: u64,
}

impl Work {
    pub fn cost_us(self, factor: f64) -> f64 {
        let datagrams_us = 1.3 * self.datagrams_in as f64 + 7.0 * self.datagrams_out as f64;
        factor * (datagrams_us + 0.03 * (self.updates + self.entities) as f64)
    }
}
