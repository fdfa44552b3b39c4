//! The bodies of Throng's fuzz targets. Each takes any bytes, and panics if a property fails.
//!
//! libFuzzer calls them from the crate above this one, and a test calls them with the files in
//! `inputs/`. None opens a socket or reads a clock, so an input always does the same.

mod admission;
mod handshake;
mod keys;
mod maps;
mod messages;
mod pack;
mod requests;
mod round_trip;
mod script;
mod snapshots;
mod transport;
mod world;

pub use handshake::handshake;
pub use maps::{grid, moving_ai, tiled};
pub use messages::messages;
pub use pack::pack;
pub use requests::requests;
pub use snapshots::snapshots;
pub use transport::{datagrams, fragments};
pub use world::world;
