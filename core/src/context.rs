//! What a shard lends a world for a tick.

use throng_codec::EntityId;
use throng_codec::play::{Badge, Status};
use throng_navigation::Pathfinder;
use throng_navigation::limits::TICK_BUDGET;

use crate::hosting::Host;
use crate::{Controls, Game, Kind, Rulebook};

/// What a shard lends a world. To clone their `Arc`s would have all shards write to one cache line.
#[non_exhaustive]
pub struct Context<'a> {
    /// The world's own game.
    pub game: &'a Game,
    /// The content in force.
    pub rulebook: &'a Rulebook,
    /// What can be seen from the world.
    pub surroundings: &'a dyn Surroundings,
    /// Finds paths.
    pub navigator: &'a mut Navigator,
    /// Runs the game's modules.
    pub host: &'a mut Host,
    /// What else the shard knows.
    pub lookout: &'a dyn Lookout,
    /// What operators have changed.
    pub controls: &'a Controls,
}

impl<'a> Context<'a> {
    /// Takes the fields in order. It has no controls.
    #[doc(hidden)]
    pub fn new(
        game: &'a Game,
        rulebook: &'a Rulebook,
        surroundings: &'a dyn Surroundings,
        navigator: &'a mut Navigator,
        host: &'a mut Host,
        lookout: &'a dyn Lookout,
    ) -> Self {
        Self { game, rulebook, surroundings, navigator, host, lookout, controls: Controls::NONE }
    }
}

/// What a shard knows beyond the [`Surroundings`] of a world.
pub trait Lookout {
    /// Whether a player sees that point of the world, or is about to.
    fn is_watched(&self, point: [i32; 2]) -> bool;

    /// Whether an entity that the shard has made is still anywhere in the game.
    fn exists(&self, id: EntityId) -> bool;
}

/// There is nobody.
impl Lookout for () {
    fn is_watched(&self, _: [i32; 2]) -> bool {
        false
    }

    fn exists(&self, _: EntityId) -> bool {
        false
    }
}

/// Finds the paths of all of a shard's worlds, under one budget for each tick.
#[derive(Default)]
pub struct Navigator {
    pub(crate) pathfinder: Pathfinder,
    pub(crate) budget: u32,
}

impl Navigator {
    /// Renews the budget.
    pub fn begin_tick(&mut self) {
        self.budget = TICK_BUDGET;
    }
}

/// An entity as it was last shown. That is all that a rule knows of any but its own, so it makes no
/// difference which shard has the other.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Presence {
    /// Its id.
    pub id: EntityId,
    /// Where its feet are, in units.
    pub position: [i32; 3],
    /// The ways in which it [hides](crate::Sight).
    pub hidden_by: u32,
    /// What it is.
    pub kind: Kind,
    /// How it is doing.
    pub status: Status,
    /// A pet's master, or a player's rival in a duel.
    pub bond: EntityId,
    /// What it attacks or casts at.
    pub target: EntityId,
    /// Who a player is in the realm.
    pub badge: Badge,
    pub(crate) discretion: u8,
}

impl Presence {
    /// `fields` are the entity's public components, back to back.
    #[inline]
    #[doc(hidden)]
    pub fn new(id: EntityId, position: [i32; 3], hidden_by: u32, mut fields: &[u8]) -> Self {
        fn take<T: bytemuck::Pod>(fields: &mut &[u8]) -> T {
            bytemuck::pod_read_unaligned(
                fields.split_off(..size_of::<T>()).expect("every game has these first"),
            )
        }
        let (kind, status, [bond, target]) =
            (take(&mut fields), take(&mut fields), take(&mut fields));
        let (discretion, badge) = (take(&mut fields), take(&mut fields));
        Self { id, position, hidden_by, kind, status, bond, target, badge, discretion }
    }
}

/// The entities of a world that are awake, and the ghosts of its neighbours'.
pub trait Surroundings {
    /// One of them.
    fn find(&self, id: EntityId) -> Option<Presence>;

    /// Passes each within `radius_m` of `centre`, at any height, to `visit`.
    fn visit_near(&self, centre: [i32; 3], radius_m: f32, visit: &mut dyn FnMut(Presence));

    /// Where one was a moment ago, up to [`MAX_REWIND_MS`](crate::limits::MAX_REWIND_MS).
    fn rewind(&self, presence: &Presence, by_ms: u32) -> [i32; 3];
}

/// Nothing is there.
impl Surroundings for () {
    fn find(&self, _: EntityId) -> Option<Presence> {
        None
    }

    fn visit_near(&self, _: [i32; 3], _: f32, _: &mut dyn FnMut(Presence)) {}

    fn rewind(&self, presence: &Presence, _: u32) -> [i32; 3] {
        presence.position
    }
}
