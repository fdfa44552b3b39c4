//! Replication: encode each entity once, then for each client only select and copy.
//!
//! The [`Scene`] holds the wire form of every entity that a shard can see, with the tick in which
//! each part last changed. A client's [`View`] holds, for each entity in it, the tick of the last
//! snapshot that the client acknowledged. An update is the parts that changed after that tick.

mod fields;
mod history;
mod interest;
mod priorities;
mod scene;
mod slots;
mod snapshot;
mod surroundings;
mod updates;
mod view;

pub(crate) use interest::Interest;
pub(crate) use scene::{Ghost, Scene};
pub(crate) use snapshot::{Observer, Replicator};
pub(crate) use view::View;

/// Whether tick `stamp` is after `other`. Stamps are the low bits of a tick, and wrap.
#[inline]
fn is_after(stamp: u32, other: u32) -> bool {
    stamp.wrapping_sub(other).cast_signed() > 0
}
