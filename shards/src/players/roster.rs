//! What a shard remembers of the players that it admitted, wherever they are now.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use throng_codec::{ConnectionId, EntityId};

/// Gives out connection ids, and lets a player's newest connection win.
///
/// Shard `s` of `n` owns the ids `s`, `s + n`, `s + 2n` and so on.
pub(crate) struct Roster {
    shard: u32,
    shards: u32,
    max_players: u32,
    minted: u32,
    free: VecDeque<ConnectionId>,
    players: FxHashMap<ConnectionId, u64>,
    newest: FxHashMap<u64, (ConnectionId, EntityId)>,
    /// Replaced connections. Every shard is told of them in every tick until they are released,
    /// which finds them even in the middle of a hand-off.
    pub evictions: Vec<(ConnectionId, EntityId)>,
}

impl Roster {
    pub fn new(shard: u8, shards: usize, max_players: u32) -> Self {
        let (shard, shards) = (u32::from(shard), shards as u32);
        let (free, players, newest, evictions) = Default::default();
        Self {
            shard,
            shards,
            max_players: max_players.div_ceil(shards),
            minted: 0,
            free,
            players,
            newest,
            evictions,
        }
    }

    /// One more than the highest id of any shard.
    pub fn id_limit(&self) -> usize {
        (self.ids_per_shard() * self.shards) as usize
    }

    /// A replaced connection keeps its id for a moment, so there are more ids than players.
    fn ids_per_shard(&self) -> u32 {
        self.max_players + self.max_players / 8 + 8
    }

    /// The shard that gave out `id`, and how many it had given out before.
    pub fn origin(&self, id: ConnectionId) -> (usize, u64) {
        ((id.get() % self.shards) as usize, (id.get() / self.shards).into())
    }

    /// An id for a new connection of `player`, unless the shard has admitted its share.
    pub fn take_id(&mut self, player: u64) -> Option<ConnectionId> {
        if self.newest.len() >= self.max_players as usize && !self.newest.contains_key(&player) {
            return None;
        } else if self.minted == self.ids_per_shard() {
            return self.free.pop_front();
        }
        self.minted += 1;
        Some(ConnectionId::new((self.minted - 1) * self.shards + self.shard))
    }

    pub fn admit(&mut self, player: u64, id: ConnectionId, entity: EntityId) {
        self.players.insert(id, player);
        self.evictions.extend(self.newest.insert(player, (id, entity)));
    }

    pub fn release(&mut self, id: ConnectionId) {
        let player = self.players.remove(&id).expect("an id is released once, to its origin");
        if self.newest.get(&player).is_some_and(|&(newest, _)| newest == id) {
            self.newest.remove(&player);
        }
        self.evictions.retain(|&(evicted, _)| evicted != id);
        self.free.push_back(id);
    }
}
