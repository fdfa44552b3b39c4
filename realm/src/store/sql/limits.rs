//! The bounds and the timeouts of the SQL store.

use std::time::Duration;

/// A statement waits this long for another session's lock. Then its job fails, and says so.
pub(super) const LOCK_PATIENCE: Duration = Duration::from_secs(2);

/// The session of a server that has just been killed gets this long to end.
pub(super) const CLAIM_PATIENCE: Duration = Duration::from_secs(3);

/// Connecting takes at most this long, and so does closing.
pub(super) const CONNECT_PATIENCE: Duration = Duration::from_secs(5);

/// A connection that has not finished a job by then counts as hung, and is dropped.
pub(super) const JOB_PATIENCE: Duration = Duration::from_secs(15);

/// PostgreSQL ends a writer's session that is silent for this long in a transaction, or whose
/// machine does not answer for this long. That frees its locks.
pub(super) const SILENCE: Duration = Duration::from_secs(20);

/// The rows of one SQLite statement. Smaller ones have a power of two, so that few are prepared.
pub(super) const ROWS_PER_STATEMENT: usize = 256;

/// Likewise the spans of one.
pub(super) const SPANS_PER_STATEMENT: usize = 16;

/// The rows that are in memory at once while a realm is copied.
pub(super) const ROWS_PER_COPY: usize = 4096;

/// The transactions of one page of a history.
pub(super) const PAGE_TRANSACTIONS: usize = 500;

/// The prepared statements that a connection keeps: enough for each table, verb and size.
pub(super) const CACHED_STATEMENTS: usize = 512;

/// The memory in which SQLite's writer keeps pages. It holds those of the largest round, and the kernel caches the rest.
pub(super) const CACHE_BYTES: usize = 16 << 20;

/// SQLite moves its log into the database when it has this size. A page that many commits have
/// changed is then written only once.
pub(super) const CHECKPOINT_BYTES: usize = 64 << 20;

/// SQLite's default, which suits rows that are changed one here and one there.
pub(super) const PAGE_BYTES: usize = 4096;

const _: () = assert!(ROWS_PER_STATEMENT.is_power_of_two());
const _: () = assert!(LOCK_PATIENCE.as_secs() < CLAIM_PATIENCE.as_secs());
const _: () =
    assert!(CONNECT_PATIENCE.as_secs() + LOCK_PATIENCE.as_secs() < JOB_PATIENCE.as_secs());
const _: () = assert!(JOB_PATIENCE.as_secs() < SILENCE.as_secs());
