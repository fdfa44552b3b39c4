//! The module API: all that a feature needs in order to live in a crate of its own.
//!
//! Start reading at [`Module`]. In the world a module works through [`Me`], the entity that an
//! [`Event`] is about, and through a [`Region`]. In the realm it works through a [`Deal`].

pub(crate) mod deal;
mod event;
pub(crate) mod host;
pub(crate) mod installed;
mod manifest;
mod meter;
pub(crate) mod panel;
mod random;
pub(crate) mod setup;
mod stop;

use serde::de::DeserializeOwned;
use throng_content::WorldFormat;

pub use self::deal::{Asker, Deal, Matter};
pub use self::event::{Blow, Event, Hook, News, Signal};
pub use self::manifest::{Manifest, Migration};
pub use self::random::Random;
pub use self::setup::{Counter, Gauge, Setup, SetupError, System};
pub use self::stop::{Outcome, Stop};
pub use crate::realm::tables::{Cell, Row};
pub use crate::realm::{Kept, Other, Situation};
pub use crate::rules::{Me, Newcomer, Region, Scope, Walk, distance_m, heading};
pub use crate::{Audience, Component, Destination, Instance, Kind, MapId, Presence, tables};

/// Messages: the macro that defines a game's own, and those of Throng's that a module can see.
pub mod codec {
    pub use throng_codec::quantise::{metres, units};
    pub use throng_codec::{
        DecodeError, EntityId, Envelope, Key, List, Message, Reader, Refusal, Wire, Writer, deal,
        is_disruptive, play, wire_structs,
    };
}

/// A world's content, and the means to add tables to it.
pub mod content {
    pub use throng_content::{
        Addition, Content, Entry, Ref, Review, Table, WorldFormat, choices, key_of, records, schema,
    };
}

/// A feature that a server can be built with, and that can be switched while it runs.
///
/// All threads share one value of it, which never changes. Whatever does change lives in
/// components, in the module's tables or in its [`Local`](Self::Local).
///
/// A panic in any method switches the module off, and so does [failing](Stop::Failed) again and
/// again. The world goes on.
#[allow(unused_variables, reason = "the methods do nothing unless a module has its own")]
pub trait Module: Send + Sync + Sized + 'static {
    /// What it is called, and what it needs.
    const MANIFEST: Manifest;

    /// Its section of the server's config, less `enabled` and `budget_us`.
    type Config: DeserializeOwned;

    /// What each shard keeps for it. It is made anew whenever the module is switched.
    type Local: Default + Send + 'static;

    /// Adds its kinds of content.
    fn extend(format: &mut WorldFormat) {}

    /// Runs once when the server starts, also if the module is off.
    fn install(config: Self::Config, setup: &mut Setup<'_>) -> Result<Self, SetupError>;

    /// Something happens to an entity of this shard.
    fn on_event(&self, local: &mut Self::Local, me: &mut Me<'_>, event: &mut Event<'_>) -> Outcome {
        Ok(())
    }

    /// One of its [systems](Setup::system) is due in a world.
    fn run(&self, local: &mut Self::Local, region: &mut Region<'_>, system: System) -> Outcome {
        Ok(())
    }

    /// Something concerns the whole shard. `region` is its part of the main map.
    fn on_news(&self, local: &mut Self::Local, region: &mut Region<'_>, news: News<'_>) -> Outcome {
        Ok(())
    }

    /// Decides something in the realm. All that it does to `deal` is committed together, or, after
    /// any error, not at all. It may run several times for one matter, so it must do nothing else.
    fn decide(&self, deal: &mut Deal<'_>, matter: Matter<'_>) -> Outcome {
        Ok(())
    }
}
