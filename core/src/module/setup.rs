//! What a module adds to a game when the server starts.

use bytemuck::Pod;

use super::{Hook, Manifest};
use crate::limits::MAX_METRICS;
use crate::realm::Kept;
use crate::{Audience, Component, Game, GameError};

/// Why a module cannot be installed. Its text names the cause and the cure.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SetupError(String);

impl SetupError {
    /// One with that text.
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    /// Fails unless a key of the config has a value within `range`.
    pub fn unless_within<T: PartialOrd + std::fmt::Display>(
        key: &str,
        value: T,
        range: std::ops::RangeInclusive<T>,
    ) -> Result<(), Self> {
        let (least, most) = (range.start(), range.end());
        if range.contains(&value) {
            return Ok(());
        }
        Err(Self(format!("{key} cannot be {value}; use {least} to {most}")))
    }
}

impl From<GameError> for SetupError {
    fn from(error: GameError) -> Self {
        Self(error.to_string())
    }
}

/// One of a module's systems.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct System(pub(crate) usize);

/// A number of a module's that only grows.
#[derive(Clone, Copy, Debug)]
pub struct Counter(pub(crate) usize);

/// A level, of which each world shows its share.
#[derive(Clone, Copy, Debug)]
pub struct Gauge(pub(crate) usize);

/// A [`Counter`] or a [`Gauge`], for operators.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Metric {
    /// Its name, without the module's.
    pub name: &'static str,
    /// What it counts.
    pub help: &'static str,
    /// It can fall.
    pub is_gauge: bool,
}

/// Something that operators can tell a module.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Command {
    /// One word.
    pub name: &'static str,
    /// Its arguments and what it does, such as `ZONE COUNT: sets the number`.
    pub usage: &'static str,
}

/// What a module has registered.
#[derive(Default)]
pub(crate) struct Claims {
    pub hooks: u64,
    /// For each system, the ticks from one run to the next.
    pub intervals: Vec<u64>,
    pub messages: Vec<u32>,
    pub requests: Vec<u32>,
    pub metrics: Vec<Metric>,
    pub commands: Vec<Command>,
}

/// A game that a module is being installed in.
pub struct Setup<'a> {
    pub(super) game: &'a mut Game,
    pub(super) manifest: Manifest,
    pub(super) claims: Claims,
}

impl Setup<'_> {
    /// Adds a component, which every entity has and which starts at zero. It follows its entity
    /// through hand-offs and journeys, and `audience` gets its bytes as the field `MODULE.NAME`. One
    /// that only the server knows takes no memory while it is zero.
    pub fn component<T: Pod>(
        &mut self,
        name: &str,
        audience: Audience,
    ) -> Result<Component<T>, SetupError> {
        Ok(self.game.components.add(&format!("{}.{name}", self.manifest.name), audience, true)?)
    }

    /// Saves a component with each character, also while the module is off. Raise `version` whenever its
    /// layout changes: a character whose saved value does not fit is turned away.
    ///
    /// `make` gives the value for a character who has none of this version, from that of the highest
    /// earlier one if there is any. Values of other versions stay in the database.
    pub fn keep<T: Pod + Send + Sync>(
        &mut self,
        component: Component<T>,
        version: u16,
        make: impl Fn(Option<Kept<'_>>) -> T + Send + Sync + 'static,
    ) {
        self.game.keep(component, version, make);
    }

    /// Has the module told of these events.
    pub fn listen(&mut self, hooks: &[Hook]) {
        self.claims.hooks |= Hook::mask(hooks);
    }

    /// Adds a system, which [runs](super::Module::run) that often a second in each world that is awake,
    /// and at most once a tick.
    pub fn system(&mut self, rate_hz: f32) -> System {
        let ticks = (f32::from(self.game.tuning().tick_hz) / rate_hz).round();
        self.claims.intervals.push((ticks as u32).max(1).into());
        System(self.claims.intervals.len() - 1)
    }

    /// Has players' messages with `tag` passed to the module, on the shard that owns the sender.
    pub fn message(&mut self, tag: u32) -> Result<(), SetupError> {
        self.check_free(tag)?;
        self.claims.messages.push(tag);
        Ok(())
    }

    /// Has characters' requests with `tag` [decided](super::Module::decide) by the module. Each takes
    /// place at most once, and gets an outcome.
    pub fn request(&mut self, tag: u32) -> Result<(), SetupError> {
        self.check_free(tag)?;
        self.claims.requests.push(tag);
        Ok(())
    }

    /// Adds the metric `throng_MODULE_NAME_total`.
    pub fn counter(
        &mut self,
        name: &'static str,
        help: &'static str,
    ) -> Result<Counter, SetupError> {
        self.metric(Metric { name, help, is_gauge: false }).map(Counter)
    }

    /// Adds the metric `throng_MODULE_NAME`.
    pub fn gauge(&mut self, name: &'static str, help: &'static str) -> Result<Gauge, SetupError> {
        self.metric(Metric { name, help, is_gauge: true }).map(Gauge)
    }

    /// Adds a [`Command`], which the module then [decides](super::Module::decide).
    pub fn command(&mut self, name: &'static str, usage: &'static str) {
        self.claims.commands.push(Command { name, usage });
    }

    fn metric(&mut self, metric: Metric) -> Result<usize, SetupError> {
        let metrics = &mut self.claims.metrics;
        check_name("metric", metric.name)?;
        if metrics.len() == MAX_METRICS || metrics.iter().any(|it| it.name == metric.name) {
            let cure = format!("give it up to {MAX_METRICS}, each with its own name");
            return Err(SetupError(format!("it cannot have the metric {}; {cure}", metric.name)));
        }
        metrics.push(metric);
        Ok(metrics.len() - 1)
    }

    fn check_free(&self, tag: u32) -> Result<(), GameError> {
        let mut claims = self.game.modules().iter().map(|it| &it.claims).chain([&self.claims]);
        let is_claimed = claims.any(|it| it.messages.contains(&tag) || it.requests.contains(&tag));
        let is_free = (self.manifest.first_tag..u32::MAX).contains(&tag) && !self.game.handles(tag);
        if is_free && !is_claimed { Ok(()) } else { Err(GameError::TagTaken(tag)) }
    }
}

pub(super) fn check_name(what: &str, name: &str) -> Result<(), SetupError> {
    let is_allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_');
    if (1..=24).contains(&name.len()) && name.bytes().all(is_allowed) {
        return Ok(());
    }
    Err(SetupError(format!("a {what} cannot be called {name:?}; use 1 to 24 of a-z, 0-9 and `_`")))
}
