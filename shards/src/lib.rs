//! One core's share of a Throng world: tick, replication, ghosts and hand-off.
//!
//! [`build`] makes the [`Shard`]s of a world, which are state machines without I/O. [`start`] runs
//! each on a core of its own, with its own socket.

mod build;
mod executor;
mod lanes;
mod layout;
pub mod limits;
mod monitor;
mod players;
mod prefetch;
mod replication;
mod settings;
mod shard;

pub use build::{build, home_shard};
pub use executor::{Io, Running, StartError, start};
pub use layout::{Layout, Region};
pub use monitor::{Census, Counter, Monitor, Sighting};
pub use settings::{Settings, SettingsError};
pub use shard::Shard;

/// For this workspace's benchmarks. It is no part of the API.
#[doc(hidden)]
pub mod internals {
    pub use crate::lanes::{Batch, Ends, Inlet, Outlet, wire};
}
