//! The bounds of the login role that no setting changes.

use std::time::Duration;

/// A request's body. A longer one is refused.
pub(super) const BODY_BYTES: usize = 4096;

/// A request's line and headers. With longer ones the connection is refused and closed.
pub(super) const HEAD_BYTES: usize = 16 << 10;

/// A connection is closed between two requests once it is this old, so that one which never reads
/// its answers cannot stay.
pub(super) const CONNECTION_AGE: Duration = Duration::from_secs(300);

/// An old connection is cut if its last request takes longer than this.
pub(super) const LAST_REQUEST: Duration = Duration::from_secs(30);

/// Of the files that the process may open, connections leave this many to everything else.
pub(super) const RESERVED_FILES: u64 = 512;

/// What the kernel holds for a connection beyond what is in flight. More would only make the
/// snapshots of a slow gateway peer older.
pub(super) const UNSENT_BYTES: u32 = 16 << 10;

/// The player address has a thread for each core that the shards leave, up to this many.
pub(super) const THREADS: usize = 8;

/// Further ones read files and do SRP's arithmetic.
pub(super) const BLOCKING_THREADS: usize = 8;

/// Those that do that arithmetic at once. Further requests wait for one.
pub(super) const ARITHMETIC_THREADS: usize = 2;

/// Those threads yield to the shards, and still get a quarter of a core that a shard fills.
pub(super) const ARITHMETIC_NICENESS: i32 = 5;

/// Long enough for a slow phone to stretch a password.
pub(super) const CHALLENGE_LIFETIME: Duration = Duration::from_secs(60);

/// The challenges that wait for a proof. A further one takes the place of the oldest.
pub(super) const CHALLENGES: usize = 1 << 15;

pub(super) const TICKET_LIFETIME: Duration = Duration::from_secs(60);

/// The unspent tickets, and the signatures that are remembered. Further requests are refused as busy.
pub(super) const TICKETS: usize = 1 << 18;

/// How far a signature's timestamp may be behind the clock.
pub(super) const SIGNATURE_AGE: Duration = Duration::from_secs(60);

/// How far it may be ahead.
pub(super) const SIGNATURE_LEAD: Duration = Duration::from_secs(5);

/// The allowances of one rate limit. Those that share one by chance are limited together.
pub(super) const LIMITER_BUCKETS: usize = 1 << 18;

/// How often the files of keys and certificates are read.
pub(super) const KEY_INTERVAL: Duration = Duration::from_secs(1);

/// A certificate chain or a private key. A longer file is refused.
pub(super) const PEM_BYTES: u64 = 1 << 20;
