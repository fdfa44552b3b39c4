//! Defines a row together with its table. The migrations make the same tables in SQL, and a test
//! holds the two together. Times are seconds since 1970.

macro_rules! tables {
    ($(
        $(#[$meta:meta])*
        struct $row:ident in $name:literal key $key:literal $(, $index:ident $constant:ident $column:ident)* {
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
                use crate::rows::{Cell, Cells, Column, Number, Row, Table, Value};

                #[allow(non_camel_case_types, dead_code)]
                enum Position { $($field),* }

                impl $row {
                    $(pub const $constant: usize = Position::$column as usize;)*
                }

                impl Row for $row {
                    const TABLE: &'static Table = &Table {
                        number: Number::$row as usize,
                        name: $name,
                        columns: &[$(Column {
                            name: stringify!($field),
                            kind: <$type as Cell>::KIND,
                            is_nullable: <$type as Cell>::IS_NULLABLE,
                        }),*],
                        key_columns: $key,
                        indexes: &[$((Self::$constant, tables!(@$index))),*],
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
    (@unique) => { true };
    (@index) => { false };
}
