//! The realm's decisions, on a store in memory.
#![allow(clippy::unwrap_used)]

mod accounts;
mod characters;
mod chat;
mod ledger;
mod rig;
mod rounds;
