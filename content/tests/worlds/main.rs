//! Worlds: loading, checking, and the starter world.
#![allow(clippy::unwrap_used)]

mod cards;
mod docs;
mod economy;
mod fixture;
mod folders;
mod geography;
mod keys;
mod sense;
mod starter;
