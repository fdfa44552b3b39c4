//! The shapes of the types that the schema is built from.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Bounds, Described, Shape, Tabled};
use crate::limits::{MAX_ITEMS, MAX_LABEL_BYTES};
use crate::world::{Ref, Table};

macro_rules! numbers {
    ($whole:literal: $($type:ty),*) => {$(
        impl Described for $type {
            fn shape(bounds: Bounds) -> Shape {
                let range = bounds.numbers.unwrap_or([<$type>::MIN as f64, <$type>::MAX as f64]);
                assert!(range[0] >= <$type>::MIN as f64 && range[1] <= <$type>::MAX as f64);
                Shape::Number { whole: $whole, range }
            }

            // Through text, because widening 0.4 to 64 bits would give 0.4000000059604645.
            fn written(&self) -> Option<Value> {
                format!("{self:?}").parse().ok()
            }
        }
    )*};
}

numbers!(true: u8, u16, u32, u64);
numbers!(false: f32, f64);

impl Described for bool {
    fn shape(_: Bounds) -> Shape {
        Shape::Flag
    }

    fn written(&self) -> Option<Value> {
        Some((*self).into())
    }
}

impl Described for String {
    fn shape(bounds: Bounds) -> Shape {
        Shape::Text { max_bytes: bounds.bytes.unwrap_or(MAX_LABEL_BYTES) }
    }

    fn written(&self) -> Option<Value> {
        Some(self.as_str().into())
    }
}

impl<T: Tabled> Described for Ref<T> {
    fn shape(_: Bounds) -> Shape {
        Shape::Reference(T::TABLE)
    }
}

impl<T: Described> Described for Option<T> {
    fn shape(bounds: Bounds) -> Shape {
        T::shape(bounds)
    }

    fn written(&self) -> Option<Value> {
        self.as_ref()?.written()
    }

    fn is_present(&self) -> bool {
        self.is_some()
    }
}

impl<T: Described> Described for Vec<T> {
    fn shape(bounds: Bounds) -> Shape {
        let count = bounds.count.unwrap_or([0, MAX_ITEMS]);
        Shape::List { item: T::shape(bounds.within()).into(), count }
    }

    fn written(&self) -> Option<Value> {
        self.iter().map(T::written).collect()
    }
}

impl<T: Described, const N: usize> Described for [T; N] {
    fn shape(bounds: Bounds) -> Shape {
        Vec::<T>::shape(bounds.count(N, N))
    }

    fn written(&self) -> Option<Value> {
        self.iter().map(T::written).collect()
    }
}

impl<K: Described, V: Described> Described for BTreeMap<K, V> {
    fn shape(bounds: Bounds) -> Shape {
        bounds.map(K::shape(Bounds::default()), V::shape(bounds.within()))
    }

    fn written(&self) -> Option<Value> {
        let pair =
            |(key, value): (&K, &V)| Some((key.written()?.as_str()?.to_owned(), value.written()?));
        self.iter().map(pair).collect()
    }
}

impl<T: Described> Described for Table<T> {
    fn shape(bounds: Bounds) -> Shape {
        bounds.map(Shape::Id, T::shape(bounds.within()))
    }

    fn written(&self) -> Option<Value> {
        Some(Value::Object(Default::default()))
    }
}
