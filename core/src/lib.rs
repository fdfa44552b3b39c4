//! Throng's game: SoA storage, SIMD systems, the spatial grid and the rules.
//!
//! A [`Game`] is what all shards share and never change. A [`World`] is one shard's part of one
//! running [`Instance`] of a map. Nothing here knows of sockets, threads or clocks.

pub mod actions;
mod context;
mod controls;
mod entities;
mod fault;
mod game;
mod grid;
mod keeping;
mod land;
mod level;
pub mod limits;
mod mail;
pub mod module;
mod motion;
pub mod realm;
mod rulebook;
mod rules;
mod systems;
mod travel;
mod world;

pub use actions::Action;
pub use context::{Context, Lookout, Navigator, Presence, Surroundings};
pub use controls::{Controls, Ground, Trial};
pub use entities::{Audience, Component, Components, Entities, Field, Handle, Sight, Traveller};
pub use fault::Fault;
pub use game::{Game, GameError, Kind, Tuning};
pub use grid::{Grid, Hit, Hits};
pub use land::Land;
pub use level::{Level, Placement, Sector};
pub use mail::Mail;
pub use motion::Motion;
pub use rulebook::{ChoiceError, Choices, Rulebook};
pub use rules::{Happening, Locale, Marshal, Survivor, Tally};
pub use travel::{Destination, Instance, MapId};
pub use world::{Changes, Ids, World};

/// What a server needs in order to run modules. No module needs it.
pub mod hosting {
    pub use crate::module::deal::Books;
    pub use crate::module::host::Host;
    pub(crate) use crate::module::installed::Runner;
    pub use crate::module::installed::{Blueprint, Installed, Section};
    pub use crate::module::panel::{Entry, Report, Severity, State};
    pub use crate::module::setup::{Command, Metric};
}
