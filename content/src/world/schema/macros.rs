//! Each macro defines a type together with its [`Shape`](crate::world::shape::Shape).

/// Defines structs whose fields are keys of a file: `name: Type = default => bounds`. A key is
/// required if its docs begin with "Required.".
macro_rules! records {
    ($(
        $(#[doc = $doc:literal])*
        $name:ident {$(
            $(#[serde($how:ident)])? $(#[doc = $field_doc:literal])*
            $field:ident: $type:ty $(= $default:expr)? $(=> $bounds:expr)?,
        )*}
    )*) => {$(
        $(#[doc = $doc])*
        #[derive(Clone, Debug, serde::Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[serde($how)])? $(#[doc = $field_doc])* pub $field: $type,)*
        }

        #[allow(clippy::derivable_impls)]
        impl Default for $name {
            fn default() -> Self {
                Self { $($field: or_default!($($default)?),)* }
            }
        }

        impl crate::world::shape::Described for $name {
            fn shape(_: crate::world::shape::Bounds) -> crate::world::shape::Shape {
                let mut record = crate::world::shape::Record::new(stringify!($name), concat!($($doc),*));
                $(record.add::<$type>(
                    stringify!($field),
                    concat!($($field_doc),*),
                    stringify!($($how)?),
                    or_default!($($default)?),
                    or_default!($($bounds)?),
                );)*
                crate::world::shape::Shape::Record(record)
            }
        }
    )*};
}

macro_rules! or_default {
    () => {
        Default::default()
    };
    ($value:expr) => {
        $value
    };
}

/// Defines an enum whose variants are records, told apart by the key `type`.
macro_rules! variants {
    (
        $(#[doc = $doc:literal])*
        $name:ident {$(
            $(#[doc = $variant_doc:literal])*
            $variant:ident {$(
                $(#[serde($how:ident)])? $(#[doc = $field_doc:literal])*
                $field:ident: $type:ty $(=> $bounds:expr)?,
            )*},
        )*}
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Debug, serde::Deserialize)]
        #[serde(tag = "type", rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum $name {$(
            $(#[doc = $variant_doc])*
            $variant { $($(#[serde($how)])? $(#[doc = $field_doc])* $field: $type,)* },
        )*}

        impl crate::world::shape::Described for $name {
            fn shape(_: crate::world::shape::Bounds) -> crate::world::shape::Shape {
                let variants = vec![$({
                    #[allow(unused_mut)]
                    let mut record =
                        crate::world::shape::Record::new(stringify!($variant), concat!($($variant_doc),*));
                    $(record.add::<$type>(
                        stringify!($field),
                        concat!($($field_doc),*),
                        stringify!($($how)?),
                        Default::default(),
                        or_default!($($bounds)?),
                    );)*
                    record
                }),*];
                crate::world::shape::Shape::Variants(
                    crate::world::shape::Choice::new(stringify!($name), concat!($($doc),*), variants),
                )
            }
        }
    };
}

/// Defines enums whose variants are words in a file. The first is the default.
macro_rules! choices {
    ($(
        $(#[doc = $doc:literal])*
        $name:ident {
            $(#[doc = $first_doc:literal])* $first:ident,
            $($(#[doc = $variant_doc:literal])* $variant:ident,)*
        }
    )*) => {$(
        $(#[doc = $doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = $first_doc])* #[default] $first,
            $($(#[doc = $variant_doc])* $variant,)*
        }

        impl $name {
            /// Every one, each at its discriminant.
            pub const ALL: &[Self] = &[Self::$first, $(Self::$variant),*];
        }

        impl crate::world::shape::Described for $name {
            fn shape(_: crate::world::shape::Bounds) -> crate::world::shape::Shape {
                use crate::world::shape::{Choice, Record, Shape};
                let words = vec![
                    Record::new(stringify!($first), concat!($($first_doc),*)),
                    $(Record::new(stringify!($variant), concat!($($variant_doc),*)),)*
                ];
                Shape::Word(Choice::new(stringify!($name), concat!($($doc),*), words))
            }

            fn written(&self) -> Option<serde_json::Value> {
                Some(crate::world::shape::snake_case(&format!("{self:?}")).into())
            }
        }
    )*};
}

/// Says in which table of [`Rules`](super::Rules) each type's entries stand.
macro_rules! tables {
    ($($type:ident $table:literal,)*) => {$(
        impl crate::world::shape::Tabled for $type {
            const TABLE: &str = $table;
        }
    )*};
}
