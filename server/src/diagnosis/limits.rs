//! The thresholds. `docs/operate/runbooks.md` explains each, and `perf/alerts.yml` has the same.

/// Most checks look back so many seconds.
pub(crate) const WINDOW_S: usize = 10;

/// A tick of this length is a spike that players feel. An alert takes so many seconds with one.
pub(crate) const SPIKE_MS: f64 = 100.0;
pub(crate) const SPIKY_SECONDS: f64 = 4.0;

/// Shedding, a standstill and an unread ring must last for this long.
pub(crate) const LASTING_S: usize = 3;

pub(crate) const ERRORS: f64 = 20.0;
pub(crate) const LEDGER_MS: f64 = 500.0;
pub(crate) const LOSS: f64 = 0.1;

/// A storm has so many reconnections at least, and this share of the players.
pub(crate) const STORM_LEAST: f64 = 10.0;
pub(crate) const STORM_SHARE: f64 = 0.5;

/// Casts are judged over this time, once there are so many.
pub(crate) const CASTS_WINDOW_S: usize = 30;
pub(crate) const LEAST_CASTS: f64 = 40.0;
pub(crate) const FAILING_SHARE: f64 = 0.8;
pub(crate) const BLOCKED_SHARE: f64 = 0.5;

/// Combat is absent after this time without a hit, if there were so many in as long a time before.
pub(crate) const PEACE_S: usize = 60;
pub(crate) const USUAL_HITS: u64 = 100;

pub(crate) const MEMORY_SHARE: f64 = 0.9;
pub(crate) const JUMP_MIB: f64 = 256.0;

/// A leak is unexplained growth in each of four stretches, by seconds or by the trend's points.
pub(crate) const FAST_LEAK: (usize, f64) = (4, 6.0);
pub(crate) const SLOW_LEAK: (usize, f64) = (30, 16.0);

pub(crate) const LEAST_DISK_MIB: f64 = 256.0;
pub(crate) const RUNNING_OUT_S: f64 = 3600.0;
