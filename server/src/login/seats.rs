//! Counts connections, in all and by source.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tracing::warn;

use super::Settings;
use super::limits::RESERVED_FILES;
use super::request::{Source, lock};

type Counts = Arc<Mutex<HashMap<Source, usize>>>;

pub(crate) struct Seats {
    free: Arc<Semaphore>,
    counts: Counts,
    per_source: usize,
}

/// One connection's share of the limits.
pub(crate) struct Seat {
    /// Its source had all that it may have already.
    pub(super) is_excess: bool,
    source: Source,
    counts: Counts,
    _permit: OwnedSemaphorePermit,
}

impl Seats {
    /// For HTTP and for the gateway: as many as are wanted, and leave the database files to open.
    pub(super) fn divide(settings: &Settings) -> [Self; 2] {
        let files = crate::open_files::raise_limit();
        let spare = files.saturating_sub(RESERVED_FILES).max(files / 4) as usize;
        // A gateway connection has two sockets.
        let wanted = settings.connections + 2 * settings.gateway_connections;
        let counts = [settings.connections, settings.gateway_connections]
            .map(|count| (count * spare.min(wanted)).div_ceil(wanted));
        if spare < wanted {
            let [http, gateway] = counts;
            warn!(
                "the player address takes only {http} connections, and {gateway} through the gateway; raise `ulimit -n`, or lower http_connections and gateway_connections"
            );
        }
        counts.map(|count| Self {
            free: Semaphore::new(count).into(),
            counts: Counts::default(),
            per_source: settings.connections_per_source,
        })
    }

    pub fn try_take(&self, source: Source) -> Option<Seat> {
        let permit = Arc::clone(&self.free).try_acquire_owned().ok()?;
        Some(self.assign(permit, source)).filter(|seat| !seat.is_excess)
    }

    /// Waits until one is free.
    pub(super) async fn reserve(&self) -> OwnedSemaphorePermit {
        Arc::clone(&self.free).acquire_owned().await.expect("the semaphore is never closed")
    }

    pub(super) fn assign(&self, permit: OwnedSemaphorePermit, source: Source) -> Seat {
        let count = *lock(&self.counts).entry(source).and_modify(|count| *count += 1).or_insert(1);
        let counts = Arc::clone(&self.counts);
        Seat { is_excess: count > self.per_source, source, counts, _permit: permit }
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let mut counts = lock(&self.counts);
        if let Some(count @ 2..) = counts.remove(&self.source) {
            counts.insert(self.source, count - 1);
        }
    }
}
