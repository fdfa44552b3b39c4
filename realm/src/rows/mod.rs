//! The realm's data as tables of plain values. That is all that a store needs to know of it.

#[macro_use]
mod tables;

mod accounts;
mod cell;
mod economy;
mod groups;
mod ledger;
mod loot;
mod quests;
mod sheet;
mod social;

pub(crate) use self::accounts::*;
pub(crate) use self::cell::Cell;
pub(crate) use self::economy::*;
pub(crate) use self::groups::*;
pub(crate) use self::ledger::*;
pub(crate) use self::loot::*;
pub(crate) use self::quests::*;
pub(crate) use self::sheet::{Sheet, Slot};
pub(crate) use self::social::*;

macro_rules! in_order {
    ($($row:ident)*) => {
        enum Number { $($row),* }

        /// Every table.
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
}

/// One cell.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Value {
    Null,
    Integer(i64),
    Text(String),
    Bytes(Vec<u8>),
}

/// A row's values, in the order of its table's columns.
pub type Cells = Vec<Value>;

/// A row's primary key. The second value is null if the key has one column.
pub type Key = [Value; 2];

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Kind {
    Integer,
    Text,
    Bytes,
}

/// One column of a [`Table`].
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Column {
    pub name: &'static str,
    pub kind: Kind,
    pub is_nullable: bool,
}

/// One table, with the columns that this release knows.
#[derive(Debug)]
pub struct Table {
    /// Its place in [`TABLES`].
    pub number: usize,
    /// Its name in SQL.
    pub name: &'static str,
    /// Its columns.
    pub columns: &'static [Column],
    /// So many columns at the front are the primary key.
    pub key_columns: usize,
    /// The columns besides the first by which rows are looked up, each with whether it is unique.
    pub indexes: &'static [(usize, bool)],
}

impl Table {
    /// The primary key of one of its rows.
    pub fn key(&self, cells: &[Value]) -> Key {
        [0, 1].map(|at| if at < self.key_columns { cells[at].clone() } else { Value::Null })
    }
}

/// A struct whose fields are a table's columns.
pub(crate) trait Row: Sized {
    const TABLE: &'static Table;

    fn into_cells(self) -> Cells;

    /// # Panics
    /// If the cells are not of the columns' kinds.
    fn from_cells(cells: &[Value]) -> Self;
}
