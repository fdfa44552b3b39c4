//! What the realm tells shards.

use std::sync::Arc;

use rkyv::{Archive, Deserialize, Serialize};

use super::Mark;

/// From the realm, for the home shard of a character.
#[derive(Clone, Debug, PartialEq, Eq, Archive, Serialize, Deserialize)]
pub struct Order {
    /// The character.
    pub character: u64,
    /// What is to be done.
    pub kind: OrderKind,
    /// In a cluster, the epoch of the world node that it answers or is meant for. Otherwise zero.
    pub node: u64,
}

impl Order {
    /// One for wherever the character is.
    pub fn new(character: u64, kind: OrderKind) -> Self {
        Self { character, kind, node: 0 }
    }
}

/// What an [`Order`] says.
#[derive(Clone, Debug, PartialEq, Eq, Archive, Serialize, Deserialize)]
#[non_exhaustive]
pub enum OrderKind {
    /// Answers an [`Enter`](super::Enter).
    Admit {
        /// The lease that was asked about.
        lease: u64,
        /// The character's name.
        name: String,
        /// The encoded [`State`](super::State) that a new stay begins with. There is none if it has a body.
        state: Option<Vec<u8>>,
        /// Encoded messages for the client.
        messages: Vec<Vec<u8>>,
        /// Its encoded [`Itinerary`](super::nodes::Itinerary), if it comes from another node.
        itinerary: Option<Vec<u8>>,
    },
    /// An encoded message for the client, if it has been admitted. Letters keep their order.
    Letter {
        /// It is only for the connection with this lease.
        lease: Option<u64>,
        /// The message.
        message: Vec<u8>,
    },
    /// An encoded message for the clients of any number of characters, in place of the order's own.
    /// It keeps its order only within its reach, and is dropped under overload.
    Chat {
        /// Which kind it is.
        reach: Reach,
        /// The message.
        message: Arc<[u8]>,
        /// The characters.
        receivers: Vec<u64>,
    },
    /// One of the encoded [words](super::words) for the character's rules. It keeps its place among the letters.
    Word(Vec<u8>),
    /// An encoded [`Sealed`](super::Sealed) for a module on a shard, and for no character.
    Bulletin {
        /// Without one it is for all.
        shard: Option<u8>,
        /// The message.
        message: Vec<u8>,
    },
    /// Ends the connections whose leases are older than `lease`.
    Dismiss {
        /// The oldest lease that holds.
        lease: u64,
        /// Why.
        cause: Dismissal,
    },
    /// Answers a [`Recall`](super::Recall).
    Marks {
        /// The name of the map.
        map: String,
        /// Which copy of it.
        copy: u64,
        /// All that it has.
        marks: Vec<Mark>,
    },
    /// Answers an [`Enter`](super::Enter) while another node still has the body: ask again soon.
    Wait,
    /// Answers a [`Travel`](super::nodes::Travel) that ends on the same node. It goes to the home of
    /// the character whose number is the shard's.
    Cleared {
        /// The traveller's id.
        entity: u64,
        /// The number of its journey.
        journey: u64,
    },
    /// Answers one that ends elsewhere. On its way it becomes a letter with a token.
    Transfer {
        /// The epoch of that node.
        to: u64,
        /// The lease that has ended. The token has the next.
        lease: u64,
    },
    /// For all shards: an instance has been placed on this node. If it is still open from an
    /// earlier time there, it has other marks by now.
    Placed {
        /// The name of the map.
        map: String,
        /// Which copy of it.
        copy: u64,
    },
    /// An encoded action for the node's [marshal](crate::Marshal).
    Marshal(Vec<u8>),
    /// For all shards: until when the characters of a realm may be on this node.
    Tenure {
        /// The realm's number.
        realm: u8,
        /// On the shards' clock.
        until_us: u64,
    },
    /// For all shards: the characters of a realm who are in any other instance than these ask where
    /// that is now.
    Vacate {
        /// The realm's number.
        realm: u8,
        /// The maps whose shared instances stay.
        maps: Vec<String>,
        /// All other copies stay too.
        keeps_copies: bool,
    },
}

/// The kinds of [chat](OrderKind::Chat). A flood of one does not hold up the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Archive, Serialize, Deserialize)]
pub enum Reach {
    /// A whisper, or a line to those nearby, a party or a guild.
    Close,
    /// A line to a zone or a channel.
    Public,
    /// An operator's announcement.
    Everyone,
}

impl Reach {
    /// Each of them.
    pub const ALL: [Self; 3] = [Self::Close, Self::Public, Self::Everyone];
}

/// Why a lease has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Archive, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Dismissal {
    /// Somebody has logged in, and may be about to take the character over. Its body waits.
    Replaced,
    /// The account plays another character, or this one has been deleted or renamed.
    Retired,
    /// The account has been banned.
    Banned,
    /// An operator has sent the player away.
    Kicked,
    /// Only staff may play for now.
    Maintenance,
    /// It goes on at another node, so its body leaves at once.
    Transferred,
}
