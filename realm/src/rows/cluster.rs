//! The node directory: the world nodes, and which has each instance and each character.

tables! {
    /// One lease of a world node.
    struct Node in "nodes" key 1, index IS_EXPELLED is_expelled {
        /// A later lease has a higher one.
        epoch: u64,
        name: String,
        /// That of its process.
        run: u64,
        /// How long each renewal holds.
        lease_ms: u64,
        /// Its deeds are numbered, so that none counts twice when it repeats them to a standby.
        last_deed: u64,
        /// Nothing of it counts any more. The row goes once its characters have been taken out.
        is_expelled: bool,
    }

    /// It holds while its node does.
    struct Placement in "placements" key 1, index SHARED_ON shared_on, index ERASE_AT erase_at {
        /// The map's name, a slash, and the copy.
        instance: String,
        node: u64,
        /// The node again, if this is a map's shared instance.
        shared_on: Option<u64>,
        /// Any other is forgotten then.
        erase_at: Option<u64>,
    }

    /// A character that is on a node, or between two.
    struct Berth in "berths" key 1, index NODE node, index DUE_AT due_at {
        character: u64,
        /// The one that has its body.
        node: Option<u64>,
        /// Encoded, while it is being transferred.
        itinerary: Option<Vec<u8>>,
        /// By then it should have arrived.
        due_at: Option<u64>,
    }
}
