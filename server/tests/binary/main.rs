//! The real binary, over real sockets.
#![allow(clippy::unwrap_used)]

mod bad_input;
mod layering;
mod maps;
mod play;
mod public_maps;
mod reports;
mod rig;
