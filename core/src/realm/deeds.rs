//! What a character has done in the world that the realm acts on. Nobody waits for an answer, and a
//! crash before the commit undoes it.

use throng_codec::{EntityId, Key, List, wire_structs};

use super::{Mark, PartyBinding};
use crate::Destination;

wire_structs! {
    /// Its equipment has been worn by so many points since it last said so.
    pub struct Wore = 1 {
        /// Its weapons.
        dealt: u32,
        /// The rest.
        taken: u32,
    }

    /// It has come into the instance and the zone that its situation names. Only chat follows that,
    /// so nothing is committed.
    pub struct Arrived = 16 {
        /// When, in milliseconds since 1970.
        at_ms: u64,
    }

    /// It has killed the other, as the first to wound it or as a near member of that one's party.
    /// For the first, the company is those members.
    pub struct Slew = 2 {
        /// The creature, which may be out of its sight.
        creature: EntityId,
        /// What that was.
        kind: Key,
        /// It was the first.
        has_tagged: bool,
    }

    /// It has opened a chest that holds loot, or has looked into it again. The company is the
    /// members of its party who are near.
    pub struct Opened = 8 {
        /// The chest.
        chest: EntityId,
        /// What that is.
        kind: Key,
        /// Its map, which the character may have left by now.
        map: Key,
        /// Which copy of that.
        copy: u64,
        /// Its placement, and until when it holds the same.
        mark: Mark,
        /// When, in milliseconds since 1970.
        at_ms: u64,
    }

    /// It has spent a node that yields loot.
    pub struct Gathered = 9 {
        /// What that is.
        kind: Key,
    }

    /// It has come into a zone that it was told to [watch](super::words::Watch) for.
    pub struct Explored = 32 {
        /// The zone.
        zone: Key,
    }

    /// Its rules have changed over to new content, in which its equipment and its quests may differ.
    pub struct Reloaded = 33 {}

    /// It has set out for a dungeon that no member of its party had entered.
    pub struct Entered = 24 {
        /// The party.
        party: u32,
        /// The copy that it has chosen.
        binding: PartyBinding,
        /// Where it is going.
        to: Destination,
        /// When, in milliseconds since 1970.
        at_ms: u64,
    }

    /// It leads a party, and has bindings that the party lacks.
    pub struct Lent<'a> = 25 {
        /// The party.
        party: u32,
        /// Those.
        bindings: List<'a, PartyBinding>,
        /// When, in milliseconds since 1970.
        at_ms: u64,
    }

    /// It leads a party, and has reset a dungeon.
    pub struct Reset = 26 {
        /// The party.
        party: u32,
        /// The dungeon.
        map: Key,
    }

    /// It has been killed in a war.
    pub struct Fell = 27 {
        /// Its guild.
        guild: u32,
        /// Its killer's.
        enemy: u32,
    }

    /// It has stayed in a match to the end. It is rewarded once for each.
    pub struct Fought = 40 {
        /// The battleground.
        battleground: Key,
        /// The match's copy of its map.
        copy: u64,
        /// What it has earned.
        experience: u32,
        /// Likewise.
        gold: u32,
    }

    /// In a cluster, it has something to say to a marshal that may be on another node.
    pub struct Enlisting<'a> = 41 {
        /// The battleground.
        battleground: Key,
        /// That of its match, or zero in the queue.
        copy: u64,
        /// The encoded action.
        action: &'a [u8],
    }
}
