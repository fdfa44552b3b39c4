//! The realm's tables. The migrations make the same in SQL, and a test holds the two together. Times
//! are seconds since 1970.

/// Gives each table its number.
macro_rules! tables {
    ($($(#[$meta:meta])* struct $row:ident in $name:literal key $key:literal $(, $index:ident $constant:ident $column:ident)* { $($fields:tt)* })*) => {
        throng_core::tables! {$(
            $(#[$meta])*
            struct $row of crate::rows::Number | in $name key $key $(, $index $constant $column)* { $($fields)* }
        )*}
    };
}

mod accounts;
mod cluster;
mod economy;
mod groups;
mod ledger;
mod loot;
mod quests;
mod sheet;
mod social;

pub(crate) use throng_core::realm::tables::{Cell, Row};
pub use throng_core::realm::tables::{Cells, Column, Key, Kind, Table, Value};

pub(crate) use self::accounts::*;
pub(crate) use self::cluster::*;
pub(crate) use self::economy::*;
pub(crate) use self::groups::*;
pub(crate) use self::ledger::*;
pub(crate) use self::loot::*;
pub(crate) use self::quests::*;
pub(crate) use self::sheet::{Sheets, Slot};
pub(crate) use self::social::*;

macro_rules! in_order {
    ($($row:ident)*) => {
        enum Number { $($row),* }

        /// Each of the realm's own tables.
        pub const TABLES: &[&Table] = &[$($row::TABLE),*];
    };
}

in_order! {
    Head Account Character Save Grant Mark Holder Balance Item Transaction Move

    // The economy.
    Sale Trader Mail Mailbox Auction Stake

    // Loot.
    Hoard Roll Entrant

    // Chat and friends.
    Friendship Snub Subscription Mute Report

    // Parties.
    Party PartyMember Invitation

    // Guilds.
    Guild GuildRank GuildMember Takings GuildEntry War

    // Quests.
    Quest Completion
    // The cluster.
    Node Placement Berth
}
