//! What the realm, an owner and a mercenary tell each other.

use throng_core::module::codec::deal::{MercenaryOrder, Stance};
use throng_core::module::codec::{EntityId, Key, List, wire_structs};

wire_structs! {
    /// From an owner: asks the realm to collect what is due, and for a [`Roster`].
    pub(crate) struct Review = 1 {}

    pub(crate) struct Line {
        contract: u64,
        mercenary: Key,
        /// It is within the limits.
        may_serve: bool,
        paid_for_s: u32,
    }

    /// From the realm: all of an owner's contracts, oldest first.
    pub(crate) struct Roster<'a> = 2 {
        lines: List<'a, Line>,
        /// The kind that it has just hired, or none.
        hired: Key,
    }

    /// From a mercenary, every second and when it dies. An owner who hears none musters it anew.
    pub(crate) struct Tidings = 3 {
        contract: u64,
        entity: EntityId,
        health: [u32; 2],
        order: MercenaryOrder,
        /// It has lost its owner, and has gone.
        is_lost: bool,
    }

    /// To a mercenary.
    pub(crate) struct Bidding = 4 {
        stance: Stance,
        order: Option<MercenaryOrder>,
        target: Option<EntityId>,
    }

    /// To a mercenary: it is to leave the world.
    pub(crate) struct Recall = 5 {}
}
