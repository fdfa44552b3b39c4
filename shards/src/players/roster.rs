//! What a shard remembers of the players that it admitted, wherever they are now.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;
use throng_codec::{ConnectionId, EntityId};
use throng_core::Destination;
use throng_netio::CloseReason;

use crate::Settings;
use crate::lanes::{Eviction, Fate, Pass};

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

/// The player in a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Who {
    Visitor(u64),
    Character(u64),
}

/// One connection of a player.
#[derive(Clone, Copy)]
pub(crate) struct Call {
    pub connection: ConnectionId,
    /// Tells it from other connections with that id. A later one has a higher serial.
    pub serial: u64,
    pub entity: EntityId,
    pub start: Destination,
    /// Zero for a visitor.
    pub lease: u64,
    /// The realm's letters that have been sent after it.
    pub letters: u64,
}

/// A player who has a connection or a body. Any further connections of its are being evicted.
pub(crate) struct Member {
    pub who: Who,
    /// Its newest connection, unless that is the one below.
    pub caller: Option<Call>,
    /// The connection that the realm admitted last. It has the character's body or is on its way
    /// there, and may have dropped.
    pub admitted: Option<Call>,
    pass: Pass,
    standing: Standing,
}

impl Member {
    pub fn calls(&self) -> impl Iterator<Item = Call> + use<> {
        [self.caller, self.admitted].into_iter().flatten()
    }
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
    players: FxHashMap<ConnectionId, Who>,
    members: FxHashMap<Who, Member>,
    passes: FxHashMap<Pass, Who>,
    serials: u64,
    /// Every shard is told of them in every tick until they are released, which finds them even in
    /// the middle of a hand-off.
    pub evictions: BTreeMap<u32, Eviction>,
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
            serials: 0,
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

    /// An id for a new connection, and its serial. One that has been used rests for as long as it can.
    pub fn take_id(&mut self) -> Option<(ConnectionId, u64)> {
        self.serials += 1;
        if self.minted == self.id_share {
            return Some((self.free.pop_front()?, self.serials));
        }
        self.minted += 1;
        Some((ConnectionId::new((self.minted - 1) * self.shards + self.shard), self.serials))
    }

    pub fn member(&mut self, who: Who) -> Option<&mut Member> {
        self.members.get_mut(&who)
    }

    /// Returns the player's pass, and the standing that it had.
    pub fn admit(&mut self, who: Who, call: Call) -> (Pass, Standing) {
        self.players.insert(call.connection, who);
        self.evict(who, u64::MAX, CloseReason::REPLACED, Fate::Waits);
        if let Some(member) = self.members.get_mut(&who) {
            member.caller = Some(call);
            return (member.pass, member.standing);
        }
        let (pass, standing) = (Pass(call.serial), Standing::Knocked);
        self.members
            .insert(who, Member { who, caller: Some(call), admitted: None, pass, standing });
        self.passes.insert(pass, who);
        (pass, Standing::New)
    }

    /// Has the player's connections end that are under older leases than `lease`.
    pub fn evict(&mut self, who: Who, lease: u64, reason: CloseReason, fate: Fate) {
        let calls = self.members.get(&who).into_iter().flat_map(Member::calls);
        for Call { connection, serial, .. } in calls.filter(|call| call.lease < lease) {
            let eviction = Eviction { connection, serial, reason, fate };
            let eviction = self.evictions.entry(connection.get()).or_insert(eviction);
            eviction.fate = eviction.fate.max(fate);
        }
    }

    /// Returns the holder of the pass and its connection that waits, if it has one.
    pub fn set_standing(&mut self, pass: Pass, standing: Standing) -> Option<(Who, Call)> {
        let member = self.members.get_mut(self.passes.get(&pass)?)?;
        member.standing = standing;
        Some((member.who, member.caller?))
    }

    /// Returns the player and its pass if nothing is left of it.
    pub fn release(&mut self, id: ConnectionId) -> Option<(Who, Pass)> {
        let who = self.players.remove(&id).expect("an id is released once, to its origin");
        self.evictions.remove(&id.get());
        self.free.push_back(id);
        let member = self.members.get_mut(&who)?;
        for call in [&mut member.caller, &mut member.admitted] {
            call.take_if(|call| call.connection == id);
        }
        let pass = member.calls().next().is_none().then_some(member.pass)?;
        self.members.remove(&who);
        self.passes.remove(&pass);
        Some((who, pass))
    }
}
