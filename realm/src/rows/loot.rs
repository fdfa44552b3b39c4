//! What has dropped. It is on the ledger only once somebody has got it.

use throng_codec::deal::Find;
use throng_codec::{Key, wire_structs};

wire_structs! {
    /// A find that is in a corpse or a chest.
    pub(crate) struct Lying {
        find: Find,
        /// Its owner alone has got it, for a quest, and cannot leave it to the others.
        is_personal: bool,
    }
}

impl throng_core::realm::tables::Listed for Lying {}

tables! {
    /// What is left in a corpse or a chest.
    struct Hoard in "hoards" key 1, unique ENTITY entity, index ERASE_AT erase_at {
        /// A chest's outlasts its entity and the run. A corpse's is the same as the next.
        site: String,
        /// The run and the id of the entity that it was last seen in.
        entity: String,
        kind: Key,
        /// The characters who may take from it.
        looters: Vec<u64>,
        gold: u64,
        finds: Vec<Lying>,
        has_hide: bool,
        /// A chest holds the same until then, by the shards' clock.
        until_ms: u64,
        erase_at: u64,
    }

    /// An item that a party rolls for.
    struct Roll in "rolls" key 1, index ENDS_AT ends_at {
        id: u64,
        find: Find,
        ends_at: u64,
    }

    /// A character's part in one.
    struct Entrant in "entrants" key 2, index ROLL roll {
        character: u64,
        roll: u64,
        /// An [`Interest`](throng_codec::deal::Interest).
        interest: u32,
    }
}
