//! Each macro defines a type together with its [`Shape`](crate::shape::Shape).

/// Defines structs whose fields are keys of a file: `name: Type = default => bounds`. A key is
/// required if its docs begin with "Required.". The crate that uses it needs `serde`.
#[macro_export]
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
                Self { $($field: $crate::or_default!($($default)?),)* }
            }
        }

        impl $crate::shape::Described for $name {
            fn shape(_: $crate::shape::Bounds) -> $crate::shape::Shape {
                let mut record = $crate::shape::Record::new(stringify!($name), concat!($($doc),*));
                $(record.add::<$type>(
                    stringify!($field),
                    concat!($($field_doc),*),
                    stringify!($($how)?),
                    $crate::or_default!($($default)?),
                    $crate::or_default!($($bounds)?),
                );)*
                $crate::shape::Shape::Record(record)
            }
        }
    )*};
}

#[doc(hidden)]
#[macro_export]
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
            #[non_exhaustive]
            $variant { $($(#[serde($how)])? $(#[doc = $field_doc])* $field: $type,)* },
        )*}

        impl $crate::shape::Described for $name {
            fn shape(_: $crate::shape::Bounds) -> $crate::shape::Shape {
                let variants = vec![$({
                    #[allow(unused_mut)]
                    let mut record =
                        $crate::shape::Record::new(stringify!($variant), concat!($($variant_doc),*));
                    $(record.add::<$type>(
                        stringify!($field),
                        concat!($($field_doc),*),
                        stringify!($($how)?),
                        Default::default(),
                        $crate::or_default!($($bounds)?),
                    );)*
                    record
                }),*];
                $crate::shape::Shape::Variants(
                    $crate::shape::Choice::new(stringify!($name), concat!($($doc),*), variants),
                )
            }
        }
    };
}

/// Defines enums whose variants are words in a file. The first is the default.
#[macro_export]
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

        impl $crate::shape::Described for $name {
            fn shape(_: $crate::shape::Bounds) -> $crate::shape::Shape {
                use $crate::shape::{Choice, Record, Shape};
                let words = vec![
                    Record::new(stringify!($first), concat!($($first_doc),*)),
                    $(Record::new(stringify!($variant), concat!($($variant_doc),*)),)*
                ];
                Shape::Word(Choice::new(stringify!($name), concat!($($doc),*), words))
            }

            fn written(&self) -> Option<$crate::shape::Value> {
                Some($crate::shape::snake_case(&format!("{self:?}")).into())
            }
        }
    )*};
}

/// Says in which table of [`Rules`](super::Rules) each type's entries stand.
macro_rules! tables {
    ($($type:ident $table:literal,)*) => {$(
        impl $crate::shape::Tabled for $type {
            const TABLE: &str = $table;
        }
    )*};
}
