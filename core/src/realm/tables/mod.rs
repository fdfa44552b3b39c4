//! Tables of plain values, in which the realm and modules keep their data. That is all that a store
//! needs to know of it.

mod cell;
mod define;

pub use self::cell::{Cell, Listed};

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
#[doc(hidden)]
pub struct Column {
    pub name: &'static str,
    pub kind: Kind,
    pub is_nullable: bool,
}

/// One table, with the columns that this release knows.
#[derive(Debug)]
pub struct Table {
    /// Its place among the realm's own tables, or `usize::MAX` for any other.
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

/// A struct whose fields are a table's columns. Only [`tables!`](crate::tables) implements it.
pub trait Row: Sized {
    /// Its table.
    const TABLE: &'static Table;

    /// Its values.
    #[doc(hidden)]
    fn into_cells(self) -> Cells;

    /// The row with those values.
    ///
    /// # Panics
    /// If the cells are not of the columns' kinds.
    #[doc(hidden)]
    fn from_cells(cells: &[Value]) -> Self;
}
