//! What every shard of a game shares: the maps, the constants, the components and the systems.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use throng_codec::limits::FIRST_GAME_TAG;
use throng_codec::quantise::{metres, units};
use throng_codec::{Envelope, Key, Message};
use throng_content::{Content, Map};
use throng_movement::limits::MAX_SPEED_UNITS;

use crate::actions::{self, Despawn, Teleport};
use crate::hosting::Installed;
use crate::keeping::Keeper;
use crate::limits::{MAX_COMPONENTS, MAX_FIELD_BYTES, MAX_MAPS, SEAMLESS_ABOVE_M, TICK_HZ};
use crate::rules::{self, Parts};
use crate::systems::System;
use crate::travel::Trail;
use crate::{Audience, Component, Components, Handle, Instance, Level, MapId, Rulebook, World};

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
    /// There is no map, or there are too many.
    #[error("a game cannot have {0} maps; give it 1 to {MAX_MAPS}")]
    MapCount(usize),
    /// Warps could not tell two maps apart.
    #[error("two maps are called {0:?}; give each file its own name")]
    DuplicateMap(String),
    /// Nobody could stand anywhere on the map of that name.
    #[error("the map {0:?} has no walkable cell; leave at least one free of collision")]
    NothingWalkable(String),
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
    /// Scatters this many creatures over the first map, in place of its own numbers.
    pub creatures: Option<u32>,
    /// Decides where creatures start and how they wander.
    pub seed: u64,
    /// The wall clock at tick zero, in seconds since 1970. Cooldowns, lockouts and the like run by it.
    pub epoch_s: u64,
    /// On a world node of a cluster, a number that no other run of any node has.
    pub node: Option<u64>,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            tick_hz: 60,
            cell_m: 1.0,
            speed_m_per_s: 5.0,
            creatures: None,
            seed: 1,
            epoch_s: 1_800_000_000,
            node: None,
        }
    }
}

impl Tuning {
    /// The time of a tick, in milliseconds since 1970.
    #[inline]
    pub fn time_ms(&self, tick: u64) -> u64 {
        self.epoch_s * 1000 + tick * 1000 / u64::from(self.tick_hz)
    }
}

/// What an entity is: a player, or else the [key](Key) of a creature or an object. Clients get it
/// as the field `kind`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Kind(pub u32);

impl Kind {
    /// A player.
    pub const PLAYER: Self = Self(0);
}

type Handler = Box<dyn Fn(&mut World, Handle, Envelope<'_>) + Send + Sync>;

/// A game, ready to be shared by shards once its components and systems have been added.
#[non_exhaustive]
pub struct Game {
    /// The registered components.
    pub components: Components,
    /// The component that says what each entity is.
    pub kind: Component<Kind>,
    /// The component that holds the id in a player's token, which outlasts any one entity.
    pub player: Component<u64>,
    tuning: Tuning,
    levels: Vec<Level>,
    map_ids: BTreeMap<String, MapId>,
    rulebook: Arc<Rulebook>,
    pub(crate) speed_units: i32,
    pub(crate) parts: Parts,
    pub(crate) trail: Component<Trail>,
    pub(crate) keepers: Vec<Keeper>,
    pub(crate) systems: Vec<System>,
    pub(crate) modules: Vec<Arc<Installed>>,
    pub(crate) message_handlers: BTreeMap<u32, Handler>,
    pub(crate) action_handlers: BTreeMap<u32, Handler>,
}

impl Game {
    /// Sets up a game on bare `maps`. Players start on the first.
    pub fn new(maps: &[Map], tuning: Tuning) -> Result<Self, GameError> {
        Self::with_content(Content::bare(maps.into()), tuning)
    }

    /// Sets up a game in a world.
    pub fn with_content(content: Content, tuning: Tuning) -> Result<Self, GameError> {
        if !TICK_HZ.contains(&tuning.tick_hz) {
            return Err(GameError::TickRate(tuning.tick_hz));
        }
        let fastest = metres(MAX_SPEED_UNITS) * f32::from(tuning.tick_hz);
        if !(0.0..=fastest).contains(&tuning.speed_m_per_s) {
            return Err(GameError::Speed(tuning.speed_m_per_s, fastest));
        }
        let (maps, map_ids) = (&content.maps[..], number_maps(&content.maps)?);
        let levels = maps.iter().map(|map| {
            let water_m = content.rules.maps.get(Key::of(map.name())).and_then(|it| it.water_m);
            Level::new(map, (maps, &map_ids), water_m, &tuning)
        });
        let mut components = Components::default();
        let mut game = Self {
            levels: levels.collect::<Result<_, _>>()?,
            map_ids,
            rulebook: Rulebook::new(content, &tuning).into(),
            kind: components.register("kind", Audience::Public)?,
            parts: Parts::register(&mut components)?,
            player: components.register("player", Audience::Server)?,
            trail: components.register("trail", Audience::Server)?,
            components,
            tuning,
            speed_units: units(tuning.speed_m_per_s / f32::from(tuning.tick_hz)),
            keepers: Vec::new(),
            systems: Vec::new(),
            modules: Vec::new(),
            message_handlers: BTreeMap::new(),
            action_handlers: BTreeMap::from([
                (Despawn::TAG, Box::new(actions::despawn) as Handler),
                (Teleport::TAG, Box::new(actions::teleport)),
            ]),
        };
        rules::keep(&mut game);
        Ok(game)
    }

    /// The numbers that it was set up with.
    #[inline]
    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    /// The maps, each at its id.
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// One of the maps.
    ///
    /// # Panics
    /// If there is no such map.
    pub fn level(&self, map: MapId) -> &Level {
        &self.levels[usize::from(map.0)]
    }

    /// The map of that name.
    pub fn map_named(&self, name: &str) -> Option<MapId> {
        self.map_ids.get(name).copied()
    }

    /// Whether an instance is cut into regions, and always open. Any other lives on one shard.
    pub fn is_seamless(&self, instance: Instance) -> bool {
        let [width, height] = self.level(instance.map).outline().extent();
        instance.copy == 0
            && (instance.map == MapId::START || metres(width.max(height)) > SEAMLESS_ABOVE_M)
    }

    /// The rules that it starts with. A reload replaces them in the shards alone.
    pub fn rulebook(&self) -> &Arc<Rulebook> {
        &self.rulebook
    }

    /// Adds a rule that runs in every world in every tick, after movement. An instance that is not
    /// seamless sleeps while it has no player, and so do creatures far from any; see
    /// [`Entities::awake`](crate::Entities::awake).
    pub fn add_system(&mut self, system: impl Fn(&mut World) + Send + Sync + 'static) {
        self.systems.push(System { run: Box::new(system), optional: false });
    }

    /// Like [`add_system`](Self::add_system), for a rule that is the first thing to go when a
    /// shard is overloaded.
    pub fn add_optional_system(&mut self, system: impl Fn(&mut World) + Send + Sync + 'static) {
        self.systems.push(System { run: Box::new(system), optional: true });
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
        self.message_handlers.insert(tag, Box::new(handler));
        Ok(())
    }

    /// Passes [actions](World::act) with `tag` to `handler`, in the world that owns the target.
    /// Tags below [`FIRST_GAME_TAG`] are for Throng's own crates.
    pub fn on_action(
        &mut self,
        tag: u32,
        handler: impl Fn(&mut World, Handle, Envelope<'_>) + Send + Sync + 'static,
    ) -> Result<(), GameError> {
        if self.action_handlers.contains_key(&tag) || rules::ACTION_TAGS.contains(&tag) {
            return Err(GameError::TagTaken(tag));
        }
        self.action_handlers.insert(tag, Box::new(handler));
        Ok(())
    }

    /// Whether players' messages with `tag` have a handler.
    pub fn handles(&self, tag: u32) -> bool {
        rules::COMMAND_TAGS.contains(&tag)
            || self.message_handlers.contains_key(&tag)
            || self.module_for_message(tag).is_some()
    }

    pub(crate) fn module_for_message(&self, tag: u32) -> Option<usize> {
        self.modules.iter().position(|it| it.claims.messages.contains(&tag))
    }
}

fn number_maps(maps: &[Map]) -> Result<BTreeMap<String, MapId>, GameError> {
    if !(1..=MAX_MAPS).contains(&maps.len()) {
        return Err(GameError::MapCount(maps.len()));
    }
    let mut ids = BTreeMap::new();
    for (number, map) in (0..).zip(maps) {
        if ids.insert(map.name().to_owned(), MapId(number)).is_some() {
            return Err(GameError::DuplicateMap(map.name().into()));
        }
    }
    Ok(ids)
}
