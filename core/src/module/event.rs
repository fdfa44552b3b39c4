//! What modules are told.

use throng_codec::{EntityId, Envelope, Key, Refusal, wire_structs};

macro_rules! events {
    (
        hooks { $($(#[$doc:meta])* $hook:ident $name:literal { $($fields:tt)* })* }
        own { $($own:tt)* }
    ) => {
        /// Something that happens to an entity. A module gets those that it has a [hook](Hook) for, and
        /// its own. Where one can be vetoed, [`Stop::Denied`](super::Stop::Denied) does that, and a module
        /// is not asked about what it does itself.
        #[derive(Clone, Copy, Debug)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "the fields are described with their variants")]
        pub enum Event<'a> {
            $($(#[$doc])* #[non_exhaustive] $hook { $($fields)* },)*
            $($own)*
        }

        /// A kind of [`Event`] that any module can listen to.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "the events describe them")]
        pub enum Hook {
            $($hook,)*
        }

        impl Hook {
            /// Each of them.
            pub const ALL: &[Self] = &[$(Self::$hook),*];

            /// Its name in snake case.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$hook => $name,)*
                }
            }
        }

        impl Event<'_> {
            /// A module's own events have none.
            #[inline]
            pub fn hook(&self) -> Option<Hook> {
                match self {
                    $(Self::$hook { .. } => Some(Hook::$hook),)*
                    _ => None,
                }
            }
        }
    };
}

events! {
    hooks {
        /// A player is in the world with a new connection, or the module has been switched on.
        Joined "joined" {}
        /// A player is about to leave the game, before its last save. After a crash this never comes.
        Leaving "leaving" {}
        /// A warp, a teleport or a login has brought it here.
        Arrived "arrived" {}
        /// A player has come into a zone, or into none.
        EnteredZone "entered_zone" { zone: Key }
        /// A creature or an object has appeared.
        Spawned "spawned" {}
        /// A creature has begun a fight.
        Engaged "engaged" { enemy: EntityId }
        /// It has given one up, and is whole again.
        Evaded "evaded" {}
        /// It is about to begin a cast. This can be vetoed. Auto-attacks are no casts.
        Cast "cast" { spell: Key, target: Option<EntityId> }
        /// A spell or an auto-attack has left it.
        Released "released" { spell: Key, target: Option<EntityId> }
        /// A spell has had its effects on it.
        Affected "affected" { spell: Key, source: Option<EntityId> }
        /// It is about to be hit, before its defences count. This can be vetoed, and the amount changed.
        Damage "damage" { blow: Blow }
        /// It is about to be healed. This can be vetoed, and the amount changed.
        Healing "healing" { blow: Blow }
        /// It has lost that much health, and lives.
        Wounded "wounded" { blow: Blow }
        /// It has died.
        Died "died" { killer: Option<EntityId> }
        /// A player has had a part in a kill. `has_tagged` is set for the one whose kill it is.
        Slew "slew" { creature: Key, entity: EntityId, has_tagged: bool }
        /// A player is about to use an object, or to trip a trigger or a portal. This can be vetoed.
        Use "use" { object: Key }
        /// It has opened, spent or passed one.
        Used "used" { object: Key, entity: Option<EntityId> }
        /// A character asks the realm for something, such as a quest or a purchase. This can be vetoed.
        /// The realm may yet refuse it, and a client may repeat it.
        Request "request" { request: Envelope<'a>, with: Option<EntityId> }
        /// A character has talked with somebody, who has answered with that line, or with none.
        Talked "talked" { speaker: EntityId, line: Key }
        /// A character has completed a quest. A crash can make this come again, with the same
        /// `transaction`, so reward it [once](super::Me::report_once).
        Completed "completed" { quest: Key, transaction: u64 }
        /// A character has said `/name text`. Set `is_taken`, and nobody hears that.
        Command "command" { name: &'a str, text: &'a str, is_taken: bool }
        /// A named event has been sent to it. These are all that modules and scripts know of each other.
        Signal "signal" { signal: Signal<'a> }
    }
    own {
        /// The time that it was to be [woken](super::Me::wake_in) at has come.
        #[non_exhaustive]
        Timer,
        /// A player has sent one of the module's [messages](super::Setup::message).
        Message(Envelope<'a>),
        /// The module has [sent](super::Scope::send) it this.
        Action(Envelope<'a>),
        /// The module has [told](super::Deal::instruct) it this from the realm.
        Word(Envelope<'a>),
        /// The realm has not carried out this [deed](super::Me::report).
        Declined(Envelope<'a>, Refusal),
        /// The module is off. A player who has had [`Joined`](Self::Joined) gets this as its last event.
        #[non_exhaustive]
        SwitchedOff,
    }
}

/// Damage or healing.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Blow {
    /// Who has dealt it.
    pub source: Option<EntityId>,
    /// The player that this is or serves.
    pub player: Option<EntityId>,
    /// The spell or the condition, or none.
    pub cause: Key,
    /// How much.
    pub amount: f64,
}

wire_structs! {
    /// A named event.
    pub struct Signal<'a> = 65 {
        /// Begin it with the name of whoever defines it, as in `bounties.claimed`.
        name: &'a str,
        /// A number.
        number: i64,
        /// A text.
        text: &'a str,
    }
}

/// Something that concerns a whole shard.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum News<'a> {
    /// The server has started, or the module has been switched on. This comes before all else.
    #[non_exhaustive]
    Started,
    /// The world has other content.
    #[non_exhaustive]
    Reloaded,
    /// The module has [posted](super::Scope::post) this from a shard, or [published](super::Deal::publish)
    /// it from the realm.
    Bulletin(Envelope<'a>),
}

impl Hook {
    #[inline]
    pub(crate) const fn bit(self) -> u64 {
        1 << self as u8
    }

    pub(crate) fn mask(hooks: &[Self]) -> u64 {
        hooks.iter().fold(0, |mask, hook| mask | hook.bit())
    }
}
