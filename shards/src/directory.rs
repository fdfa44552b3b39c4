//! Where entities are. A shard knows its own, and as their *home* it follows those that it made.

use rustc_hash::FxHashMap;
use throng_codec::EntityId;
use throng_core::Ids;

use crate::lanes::{Notice, Peers};
use crate::zone::Seat;

const RESERVED_ENTRIES: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Whereabouts {
    Here(Seat),
    /// It was last sent there. If it has moved on, word of that is on its way.
    Away(u8),
}

pub(crate) struct Directory {
    shard: u8,
    /// Each with the times that it has changed worlds, which orders the news about it.
    entries: FxHashMap<EntityId, (Whereabouts, u64)>,
}

impl Directory {
    pub fn new(shard: u8) -> Self {
        Self {
            shard,
            entries: FxHashMap::with_capacity_and_hasher(RESERVED_ENTRIES, Default::default()),
        }
    }

    /// At an entity's home, `None` means that it does not exist.
    pub fn find(&self, id: EntityId) -> Option<Whereabouts> {
        self.entries.get(&id).map(|&(whereabouts, _)| whereabouts)
    }

    pub fn seat(&self, id: EntityId) -> Option<Seat> {
        if let Whereabouts::Here(seat) = self.find(id)? { Some(seat) } else { None }
    }

    pub fn arrive(&mut self, id: EntityId, seat: Seat, moves: u64) {
        self.entries.insert(id, (Whereabouts::Here(seat), moves));
    }

    /// Returns the entity's moves, this one included.
    pub fn depart(&mut self, entity: EntityId, to: u8, peers: &mut Peers) -> u64 {
        let (_, before) = self.entries.remove(&entity).expect("every entity here is listed");
        let (home, moves) = (Ids::home(entity), before + 1);

        if home == self.shard {
            self.entries.insert(entity, (Whereabouts::Away(to), moves));
        } else if home != to {
            peers.tell(home, Notice::Moved { entity, to, moves });
        }
        moves
    }

    pub fn despawn(&mut self, id: EntityId, peers: &mut Peers) {
        self.entries.remove(&id);
        if Ids::home(id) != self.shard {
            peers.tell(Ids::home(id), Notice::Gone(id));
        }
    }

    /// News from different shards can overtake each other, also that of an entity's end.
    pub fn hear_moved(&mut self, id: EntityId, to: u8, moves: u64) {
        if let Some(entry) = self.entries.get_mut(&id).filter(|(_, known)| *known < moves) {
            *entry = (Whereabouts::Away(to), moves);
        }
    }

    pub fn hear_gone(&mut self, id: EntityId) {
        self.entries.remove(&id);
    }
}
