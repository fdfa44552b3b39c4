//! How each type is stored.

use throng_codec::deal::{Find, Goal, Place, Quality};
use throng_codec::{Key, Reader, Wire};

use super::{Kind, Value};
use crate::realm::PartyBinding;

/// A type that a column holds.
pub trait Cell: Sized {
    /// What the column holds.
    const KIND: Kind;
    /// Whether it may be null.
    const IS_NULLABLE: bool = false;

    /// As it is stored.
    fn into_value(self) -> Value;
    /// There is none if the value is of another kind.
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

impl Cell for u32 {
    const KIND: Kind = Kind::Integer;

    fn into_value(self) -> Value {
        Value::Integer(self.into())
    }

    fn from_value(value: &Value) -> Option<Self> {
        i64::from_value(value).map(|number| number as Self)
    }
}

impl Cell for Key {
    const KIND: Kind = Kind::Integer;

    fn into_value(self) -> Value {
        self.0.into_value()
    }

    fn from_value(value: &Value) -> Option<Self> {
        u32::from_value(value).map(Self)
    }
}

/// Each in its wire form. Bytes that were changed by hand read as the default.
macro_rules! wire_cells {
    ($($type:ty),*) => {$(
        impl Cell for $type {
            const KIND: Kind = Kind::Bytes;

            fn into_value(self) -> Value {
                Value::Bytes(self.to_bytes())
            }

            fn from_value(value: &Value) -> Option<Self> {
                let Value::Bytes(bytes) = value else { return None };
                Some(Self::read(&mut Reader::new(bytes)).unwrap_or_default())
            }
        }
    )*};
}
wire_cells!(Find, Place, Quality);

/// A type of which a column can hold a list, in the wire form of its values.
pub trait Listed: Copy + for<'a> Wire<'a> {}

impl Listed for Goal {}
impl Listed for PartyBinding {}
impl Listed for u64 {}

impl<T: Listed> Cell for Vec<T> {
    const KIND: Kind = Kind::Bytes;

    fn into_value(self) -> Value {
        Value::Bytes(throng_codec::List::from(&self[..]).to_bytes())
    }

    fn from_value(value: &Value) -> Option<Self> {
        let Value::Bytes(bytes) = value else { return None };
        let list = throng_codec::List::read(&mut Reader::new(bytes));
        Some(list.unwrap_or_default().iter().collect())
    }
}
