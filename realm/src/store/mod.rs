//! What a store does for the realm: it reads and writes rows, and decides nothing.

mod memory;
#[cfg(feature = "sql")]
pub mod sql;

use std::ops::Range;

pub use self::memory::MemoryStore;
pub use crate::rows::{Cells, Column, Key, Kind, TABLES, Table, Value};

/// One step of a database transaction. The first opens it, and waits until no other writer has
/// one open, not even one whose connection has been lost. After a failure none is open.
#[derive(Debug)]
pub enum Job {
    /// Answers with the rows that are found.
    Read(Vec<Read>),
    /// Ends the transaction, and answers with no rows once that is durable.
    Commit(Vec<Write>),
}

/// Asks for rows by the first column of a table, or by an indexed one.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Read {
    pub table: &'static Table,
    pub column: usize,
    pub filter: Filter,
}

/// Which rows a [`Read`] is for.
#[derive(Debug)]
pub enum Filter {
    /// All that have one of these values.
    AnyOf(Vec<Value>),
    /// Those with the least values, up to `value`.
    #[allow(missing_docs)]
    UpTo { value: i64, limit: usize },
    /// For each span of a unique column of bytes, the `limit` rows with the least values in it. A row
    /// comes once for each span that finds it.
    #[allow(missing_docs)]
    Within { spans: Vec<Range<Vec<u8>>>, limit: usize },
}

/// The changes to one table. No key is in it twice.
#[derive(Debug)]
pub struct Write {
    /// The table.
    pub table: &'static Table,
    /// Rows to remove, before anything else.
    pub deletes: Vec<Key>,
    /// Rows that exist. Columns that this release does not know keep their values.
    pub updates: Vec<Cells>,
    /// Rows that must not exist.
    pub inserts: Vec<Cells>,
}

/// Rows, each with its table.
pub type Found = Vec<(&'static Table, Cells)>;

/// Why a [`Job`] failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// The same job may work later. A commit may or may not have taken place.
    #[error("{0}")]
    Unavailable(String),
    /// Some row breaks a constraint or cannot be read. Nothing has been committed.
    #[error("{0}")]
    Rejected(String),
}
