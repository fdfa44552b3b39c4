//! The game's rules on the wire: what a player asks for, what it is told, and what all can see.
//!
//! All of these messages travel on the ordered channel.

mod codes;
mod commands;
mod fields;
mod news;
mod sheet;
mod templates;

pub use self::codes::{CueKind, Denial, Ending, HitKind, MatchPhase, PetOrder, Shelf};
pub use self::commands::*;
pub use self::fields::{Badge, Barrier, Cue, Look, Status, Vitals};
pub use self::news::*;
pub use self::sheet::*;
pub use self::templates::*;
