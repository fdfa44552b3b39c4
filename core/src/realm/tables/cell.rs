//! How each type is stored.

use throng_codec::deal::{Find, Goal, Place, Quality};
use throng_codec::{Key, Reader, Wire};

use super::{Kind, Value};
use crate::realm::PartyBinding;

/// A type that a column holds: `i64`, `u64`, `u32`, `bool`, `Key`, `String`, `Vec<u8>`, or an `Option`
/// of one. Only Throng implements it.
#[allow(missing_docs)]
pub trait Cell: Sized {
    #[doc(hidden)]
    const KIND: Kind;
    #[doc(hidden)]
    const IS_NULLABLE: bool = false;

    #[doc(hidden)]
    fn into_value(self) -> Value;
    /// There is none if the value is of another kind.
    #[doc(hidden)]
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

/// Each in its wire form, which is part of the schema and so never changes: new data takes a new column.
/// Bytes that were changed by hand read as the default.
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

#[cfg(test)]
mod tests {
    use throng_codec::deal::{Affix, Area, GoalKind, Rarity};

    use super::*;

    fn assert_stored_as<T: Cell + Clone + PartialEq + std::fmt::Debug>(value: T, bytes: &[u8]) {
        assert_eq!(value.clone().into_value(), Value::Bytes(bytes.into()));
        assert_eq!(T::from_value(&Value::Bytes(bytes.into())), Some(value));
    }

    /// Databases hold these bytes. A field that is added to one of the messages must stay out of them.
    #[test]
    fn the_layouts_in_columns_never_change() {
        let affixes = [Affix::new(Key(4), 5)].into_iter().collect();
        let quality = Quality::new(Rarity(2), true, 30, 40, affixes);
        let quality_bytes = [2, 1, 30, 0, 40, 0, 1, 4, 0, 0, 0, 5, 0];
        assert_stored_as(quality, &quality_bytes);
        assert_stored_as(Place::new(Area(1), 300), &[1, 0xac, 2]);
        let find = [&[6, 7, 0, 0, 0, 8], &quality_bytes[..], &[9]].concat();
        assert_stored_as(Find::new(6, Key(7), 8, quality, 9), &find);
        assert_stored_as(vec![Goal::new(GoalKind(1), Key(2), 3, 4)], &[8, 7, 1, 2, 0, 0, 0, 3, 4]);
        assert_stored_as(
            vec![PartyBinding::new(Key(1), 2, 3, 4, true)],
            &[9, 8, 1, 0, 0, 0, 2, 3, 4, 1],
        );
        assert_stored_as(vec![1_u64, 300], &[5, 1, 1, 2, 0xac, 2]);
    }
}
