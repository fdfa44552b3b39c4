//! Worlds: loading, checking, and the starter world.

mod starter;
