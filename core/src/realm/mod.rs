//! What shards and the realm tell each other. Each direction of a shard's link keeps its order
//! and loses nothing.
//!
//! Shards encode their messages into batches that they use again, so they never allocate for one.

pub mod deeds;
pub mod nodes;
mod orders;
mod situation;
pub mod tables;
pub mod words;

use throng_codec::messages::Request;
use throng_codec::{Envelope, Key, List, wire_structs};

pub use self::orders::{Dismissal, Order, OrderKind, Reach};
pub use self::situation::{Other, Situation};

wire_structs! {
    /// From a character's home shard: a connection has its token, and there is room for it.
    pub struct Enter = 1 {
        /// The character.
        character: u64,
        /// The lease in the token.
        lease: u64,
        /// The character is still in the world. Otherwise its last save has gone before this.
        has_body: bool,
    }

    /// The value of a [kept](crate::Game::keep) component.
    pub struct Kept<'a> {
        /// The component's name.
        name: &'a str,
        /// The game's version of its layout.
        version: u16,
        /// The value.
        bytes: &'a [u8],
    }

    /// What a character finds again when it comes back.
    pub struct State<'a> {
        /// The name of a map. The character is in its shared instance.
        map: &'a str,
        /// In units. Without one it is anywhere on that map.
        position: Option<[i32; 3]>,
        /// Its kept components.
        kept: List<'a, Kept<'a>>,
    }

    /// From the shard that owns a character.
    pub struct Save<'a> = 2 {
        /// The character.
        character: u64,
        /// The lease under which it came into the world. A save of an earlier stay is refused.
        stay: u64,
        /// Counts the stay's saves from one. One that has been overtaken is refused.
        number: u64,
        /// What is saved.
        state: State<'a>,
    }

    /// From the shard that owns a character: what its client asks of the realm.
    pub struct Ask<'a> = 3 {
        /// The character.
        character: u64,
        /// The lease of the connection.
        lease: u64,
        /// The request.
        request: Request<'a>,
        /// How things stood when it came.
        situation: Situation<'a>,
    }

    /// From the shard that owns a character: one of its [deeds].
    pub struct Deed<'a> = 6 {
        /// The character.
        character: u64,
        /// The deed's tag.
        tag: u32,
        /// Its fields.
        body: &'a [u8],
        /// How things stood.
        situation: Situation<'a>,
    }

    /// From a character's home shard: it has neither a connection nor a body any more.
    pub struct Leave = 7 {
        /// The character.
        character: u64,
    }

    /// From a keeper: a mark that is to outlast the run.
    pub struct Remember<'a> = 4 {
        /// The name of a map.
        map: &'a str,
        /// Which copy of it.
        copy: u64,
        /// The mark. It replaces any other of that placement.
        mark: Mark,
    }

    /// From a shard that has opened its part of an instance: asks for the [marks](OrderKind::Marks).
    pub struct Recall<'a> = 5 {
        /// The shard. The answer goes to the home of the character of that number, which it is.
        shard: u8,
        /// The name of a map.
        map: &'a str,
        /// Which copy of it.
        copy: u64,
    }

    /// From a module on a shard, for the same module in the realm.
    pub struct Call<'a> = 8 {
        /// The shard.
        shard: u8,
        /// What it says.
        note: Sealed<'a>,
    }

    /// A module's own message, as an action, a deed or a word. Nothing else reads it.
    pub struct Sealed<'a> = 64 {
        /// The key of the module's name.
        module: Key,
        /// Unless this is empty, the realm carries out only one deed of a character that has it.
        once: &'a str,
        /// The message's tag.
        tag: u32,
        /// Its fields.
        body: &'a [u8],
    }

    /// Says which copy of a dungeon a party enters.
    pub struct PartyBinding {
        /// The dungeon.
        map: Key,
        /// The copy.
        copy: u64,
        /// When it was first entered, in milliseconds since 1970.
        since_ms: u64,
        /// When the binding runs out.
        until_ms: u64,
        /// It is the leader's, and no member has entered by it. It goes when another leads.
        is_lent: bool,
    }

    /// Says that a placement's creature is dead, or that its object is open or spent.
    #[derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
    pub struct Mark {
        /// The [key](crate::Placement::key) of the placement.
        placement: u64,
        /// Until when, in milliseconds since 1970.
        until_ms: u64,
    }
}

impl<'a> Sealed<'a> {
    /// The message.
    pub fn envelope(&self) -> Envelope<'a> {
        Envelope { tag: self.tag, body: self.body }
    }
}

impl Ask<'_> {
    /// Replaces the tag of a request that a module has vetoed. Only the realm can refuse it, as it
    /// may be the repeat of one that has been committed.
    pub const VETOED: u32 = u32::MAX;
}

impl Mark {
    /// The end of one that has none.
    pub const NEVER: u64 = i64::MAX.cast_unsigned();
}

/// The shard that admits `player`, which its tokens must name. One shard then sees all of a
/// player's connections, and can end an old one when a new one arrives.
pub fn home_shard(player: u64, shards: usize) -> u8 {
    (player % shards as u64) as u8
}
