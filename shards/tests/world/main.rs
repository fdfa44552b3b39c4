//! Real shards and real SDK sessions, joined by a seeded network in virtual time.
#![allow(clippy::unwrap_used)]

mod actions;
mod allocation;
mod balancing;
mod borders;
mod characters;
mod connections;
mod deals;
mod gifts;
mod isolation;
mod journeys;
mod movement;
mod overload;
mod queue;
mod replication;
mod rules;
mod stage;
mod streaming;
