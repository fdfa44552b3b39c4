//! What a client reports.

use std::mem::MaybeUninit;

use throng_client::{Close, Event};

use crate::boundary::{ThrongBytes, give, given};
use crate::client::ThrongClient;
use crate::failure::{Failure, ThrongResult};

/// The newest message is kept of so many tags.
const MAX_TAGS: usize = 1024;

/// Pass over a kind that you do not know.
pub type ThrongEventKind = u32;

/// The server is full, and `number` is the player's place in the queue.
pub const THRONG_EVENT_QUEUED: ThrongEventKind = 1;
/// The player is in the world as `entity`. It comes again after a resume.
pub const THRONG_EVENT_JOINED: ThrongEventKind = 2;
/// The player has warped, maybe to another map.
pub const THRONG_EVENT_ARRIVED: ThrongEventKind = 3;
/// `entity` has come into view.
pub const THRONG_EVENT_ENTER: ThrongEventKind = 4;
/// Its state or its fields have changed.
pub const THRONG_EVENT_UPDATE: ThrongEventKind = 5;
/// It has left the view.
pub const THRONG_EVENT_LEAVE: ThrongEventKind = 6;
/// It is called `bytes`. That answers a `NameRequest`.
pub const THRONG_EVENT_NAME: ThrongEventKind = 7;
/// It has done something that has an animation: `code` is the cue's kind, and `number` its subject.
pub const THRONG_EVENT_CUE: ThrongEventKind = 8;
/// The request `number` has been committed if `code` is zero. Otherwise that is the refusal, and `bytes` its text.
pub const THRONG_EVENT_OUTCOME: ThrongEventKind = 9;
/// A message has come: `code` is its tag, and `bytes` are its fields.
pub const THRONG_EVENT_MESSAGE: ThrongEventKind = 10;
/// The template with the key `number` on the shelf `code` is there.
pub const THRONG_EVENT_TEMPLATE: ThrongEventKind = 11;
/// The server has other content, and all templates have gone.
pub const THRONG_EVENT_CONTENT_CHANGED: ThrongEventKind = 12;
/// The connection has dropped, and is being resumed. The rest is as for the next.
pub const THRONG_EVENT_INTERRUPTED: ThrongEventKind = 13;
/// The last event: `code` is the reason, `bytes` its text, and `number` the seconds to wait.
pub const THRONG_EVENT_CLOSED: ThrongEventKind = 14;

/// Something that has happened. Its kind says which of the other fields count.
#[repr(C)]
#[allow(missing_docs)]
pub struct ThrongEvent {
    kind: ThrongEventKind,
    code: u32,
    entity: u64,
    number: u64,
    /// They hold until the client's next event is taken. A zero follows them.
    bytes: ThrongBytes,
    /// Zeros.
    reserved: [u64; 2],
}

/// Its kind, code, entity, number and bytes. The events that are left out also come as messages.
fn flatten(event: Event) -> Option<(ThrongEventKind, u32, u64, u64, Vec<u8>)> {
    let plain = |kind, code: u8, entity, number| (kind, code.into(), entity, number, Vec::new());
    let end = |kind, close: Close| {
        (kind, close.reason.0.into(), 0, close.retry_after_s.into(), close.to_string().into())
    };
    Some(match event {
        Event::Queued(place) => plain(THRONG_EVENT_QUEUED, 0, 0, place.into()),
        Event::Joined(id) => plain(THRONG_EVENT_JOINED, 0, id.0, 0),
        Event::Arrived => plain(THRONG_EVENT_ARRIVED, 0, 0, 0),
        Event::Enter(id) => plain(THRONG_EVENT_ENTER, 0, id.0, 0),
        Event::Update(id) => plain(THRONG_EVENT_UPDATE, 0, id.0, 0),
        Event::Leave(id) => plain(THRONG_EVENT_LEAVE, 0, id.0, 0),
        Event::Name(id, name) => (THRONG_EVENT_NAME, 0, id.0, 0, name.into()),
        Event::Cue(id, cue) => plain(THRONG_EVENT_CUE, cue.kind.0, id.0, cue.subject.0.into()),
        Event::Outcome(request, Ok(_)) => plain(THRONG_EVENT_OUTCOME, 0, 0, request.0),
        Event::Outcome(request, Err(why)) => {
            (THRONG_EVENT_OUTCOME, why.0.into(), 0, request.0, why.to_string().into())
        }
        Event::Message(_, tag, fields) => (THRONG_EVENT_MESSAGE, tag, 0, 0, fields),
        Event::Template(shelf, key) => plain(THRONG_EVENT_TEMPLATE, shelf.0, 0, key.0.into()),
        Event::ContentChanged => plain(THRONG_EVENT_CONTENT_CHANGED, 0, 0, 0),
        Event::Interrupted(close) => end(THRONG_EVENT_INTERRUPTED, close),
        Event::Closed(close) => end(THRONG_EVENT_CLOSED, close),
        _ => return None,
    })
}

/// The oldest event that has not been taken, or `THRONG_NONE`. Take them all in every frame.
#[unsafe(no_mangle)]
pub extern "C" fn throng_client_next_event(
    client: Option<&mut ThrongClient>,
    out: Option<&mut MaybeUninit<ThrongEvent>>,
) -> ThrongResult {
    give(out, || {
        let ThrongClient { client, latest, lent } = given(client, "client")?;
        let next = std::iter::from_fn(|| client.next_event()).find_map(flatten);
        let (kind, code, entity, number, bytes) = next.ok_or_else(Failure::none)?;
        lent.clear();
        lent.extend(bytes.iter().chain(&[0]));
        match kind {
            THRONG_EVENT_INTERRUPTED => latest.clear(),
            THRONG_EVENT_MESSAGE if latest.len() < MAX_TAGS || latest.contains_key(&code) => {
                drop(latest.insert(code, bytes))
            }
            _ => {}
        }
        Ok(ThrongEvent {
            kind,
            code,
            entity,
            number,
            bytes: ThrongBytes::of(&lent[..lent.len() - 1]),
            reserved: [0; 2],
        })
    })
}

/// The fields of the newest message with a tag that this connection has had, as an answer, or `THRONG_NONE`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_client_latest(
    client: Option<&ThrongClient>,
    tag: u32,
    out: Option<&mut MaybeUninit<ThrongBytes>>,
) -> ThrongResult {
    give(out, || {
        given(client, "client")?.latest.get(&tag).map(ThrongBytes::answer).ok_or_else(Failure::none)
    })
}
