//! What only the world nodes of a cluster tell a realm.

use throng_codec::{EntityId, Key, wire_structs};

use crate::{Destination, Game, Instance};

/// A character's id has its realm's number above so many bits, so the realms on a node share none.
pub const CHARACTER_BITS: u32 = 40;

/// The number of a character's realm.
pub fn realm_of(character: u64) -> u8 {
    (character >> CHARACTER_BITS) as u8
}

wire_structs! {
    /// What the rules need on the next node that is in no save.
    #[derive(Default)]
    pub struct Luggage {
        /// It comes back to life where it lands.
        is_respawning: bool,
        /// The battleground that it is enlisted for, or none.
        battleground: Key,
        /// The copy of its match, or zero in the queue.
        copy: u64,
        /// Its team there.
        team: u16,
        /// It is on its way to the match, or in it.
        has_set_out: bool,
        /// When the match ends, in milliseconds since 1970.
        ends_ms: u64,
    }

    /// A [`Destination`] as any node understands it.
    pub struct Itinerary<'a> {
        /// The name of a map.
        map: &'a str,
        /// Which copy of it.
        copy: u64,
        /// In units.
        position: Option<[i32; 2]>,
        /// In units.
        height: Option<i32>,
        /// What the traveller takes along.
        luggage: Luggage,
    }

    /// From the shard that owns a character: it wants to go to another instance.
    pub struct Travel<'a> = 9 {
        /// The character.
        character: u64,
        /// The lease of its connection.
        lease: u64,
        /// The shard.
        shard: u8,
        /// Its entity.
        entity: EntityId,
        /// The number of its journey. With zero it only follows its instance, which may have to move.
        journey: u64,
        /// Where to.
        to: Itinerary<'a>,
    }

    /// From the steward, twice a minute for each copy of a map that is open.
    pub struct Hosting<'a> = 10 {
        /// The name of the map.
        map: &'a str,
        /// The copy.
        copy: u64,
    }

    /// For a realm that has taken over: this character is in the world, and may have missed letters.
    pub struct Rejoin = 11 {
        /// The character.
        character: u64,
        /// The lease of its connection.
        lease: u64,
    }

    /// From a [marshal](crate::Marshal), for a character who is not in its match yet.
    pub struct Summons<'a> = 12 {
        /// The character.
        character: u64,
        /// The battleground.
        battleground: Key,
        /// The copy of a match that goes on, on the marshal's node, or zero.
        copy: u64,
        /// The encoded word for its rules.
        word: &'a [u8],
    }
}

impl Itinerary<'_> {
    /// Where that is, unless the game has no such map.
    pub fn destination(&self, game: &Game) -> Option<Destination> {
        let instance = Instance::new(game.map_named(self.map)?, self.copy);
        Some(Destination::new(instance, self.position, self.height))
    }
}
