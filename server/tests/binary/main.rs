//! The real binary, over real sockets.
#![allow(clippy::unwrap_used)]

mod accounts;
mod adventure;
mod bad_input;
mod characters;
mod crashes;
mod layering;
mod maps;
mod paths;
mod play;
mod public_maps;
mod reports;
mod rig;
mod storage;
mod world_files;
