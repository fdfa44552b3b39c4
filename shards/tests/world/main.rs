//! Real shards and real SDK sessions, joined by a seeded network in virtual time.
#![allow(clippy::unwrap_used)]

mod allocation;
mod borders;
mod connections;
mod movement;
mod replication;
mod stage;
