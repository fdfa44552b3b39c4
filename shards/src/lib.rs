//! One core's share of a Throng world: tick, replication, ghosts and hand-off.
//!
//! [`build`] makes the [`Shard`]s of a game and their [`Loader`], which are state machines without
//! I/O. [`start`] runs each shard on a core of its own, with its own socket.

mod build;
mod chatter;
mod checkpoint;
mod counters;
mod directory;
mod executor;
mod lanes;
mod layout;
pub mod limits;
mod link;
mod loader;
mod monitor;
mod overload;
mod players;
mod prefetch;
mod reading;
mod replication;
mod sabotage;
mod settings;
mod shard;
mod steward;
mod zone;

pub use build::build;
pub use checkpoint::Checkpoint;
pub use counters::Counter;
pub use executor::{Io, Running, StartError, start};
pub use layout::{Layout, Region};
pub use link::RealmLink;
pub use loader::Loader;
pub use monitor::{Census, Gauge, Incident, Monitor, Sighting, Steering, Traffic};
pub use reading::{Phase, Reading, Ring, Threat, Venue};
pub use sabotage::Sabotage;
pub use settings::{Settings, SettingsError};
pub use shard::Shard;
pub use throng_core::realm::home_shard;

/// For this workspace's benchmarks. It is no part of the API.
#[doc(hidden)]
pub mod internals {
    pub use crate::lanes::{Batch, Ends, Inlet, Outlet, wire};
}
