//! What a world node and a realm say to each other.

use rkyv::api::high::{HighSerializer, HighValidator};
use rkyv::bytecheck::CheckBytes;
use rkyv::de::Pool;
use rkyv::rancor::{Error, Strategy};
use rkyv::ser::allocator::ArenaHandle;
use rkyv::util::AlignedVec;
use rkyv::{Archive, Deserialize, Serialize};
use throng_core::realm::{Order, home_shard};
use throng_netio::{Claims, ConnectToken, TokenKey};

use super::Segment;
use super::limits::TOKEN_S;

/// It begins every message between nodes. Any change to the shape of one needs another.
const VERSION: u8 = 1;

/// Why a message from another node is ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unreadable {
    /// Its sender is of a release that speaks this other version.
    #[error("a node speaks version {0} of the cluster's protocol, and this one {VERSION}")]
    Version(u8),
    /// It does not have the shape that its version says.
    #[error("a message is damaged, or is not from a node")]
    Damaged,
}

/// A message between nodes: the protocol's version, and an `rkyv` archive that is validated.
pub trait Versioned: Sized {
    /// Its bytes.
    fn encode(&self) -> Vec<u8>;
    /// The reverse.
    fn decode(bytes: &[u8]) -> Result<Self, Unreadable>;
}

impl<T> Versioned for T
where
    T: Archive + for<'a> Serialize<HighSerializer<AlignedVec, ArenaHandle<'a>, Error>>,
    T::Archived:
        for<'a> CheckBytes<HighValidator<'a, Error>> + Deserialize<T, Strategy<Pool, Error>>,
{
    fn encode(&self) -> Vec<u8> {
        [&[VERSION], &rkyv::to_bytes::<Error>(self).expect("memory takes any size")[..]].concat()
    }

    fn decode(bytes: &[u8]) -> Result<Self, Unreadable> {
        let mut aligned = AlignedVec::<16>::new();
        match bytes {
            [VERSION, archive @ ..] => aligned.extend_from_slice(archive),
            [version, ..] => return Err(Unreadable::Version(*version)),
            [] => return Err(Unreadable::Damaged),
        }
        rkyv::from_bytes::<_, Error>(&aligned).or(Err(Unreadable::Damaged))
    }
}

/// What passes between a world node and a realm.
#[derive(Clone, Debug, Archive, Serialize, Deserialize)]
pub struct Frame {
    /// The run that sends it.
    pub(super) from: u64,
    /// Counts the streams that the node has begun.
    pub(super) attempt: u64,
    /// A realm sends none if it does not know the stream.
    pub(super) segment: Option<Segment>,
}

/// What a token for a world node needs.
#[derive(Clone, Archive, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Entrance {
    pub run: [u8; 16],
    pub shards: u8,
    /// At least one, as `host:port`.
    pub addresses: Vec<String>,
    pub key: [u8; 32],
}

impl Entrance {
    /// `entropy` must be fresh from the operating system's random source.
    pub fn mint(&self, character: u64, lease: u64, unix_s: u64, entropy: [u8; 56]) -> ConnectToken {
        let shard = home_shard(character, self.shards.max(1).into());
        let claims = Claims::new(character, self.run, shard, unix_s + TOKEN_S, None, Some(lease));
        let (first, further) =
            self.addresses.split_first().map_or(("", &[][..]), |it| (it.0, it.1));
        TokenKey::new(self.key).mint(first, &claims, entropy).also_at(further)
    }
}

/// How a world node is set up.
#[derive(Clone, Archive, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Profile {
    pub name: String,
    /// The numbers of those that it serves. It is at home in the first.
    pub realms: Vec<u8>,
    /// It is given these before any other node is, and others only if no other takes them.
    pub maps: Vec<String>,
    pub lease_us: u64,
    pub entrance: Entrance,
}

/// How a world node is doing.
#[derive(Clone, Copy, Default, PartialEq, Eq, Archive, Serialize, Deserialize)]
pub struct Condition {
    /// In thousandths of what it can take.
    pub load: u32,
    /// It gives up its shared instances, and wants no further copies.
    pub is_draining: bool,
    /// It gives up its copies too.
    pub is_evacuating: bool,
    /// It takes no connections any more.
    pub is_stopping: bool,
}

/// Asks for a lease, or for its renewal.
#[derive(Clone, Archive, Serialize, Deserialize)]
pub(crate) struct Beat {
    /// Zero asks for a new one.
    pub epoch: u64,
    /// On the node's clock.
    pub sent_us: u64,
    pub profile: Profile,
    pub condition: Condition,
    /// The shared instances that it has for other realms, each with the realm.
    pub taken: Vec<(String, u8)>,
}

#[derive(Archive, Serialize, Deserialize)]
pub(super) enum Up {
    /// Each stream begins with one.
    Beat(Beat),
    /// Messages of the shards, and the number of the last deed before them.
    Batch { deeds: u64, messages: Vec<u8> },
    /// Asks for a [`Down::Settled`] with this number.
    Settle(u64),
    /// It gives up its lease.
    Farewell,
}

#[derive(Archive, Serialize, Deserialize)]
pub(crate) enum Down {
    /// The lease holds from when its beat was sent. The maps are those whose shared instances the node has.
    Granted {
        epoch: u64,
        sent_us: u64,
        maps: Vec<String>,
    },
    Orders(Vec<Order>),
    /// All before that [`Up::Settle`] has been committed, and its orders have been sent.
    Settled(u64),
    Expelled,
}

#[cfg(test)]
mod tests {
    use throng_core::realm::OrderKind;

    use super::*;

    #[test]
    fn other_versions_and_damage_are_told_apart() {
        let order = Order::new(7, OrderKind::Word(vec![1; 40]));
        let mut bytes = Down::Orders(vec![order.clone()]).encode();
        assert!(matches!(Down::decode(&bytes), Ok(Down::Orders(orders)) if orders == [order]));
        assert_eq!(Down::decode(&bytes[..9]).err(), Some(Unreadable::Damaged));
        let mut random = fastrand::Rng::with_seed(1);
        let refused = (0..2000).filter(|_| {
            let mut damaged = bytes.clone();
            damaged[random.usize(1..bytes.len())] = random.u8(..);
            Down::decode(&damaged).is_err()
        });
        assert!(refused.count() > 100);
        bytes[0] = 2;
        assert_eq!(Down::decode(&bytes).err(), Some(Unreadable::Version(2)));
    }
}
