//! What a realm counts.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// What a realm has counted since it started.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stats {
    /// The tasks that have not been committed yet.
    pub waiting: u64,
    /// Commits that wrote something.
    pub commits: u64,
    /// Ledger transactions in those.
    pub transactions: u64,
    /// Saves in those.
    pub saves: u64,
    /// Saves that a newer one or a newer stay had overtaken.
    pub saves_refused: u64,
    /// Requests that were refused.
    pub refused: u64,
    /// Deeds that came to nothing, because too many waited or the character had gone.
    pub deeds_refused: u64,
    /// Tries to settle something that is due, which a cap has refused. It is tried again.
    pub settlements_refused: u64,
    /// Jobs that the database failed.
    pub failures: u64,
    /// Commits whose reply was lost, and that turned out to have taken place.
    pub found_committed: u64,
}

impl AddAssign for Stats {
    fn add_assign(&mut self, other: Self) {
        macro_rules! add {
            ($($field:ident)*) => { $(self.$field += other.$field;)* };
        }
        add!(waiting commits transactions saves saves_refused refused deeds_refused settlements_refused failures found_committed);
    }
}
