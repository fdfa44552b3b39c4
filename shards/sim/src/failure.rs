//! What a run that went wrong says.

use std::fmt;

/// The first thing that a checker found wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// The seed of the run.
    pub seed: u64,
    /// What the command needs besides, for a [crowd](crate::run_crowd) or a [cluster](crate::run_cluster).
    pub flags: String,
    /// The checker's name, or `panic`.
    pub checker: &'static str,
    /// The virtual time since the run began.
    pub elapsed_us: u64,
    /// What was wrong.
    pub problem: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { seed, flags, checker, elapsed_us, problem } = self;
        let elapsed_s = *elapsed_us as f64 / 1e6;
        write!(formatter, "{checker} at {elapsed_s:.6} s: {problem}; ")?;
        write!(formatter, "repeat it with: throng sim --seed {seed}{flags}")
    }
}

impl std::error::Error for Failure {}
