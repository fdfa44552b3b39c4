//! The game's rules as a client has them: commands, news, the hero, fields and templates.
//!
//! The calls are on [`Session`](crate::Session), and `examples/fight.rs` is a whole client.

mod aim;
mod commands;
mod fields;
mod hero;
mod news;
mod sheet;
#[cfg(test)]
pub(crate) mod tests;

pub use throng_codec::play::{
    Badge, Barrier, CastBegun, CastDone, Challenged, Cue, CueKind, Denial, Denied, Died, DuelNews,
    Ending, EnteredZone, Hit, HitKind, Look, MatchNews, MatchPhase, PetOrder, Respawned, Rewarded,
    Shelf, ShowText, Status, Vitals,
};

pub use self::aim::Aim;
pub(crate) use self::fields::FieldNumbers;
pub use self::fields::OwnFields;
pub use self::hero::{Binding, Casting, Condition, Hero, Match};
pub use self::sheet::{Sheet, Stat};
pub use crate::templates::{RestoreError, Template};
