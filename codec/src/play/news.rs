//! What a player is told has happened.

use super::{Denial, Ending, HitKind, MatchPhase};
use crate::{EntityId, Key, wire_structs};

wire_structs! {
    /// From the server: a command did nothing, or a cast ended without effect.
    pub struct Denied = 64 {
        /// The command's tag.
        command: u32,
        /// The spell, object or other template that it was about, if any.
        subject: Key,
        /// Why.
        reason: Denial,
    }

    /// From the server: the player has begun a cast, or to use an object.
    pub struct CastBegun = 65 {
        /// The spell or the object's template.
        subject: Key,
        /// How long it takes.
        cast_ms: u32,
        /// How long the global cooldown lasts from now.
        global_cooldown_ms: u32,
    }

    /// From the server: a cast, or the use of an object, has taken effect. For a spell that is
    /// cooling down it also comes on joining.
    pub struct CastDone = 66 {
        /// The spell or the object's template.
        subject: Key,
        /// How long until it is ready again.
        cooldown_ms: u32,
    }

    /// From the server: the player or its pet has dealt or taken damage or healing.
    pub struct Hit = 67 {
        /// Who did it.
        source: EntityId,
        /// To whom.
        target: EntityId,
        /// The spell or the condition.
        cause: Key,
        /// What it was.
        kind: HitKind,
        /// The kind of damage.
        damage_kind: Key,
        /// The health that it took or gave.
        amount: u32,
        /// What shields took besides.
        absorbed: u32,
        /// It was critical.
        is_critical: bool,
        /// It was blocked in part.
        is_blocked: bool,
        /// It came from a condition.
        is_periodic: bool,
        /// The target died of it.
        is_fatal: bool,
    }

    /// From the server: the player is dead. It also comes on joining.
    pub struct Died = 68 {
        /// Who killed it, if that is known.
        killer: Option<EntityId>,
        /// How long until it can [`Respawn`](super::Respawn).
        respawn_ms: u32,
    }

    /// From the server: the player is alive again.
    pub struct Respawned = 69 {}

    /// From the server: the player has gained experience. A [`Sheet`](super::Sheet) follows.
    pub struct Rewarded = 70 {
        /// The creature or the object that it is for, if any.
        entity: Option<EntityId>,
        /// The template of that, or the battleground.
        cause: Key,
        /// How much.
        experience: u64,
        /// The levels that it has gained by it.
        levels: u8,
    }

    /// From the server: the player is in another zone.
    pub struct EnteredZone = 71 {
        /// The zone, or none.
        zone: Key,
    }

    /// From the server: the player is to be shown a text.
    pub struct ShowText = 72 {
        /// The text.
        text: Key,
    }

    /// From the server: a player challenges this one to a [`Duel`](super::Duel).
    pub struct Challenged = 73 {
        /// Who.
        by: EntityId,
    }

    /// From the server: a duel has begun or ended.
    pub struct DuelNews = 74 {
        /// With whom.
        rival: EntityId,
        /// How it ended, if it has.
        ending: Option<Ending>,
    }

    /// From the server: the player's place in a battleground's queue or match has changed.
    pub struct MatchNews = 75 {
        /// The battleground.
        battleground: Key,
        /// Where it stands.
        phase: MatchPhase,
        /// Its team, 1 or 2, or else 0.
        team: u8,
        /// The teams' scores.
        scores: [u32; 2],
        /// How long the match lasts at most.
        remaining_ms: u32,
        /// How it ended, if it has.
        ending: Option<Ending>,
    }

    /// From the server: words of the game's own, which are no player's.
    pub struct Speech<'a> = 76 {
        /// Who has said them, unless they are a notice to this player.
        speaker: Option<EntityId>,
        /// What the speaker is called.
        name: &'a str,
        /// The words.
        text: &'a str,
    }

    /// In either direction: a message between a game's client and its scripts.
    pub struct Custom<'a> = 528 {
        /// What kind it is.
        name: &'a str,
        /// Its value, as JSON.
        json: &'a str,
    }
}
