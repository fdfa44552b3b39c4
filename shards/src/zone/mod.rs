//! A *zone* is what one shard has of one instance: all of a small one, or a region of a seamless one.

mod frontier;
mod herds;
mod marks;
mod sectors;
mod table;
mod watch;

use std::sync::Arc;

use throng_codec::{ConnectionId, EntityId};
use throng_core::{Game, Handle, Ids, Instance, World};

pub(crate) use self::frontier::{Frontier, GHOST_TICKS};
pub(crate) use self::herds::Herds;
pub(crate) use self::sectors::Sectors;
pub(crate) use self::table::{LOBBY, ZoneId, Zones};
pub(crate) use self::watch::Outlook;
use self::watch::Watch;
use crate::Region;
use crate::replication::Scene;

/// Names an entity on its shard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Seat {
    pub zone: ZoneId,
    pub handle: Handle,
}

pub(crate) struct Zone {
    pub world: World,
    pub scene: Scene,
    pub sectors: Sectors,
    pub herds: Herds,
    pub watch: Watch,
    /// Only a region has one.
    pub frontier: Option<Box<Frontier>>,
    pub players: usize,
    /// The tickets that travellers have brought, which go back to the steward when it closes.
    pub tickets: u64,
    /// The game's code has panicked in it. It closes as soon as its players are out.
    pub is_ending: bool,
    /// Since when it has had no player, and so has not ticked.
    asleep_since_tick: Option<u64>,
    /// The connection of each entity that has one, by its handle's index.
    connections: Vec<Option<(Handle, ConnectionId)>>,
}

impl Zone {
    pub fn new(
        game: &Arc<Game>,
        instance: Instance,
        ids: &Ids,
        frontier: Option<Frontier>,
    ) -> Self {
        let world = World::new(Arc::clone(game), instance, ids.clone());
        let terrain = world.land.terrain();
        let area = frontier.as_ref().map_or(Region::EVERYWHERE, Frontier::sight);
        Self {
            scene: Scene::new(game, area.clipped(terrain.extent())),
            sectors: Sectors::new(terrain, game.tuning().tick_hz),
            herds: Herds::default(),
            watch: Watch::new(terrain.extent()),
            connections: Vec::with_capacity(world.entities.capacity()),
            world,
            frontier: frontier.map(Box::new),
            players: 0,
            tickets: 0,
            is_ending: false,
            asleep_since_tick: None,
        }
    }

    /// # Panics
    /// If it is not a region.
    pub fn frontier(&self) -> &Frontier {
        self.frontier.as_ref().expect("the zone is a region")
    }

    /// Whether an entity at that position belongs here.
    pub fn is_home(&self, entity: EntityId, position: [i32; 2]) -> bool {
        self.frontier.as_ref().is_none_or(|frontier| {
            let [x, y] = frontier.layout().anchor(entity, position);
            frontier.home().contains(x, y)
        })
    }

    /// The connection of the player whose entity `handle` is.
    pub fn connection_of(&self, handle: Handle) -> Option<ConnectionId> {
        let (holder, connection) = (*self.connections.get(handle.index())?)?;
        (holder == handle).then_some(connection)
    }

    pub fn add_player(&mut self, handle: Handle, connection: ConnectionId) {
        self.connections.resize(self.connections.len().max(handle.index() + 1), None);
        self.connections[handle.index()] = Some((handle, connection));
        self.players += 1;
    }
}
