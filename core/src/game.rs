//! What every shard of a game shares: the level, the constants, the components and the systems.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use throng_codec::limits::FIRST_GAME_TAG;
use throng_codec::quantise::{metres, units};
use throng_codec::{Envelope, Physics};
use throng_content::Map;
use throng_movement::limits::MAX_SPEED_UNITS;

use crate::limits::{MAX_COMPONENTS, MAX_FIELD_BYTES, MAX_KINDS, TICK_HZ};
use crate::wander::Wander;
use crate::{Audience, Component, Components, Handle, Level, World};

/// Why a game cannot be set up.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    /// The tick rate is out of range.
    #[error("a tick rate of {0} Hz is not possible; use {min} to {max}", min = TICK_HZ.start(), max = TICK_HZ.end())]
    TickRate(u16),
    /// The cell size is not one of those allowed.
    #[error("a cell of {0} m is not possible; use 0.5, 1, 2 or 4")]
    CellSize(f32),
    /// The speed is out of range.
    #[error("a speed of {0} m/s is not possible at this tick rate; use 0 to {1}")]
    Speed(f32, f32),
    /// Nobody could stand anywhere.
    #[error("the map has no walkable cell; leave at least one free of collision")]
    NothingWalkable,
    /// The map names too many kinds of creature.
    #[error(
        "the map has more than {MAX_KINDS} kinds of creature; give spawns of one kind one name"
    )]
    TooManyKinds,
    /// A message tag is Throng's, or has a handler already.
    #[error("the message tag {0} is taken; choose a free one from {FIRST_GAME_TAG} up")]
    TagTaken(u32),
    /// Two components have one name.
    #[error("the component {0:?} is registered twice; give each its own name")]
    DuplicateComponent(String),
    /// The components are too many or too large.
    #[error(
        "no room for the component {0:?}; a game has {MAX_COMPONENTS} at most, with {MAX_FIELD_BYTES} replicated bytes"
    )]
    NoRoomForComponent(String),
}

/// The numbers that a game is set up with.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Tuning {
    /// Ticks a second.
    pub tick_hz: u16,
    /// The side of one cell of the map.
    pub cell_m: f32,
    /// How fast players and creatures walk.
    pub speed_m_per_s: f32,
    /// Scatters this many creatures over the whole map, in place of the map's own numbers.
    pub creatures: Option<u32>,
    /// Decides where creatures start and how they wander.
    pub seed: u64,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { tick_hz: 60, cell_m: 1.0, speed_m_per_s: 5.0, creatures: None, seed: 1 }
    }
}

/// What an entity is: a player, or one of the level's creatures. Clients get it as the field
/// `kind`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Kind(pub u16);

impl Kind {
    /// A player.
    pub const PLAYER: Self = Self(0);
}

type System = Box<dyn Fn(&mut World) + Send + Sync>;
type Handler = Box<dyn Fn(&mut World, Handle, Envelope<'_>) + Send + Sync>;

/// A game, ready to be shared by shards once its components and systems have been added.
#[non_exhaustive]
pub struct Game {
    /// The map.
    pub level: Level,
    /// The registered components.
    pub components: Components,
    /// The constants of the movement step.
    pub physics: Physics,
    /// The component that says what each entity is.
    pub kind: Component<Kind>,
    tuning: Tuning,
    pub(crate) speed_units: i32,
    pub(crate) wander: Component<Wander>,
    pub(crate) systems: Vec<System>,
    pub(crate) handlers: BTreeMap<u32, Handler>,
}

impl Game {
    /// Sets up a game on `map`.
    pub fn new(map: &Map, tuning: Tuning) -> Result<Self, GameError> {
        if !TICK_HZ.contains(&tuning.tick_hz) {
            return Err(GameError::TickRate(tuning.tick_hz));
        }
        let fastest = metres(MAX_SPEED_UNITS) * f32::from(tuning.tick_hz);
        if !(0.0..=fastest).contains(&tuning.speed_m_per_s) {
            return Err(GameError::Speed(tuning.speed_m_per_s, fastest));
        }
        let mut components = Components::default();
        Ok(Self {
            level: Level::new(map, &tuning)?,
            physics: throng_movement::physics(tuning.tick_hz),
            kind: components.register("kind", Audience::Public)?,
            wander: components.register("wander", Audience::Server)?,
            components,
            tuning,
            speed_units: units(tuning.speed_m_per_s / f32::from(tuning.tick_hz)),
            systems: Vec::new(),
            handlers: BTreeMap::new(),
        })
    }

    /// The numbers that it was set up with.
    #[inline]
    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    /// Adds a rule that runs on every shard in every tick, after movement.
    pub fn add_system(&mut self, system: impl Fn(&mut World) + Send + Sync + 'static) {
        self.systems.push(Box::new(system));
    }

    /// Passes players' messages with `tag` to `handler`, once each, at the start of the next tick
    /// and on the shard that owns the sender. It answers through [`World::outbox`].
    pub fn on_message(
        &mut self,
        tag: u32,
        handler: impl Fn(&mut World, Handle, Envelope<'_>) + Send + Sync + 'static,
    ) -> Result<(), GameError> {
        if tag < FIRST_GAME_TAG || self.handles(tag) {
            return Err(GameError::TagTaken(tag));
        }
        self.handlers.insert(tag, Box::new(handler));
        Ok(())
    }

    /// Whether messages with `tag` have a handler.
    pub fn handles(&self, tag: u32) -> bool {
        self.handlers.contains_key(&tag)
    }
}
