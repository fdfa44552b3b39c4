//! What a shard remembers of the players that it admitted, wherever they are now.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use throng_codec::{ConnectionId, EntityId};
use throng_core::Destination;

use crate::Settings;
use crate::lanes::Pass;

/// What the steward has said of a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// It has not been asked yet.
    New,
    Knocked,
    /// With its place.
    Queued(u32),
    Inside,
    TurnedAway,
}

/// A player and its newest connection.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub connection: ConnectionId,
    pub entity: EntityId,
    pub start: Destination,
    pass: Pass,
    standing: Standing,
}

/// Gives out connection ids, and lets a player's newest connection win. That one inherits the
/// player's place in the world or in the queue.
///
/// Shard `s` of `n` owns the ids `s`, `s + n`, `s + 2n` and so on.
pub(crate) struct Roster {
    shard: u32,
    shards: u32,
    id_share: u32,
    minted: u32,
    free: VecDeque<ConnectionId>,
    players: FxHashMap<ConnectionId, u64>,
    members: FxHashMap<u64, Member>,
    passes: FxHashMap<Pass, u64>,
    passes_made: u64,
    /// Replaced connections. Every shard is told of them in every tick until they are released,
    /// which finds them even in the middle of a hand-off.
    pub evictions: Vec<(ConnectionId, EntityId)>,
}

impl Roster {
    pub fn new(shard: u8, settings: &Settings) -> Self {
        let (shards, total) = (settings.shards as u32, settings.max_players + settings.max_queued);
        // Players do not divide evenly among the shards, and a replaced one keeps its id a moment.
        let players = total.min(2 * total / shards + 256);
        let (free, players_by_id, members, passes, evictions) = Default::default();
        Self {
            shard: shard.into(),
            shards,
            id_share: players + players / 8 + 8,
            minted: 0,
            free,
            players: players_by_id,
            members,
            passes,
            passes_made: 0,
            evictions,
        }
    }

    /// One more than the highest id of any shard.
    pub fn id_limit(&self) -> usize {
        (self.id_share * self.shards) as usize
    }

    pub fn id_share(&self) -> usize {
        self.id_share as usize
    }

    pub fn ids_in_use(&self) -> usize {
        self.players.len()
    }

    /// The shard that gave out `id`, and how many it had given out before.
    pub fn origin(&self, id: ConnectionId) -> (u8, u64) {
        ((id.get() % self.shards) as u8, (id.get() / self.shards).into())
    }

    /// An id for a new connection. One that has been used rests for as long as it can.
    pub fn take_id(&mut self) -> Option<ConnectionId> {
        if self.minted == self.id_share {
            return self.free.pop_front();
        }
        self.minted += 1;
        Some(ConnectionId::new((self.minted - 1) * self.shards + self.shard))
    }

    /// Returns the player's pass, and the standing that it had.
    pub fn admit(
        &mut self,
        player: u64,
        connection: ConnectionId,
        entity: EntityId,
        start: Destination,
    ) -> (Pass, Standing) {
        self.players.insert(connection, player);
        if let Some(member) = self.members.get_mut(&player) {
            self.evictions.push((member.connection, member.entity));
            *member = Member { connection, entity, start, ..*member };
            return (member.pass, member.standing);
        }
        self.passes_made += 1;
        let (pass, standing) = (Pass(self.passes_made), Standing::Knocked);
        self.members.insert(player, Member { connection, entity, start, pass, standing });
        self.passes.insert(pass, player);
        (pass, Standing::New)
    }

    /// Returns the holder of the pass, unless it has left.
    pub fn set_standing(&mut self, pass: Pass, standing: Standing) -> Option<Member> {
        let member = self.members.get_mut(self.passes.get(&pass)?)?;
        member.standing = standing;
        Some(*member)
    }

    /// Returns the player's pass if this was its newest connection.
    pub fn release(&mut self, id: ConnectionId) -> Option<Pass> {
        let player = self.players.remove(&id).expect("an id is released once, to its origin");
        self.evictions.retain(|&(evicted, _)| evicted != id);
        self.free.push_back(id);
        let pass = self.members.get(&player).filter(|member| member.connection == id)?.pass;
        self.members.remove(&player);
        self.passes.remove(&pass);
        Some(pass)
    }
}
