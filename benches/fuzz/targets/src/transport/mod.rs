//! One live connection against a peer that has its keys and sends whatever the input says.
//!
//! The peer follows `docs/reference/protocol.md` with code of its own. It therefore knows which datagrams
//! the connection must accept, and which messages must come out of them.

mod datagrams;
mod fragments;
mod frame;
mod model;
mod peer;
mod stream;
mod subject;
mod trial;

pub use datagrams::datagrams;
pub use fragments::fragments;

type Delivery = (throng_codec::Channel, Vec<u8>);
