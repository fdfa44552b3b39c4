//! One shard's part of the running game.

use std::sync::Arc;

use fastrand::Rng;
use throng_codec::{Body, EntityId, Input, Mode};

use crate::wander::{Wander, wander};
use crate::{Entities, Game, Handle, Kind, Mail, Placement};

/// The low bits of an entity's id name the shard that made it, so shards need not agree on ids.
const SHARD_BITS: u32 = 6;

/// The entities that one shard owns, and what its systems work with.
#[non_exhaustive]
pub struct World {
    /// What all shards share.
    pub game: Arc<Game>,
    /// The entities that this shard owns.
    pub entities: Entities,
    /// The tick that is running.
    pub tick: u64,
    /// The only source of randomness that a system may use.
    pub random: Rng,
    /// While this is set, wandering creatures stand still.
    pub creatures_resting: bool,
    /// Messages from players, which the next tick passes to the game's handlers.
    pub inbox: Mail,
    /// Messages for this shard's players, which leave in this tick. A player too far behind to be
    /// sent a reliable one is disconnected.
    pub outbox: Mail,
    next_id: u64,
    despawned: Vec<EntityId>,
}

impl World {
    /// The number of shards whose entity ids differ.
    pub const MAX_SHARDS: usize = 1 << SHARD_BITS;

    /// An empty world for the shard with that index.
    pub fn new(game: Arc<Game>, shard: u8) -> Self {
        assert!(usize::from(shard) < Self::MAX_SHARDS);
        Self {
            entities: Entities::new(&game.components),
            tick: 0,
            random: Rng::with_seed(game.tuning().seed ^ (u64::from(shard) + 1) << 56),
            creatures_resting: false,
            inbox: Mail::new(),
            outbox: Mail::new(),
            next_id: 1 << SHARD_BITS | u64::from(shard),
            despawned: Vec::new(),
            game,
        }
    }

    /// Adds an entity on the ground: at `wanted` (in units) or near it, or else anywhere.
    pub fn spawn(&mut self, kind: Kind, wanted: Option<[i32; 2]>) -> Handle {
        let [x, y] = self.game.level.standing_place(wanted, &mut self.random);
        let position = [x, y, self.game.level.terrain().ground(x, y)];
        let body = Body::new(position, [0; 3], Mode::GROUNDED, self.game.speed_units);
        let handle = self.entities.insert(EntityId(self.next_id), &body);
        self.next_id += 1 << SHARD_BITS;
        self.entities.set(self.entities.len() - 1, self.game.kind, kind);
        handle
    }

    /// Adds a creature that wanders about its area.
    pub fn spawn_creature(&mut self, placement: &Placement) -> Handle {
        let handle = self.spawn(placement.kind, Some(placement.position));
        self.entities.set(
            self.entities.len() - 1,
            self.game.wander,
            Wander::within(placement.area),
        );
        handle
    }

    /// Removes an entity from the game, if it is still here.
    pub fn despawn(&mut self, handle: Handle) {
        if let Some(row) = self.entities.row(handle) {
            self.despawned.push(self.entities.ids()[row]);
            self.entities.remove(row);
        }
    }

    /// The entities despawned since the last call.
    pub fn take_despawned(&mut self) -> impl Iterator<Item = EntityId> {
        self.despawned.drain(..)
    }

    /// Moves one row by one extra tick, for a player whose inputs arrived late.
    pub fn catch_up(&mut self, row: usize, input: &Input) {
        let mut body = self.entities.motion().body(row);
        throng_movement::step(&mut body, input, self.game.level.terrain(), &self.game.physics);
        self.entities.set_body(row, &body);
    }

    /// Runs one tick: messages are handled, creatures decide, everything moves, and the game's
    /// systems run.
    pub fn step(&mut self, tick: u64) {
        self.tick = tick;
        let (game, mut inbox) = (Arc::clone(&self.game), std::mem::take(&mut self.inbox));
        for (player, envelope) in inbox.envelopes() {
            if let Some(handler) =
                game.handlers.get(&envelope.tag).filter(|_| self.entities.row(player).is_some())
            {
                handler(self, player, envelope);
            }
        }
        inbox.clear();
        self.inbox = inbox;

        wander(self);
        self.entities.motion.step(game.level.terrain(), &game.physics);
        game.systems.iter().for_each(|system| system(self));
    }
}
