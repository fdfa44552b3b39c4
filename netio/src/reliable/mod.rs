//! The reliable channels. Each is a numbered run of *segments*: a segment is either a bundle of
//! whole messages or one fragment of a large one.

mod pool;
mod receiver;
mod segment;
mod sender;

pub(crate) use pool::{Block, Pool};
pub(crate) use receiver::{Receiver, Scratch};
pub(crate) use segment::{Segment, Shape, bundle_entry_len, bundled, push_bundled};
pub(crate) use sender::SendQueue;
