//! Defines a row together with its table.

/// Defines structs whose fields are the columns of tables, which migrations must make in SQL.
///
/// `key` says how many fields, one or two, are the primary key. Each `index` or `unique` names a
/// constant, and the further field by which rows can be looked up.
///
/// ```
/// # use throng_core::tables;
/// tables! {
///     struct Trophy in "bounties_trophies" key 2, index CREATURE creature {
///         character: u64,
///         creature: String,
///         count: u64,
///     }
/// }
/// assert_eq!(Trophy::CREATURE, 1);
/// ```
#[macro_export]
macro_rules! tables {
    (@unique) => { true };
    (@index) => { false };
    (@number $row:ident) => { usize::MAX };
    (@number $row:ident $numbers:ty) => { <$numbers>::$row as usize };
    ($(
        $(#[$meta:meta])*
        struct $row:ident $(of $numbers:ty |)? in $name:literal key $key:literal $(, $index:ident $constant:ident $column:ident)* {
            $($(#[$field_meta:meta])* $field:ident: $type:ty,)*
        }
    )*) => {
        $(
            $(#[$meta])*
            #[derive(Clone, Debug, Default, PartialEq, Eq)]
            pub(crate) struct $row {
                $($(#[$field_meta])* pub $field: $type,)*
            }

            const _: () = {
                use $crate::realm::tables::{Cell, Cells, Column, Row, Table, Value};

                #[allow(non_camel_case_types, dead_code)]
                enum Position { $($field),* }

                impl $row {
                    $(pub const $constant: usize = Position::$column as usize;)*
                }

                impl Row for $row {
                    const TABLE: &'static Table = &Table {
                        number: $crate::tables!(@number $row $($numbers)?),
                        name: $name,
                        columns: &[$(Column {
                            name: stringify!($field),
                            kind: <$type as Cell>::KIND,
                            is_nullable: <$type as Cell>::IS_NULLABLE,
                        }),*],
                        key_columns: $key,
                        indexes: &[$((Self::$constant, $crate::tables!(@$index))),*],
                    };

                    fn into_cells(self) -> Cells {
                        vec![$(self.$field.into_value()),*]
                    }

                    fn from_cells(cells: &[Value]) -> Self {
                        Self {$(
                            $field: Cell::from_value(&cells[Position::$field as usize])
                                .expect("a store reads each column as its kind"),
                        )*}
                    }
                }
            };
        )*
    };
}
