//! Throng's game state: SoA storage, SIMD systems and the spatial grid.
//!
//! A [`Game`] is what all shards share and never change. A [`World`] is one shard's part of the
//! running game. Nothing here knows of sockets, threads or clocks.

mod entities;
mod game;
mod grid;
mod level;
pub mod limits;
mod mail;
mod motion;
mod wander;
mod world;

pub use entities::{Audience, Component, Components, Entities, Field, Handle, Sight, Traveller};
pub use game::{Game, GameError, Kind, Tuning};
pub use grid::{Grid, Hit};
pub use level::{Level, Placement};
pub use mail::Mail;
pub use motion::Motion;
pub use world::World;
