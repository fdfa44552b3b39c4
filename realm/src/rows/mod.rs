//! The realm's data as tables of plain values. That is all that a store needs to know of it.

mod schema;
mod sheet;

pub use self::schema::TABLES;
pub(crate) use self::schema::{
    Account, Balance, Character, Head, Holder, Item, Mark, Move, Save, Transaction,
};
pub(crate) use self::sheet::{Sheet, Slot};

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

/// A type that a column holds.
pub(crate) trait Cell: Sized {
    const KIND: Kind;
    const IS_NULLABLE: bool = false;

    fn into_value(self) -> Value;
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! cells {
    ($($type:ty: $variant:ident,)*) => {$(
        impl Cell for $type {
            const KIND: Kind = Kind::$variant;

            fn into_value(self) -> Value {
                Value::$variant(self)
            }

            fn from_value(value: &Value) -> Option<Self> {
                if let Value::$variant(inner) = value { Some(inner.to_owned()) } else { None }
            }
        }
    )*};
}
cells! {
    i64: Integer,
    String: Text,
    Vec<u8>: Bytes,
}

/// An id or a count. One from outside that is beyond 2⁶³ turns negative, and so names no row.
impl Cell for u64 {
    const KIND: Kind = Kind::Integer;

    fn into_value(self) -> Value {
        Value::Integer(self.cast_signed())
    }

    fn from_value(value: &Value) -> Option<Self> {
        i64::from_value(value).map(i64::cast_unsigned)
    }
}

impl Cell for bool {
    const KIND: Kind = Kind::Integer;

    fn into_value(self) -> Value {
        Value::Integer(self.into())
    }

    fn from_value(value: &Value) -> Option<Self> {
        i64::from_value(value).map(|number| number != 0)
    }
}

impl<T: Cell> Cell for Option<T> {
    const KIND: Kind = T::KIND;
    const IS_NULLABLE: bool = true;

    fn into_value(self) -> Value {
        self.map_or(Value::Null, T::into_value)
    }

    fn from_value(value: &Value) -> Option<Self> {
        if *value == Value::Null { Some(None) } else { T::from_value(value).map(Some) }
    }
}
