//! What a session reports.

use throng_codec::{Channel, EntityId, Refusal};
use throng_netio::Close;

use crate::{Change, RequestId};

/// Something that happened since the last frame.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The server is full, and the player has this place in the queue. One is next.
    Queued(u32),
    /// The player is in the world, as this entity. It comes again after a resume.
    Joined(EntityId),
    /// The player has warped or been teleported. All that was in view has left it, and
    /// [`map`](crate::Session::map) may be another.
    Arrived,
    /// An entity came into view.
    Enter(EntityId),
    /// The state or the fields of an entity in view changed.
    Update(EntityId),
    /// An entity left the view or the world.
    Leave(EntityId),
    /// The answer to [`request_name`](crate::Session::request_name).
    Name(EntityId, String),
    /// The answer to [`ping`](crate::Session::ping), with its payload.
    Pong(Channel, Vec<u8>),
    /// A transaction has changed what the [character](crate::Session::character) holds. What was
    /// committed while it had no connection is there after [`Joined`](Self::Joined), without this.
    Holdings(Box<Change>),
    /// A request has been committed as the transaction of that number, or has changed nothing.
    Outcome(RequestId, Result<u64, Refusal>),
    /// A message of a kind that the SDK does not know: its channel, tag and body.
    Message(Channel, u32, Vec<u8>),
    /// The connection has ended, and the session waits to be [resumed](crate::Session::resume).
    /// All that was in view has left it.
    Interrupted(Close),
    /// The connection ended or was refused. This is the last event.
    Closed(Close),
}
