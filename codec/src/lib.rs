//! What Throng's bytes mean: buffers, varints, messages and snapshots.
//!
//! Nothing here knows of sockets, keys or game rules. `docs/reference/protocol.md` describes every format.

#[macro_use]
mod code;

mod body;
mod buffer;
mod compress;
pub mod deal;
mod header;
mod holdings;
mod input;
mod key;
pub mod limits;
mod list;
#[cfg(feature = "login")]
pub mod login;
mod message;
pub mod messages;
pub mod play;
pub mod quantise;
mod refusal;
pub mod snapshot;
mod symbols;
mod text;
mod wire;

pub use body::{Body, EntityId, Gait, Mode, Physics};
pub use buffer::{DecodeError, Overflow, Reader, Writer, unzigzag, varint_len, zigzag};
pub use compress::{Compressor, decompress};
pub use header::{Channel, ConnectionId, Flags, Header};
pub use input::{Input, Inputs, SnapshotAck};
pub use key::Key;
pub use list::List;
pub use message::{Envelope, Envelopes, Message};
pub use refusal::Refusal;
pub use symbols::{Symbol, SymbolReader, SymbolWriter};
pub use text::is_disruptive;
pub use wire::Wire;
