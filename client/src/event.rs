//! What a session reports.

use throng_codec::play::{
    CastBegun, CastDone, Challenged, Cue, Denied, Died, DuelNews, EnteredZone, Hit, MatchNews,
    Respawned, Rewarded, Shelf, ShowText,
};
use throng_codec::{Channel, EntityId, Key, Refusal};
use throng_netio::Close;

use crate::deal::Letter;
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
    /// The realm says something else. [`latest`](crate::Session::latest) has the newest of each kind.
    Letter(Letter),
    /// A request has been committed as the transaction of that number, which is zero if it only reads,
    /// or has changed nothing.
    Outcome(RequestId, Result<u64, Refusal>),
    /// An entity in view, or the player, has done something that has an animation.
    Cue(EntityId, Cue),
    /// A command did nothing, or a cast ended without effect.
    Denied(Denied),
    /// The player has begun a cast, or to use an object.
    CastBegun(CastBegun),
    /// That has taken effect. For a spell that is cooling down it also comes on joining.
    CastDone(CastDone),
    /// The player or its pet has dealt or taken damage or healing.
    Hit(Hit),
    /// The player is dead. It also comes on joining.
    Died(Died),
    /// The player is alive again.
    Respawned(Respawned),
    /// The player has gained experience. [`SheetChanged`](Self::SheetChanged) follows.
    Rewarded(Rewarded),
    /// The player is in another zone.
    EnteredZone(EnteredZone),
    /// The player is to be shown a text from [`Shelf::TEXTS`].
    ShowText(ShowText),
    /// Words of the game's own, which are no player's.
    #[non_exhaustive]
    Speech {
        /// Who has said them, unless they are a notice to this player.
        speaker: Option<EntityId>,
        /// What the speaker is called.
        name: String,
        /// The words.
        text: String,
    },
    /// A message from the world's scripts.
    #[non_exhaustive]
    Custom {
        /// What kind it is.
        name: String,
        /// Its value.
        json: String,
    },
    /// A player challenges this one. To accept, [`duel`](crate::Session::duel) it.
    Challenged(Challenged),
    /// A duel has begun or ended.
    DuelNews(DuelNews),
    /// The player's place in a battleground's queue or match has changed.
    MatchNews(MatchNews),
    /// The [hero](crate::Session::hero) has a new sheet. Like the next five, it also comes on joining.
    SheetChanged,
    /// The hero's skills have changed.
    SkillsChanged,
    /// The hero's spells have changed.
    SpellbookChanged,
    /// The hero's conditions have changed.
    ConditionsChanged,
    /// The hero's bindings have changed.
    BindingsChanged,
    /// The hero has another pet, or none.
    PetChanged,
    /// The server has answered for a [`template`](crate::Session::template).
    Template(Shelf, Key),
    /// The server has other content than the cached templates were from, and they have gone.
    ContentChanged,
    /// A message of a kind that the SDK does not know: its channel, tag and body.
    Message(Channel, u32, Vec<u8>),
    /// The connection has ended, and the session waits to be [resumed](crate::Session::resume).
    /// That is also how a transfer to another node begins, which [`Joined`](Self::Joined) ends.
    /// All that was in view has left it, and the [hero](crate::Session::hero) is empty.
    Interrupted(Close),
    /// The connection ended or was refused. This is the last event.
    Closed(Close),
}
