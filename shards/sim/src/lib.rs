//! Throng's deterministic simulator: real shards and clients under faults, in virtual time.
//!
//! A seed picks a [`Scenario`]. Its players play while faults strike, then the faults stop and
//! recovery is demanded. Checkers watch all the way. Start reading at `phases.rs`.

mod activities;
mod agenda;
mod atlas;
mod characters;
mod checkers;
mod cluster;
mod content;
mod crash;
mod crowd;
mod database;
mod digest;
mod failure;
mod faults;
mod journal;
mod link;
mod named;
mod observation;
mod parcel;
mod phases;
mod player;
mod report;
mod scenario;
mod server;
mod simulation;
mod stage;
mod stay;

pub use activities::Activity;
pub use cluster::{ClusterFault, run_cluster, verify_cluster};
pub use crowd::{Crowd, run_crowd};
pub use failure::Failure;
pub use faults::Fault;
pub use phases::{run, run_scenario, verify};
pub use report::{Counts, Report};
pub use scenario::Scenario;
