//! The tables. The migrations make the same ones in SQL, and a test holds the two together.
//!
//! Times are seconds since 1970.

use super::{Cell, Cells, Column, Row, Table, Value};

macro_rules! tables {
    ($(
        $(#[$meta:meta])*
        struct $row:ident in $name:literal key $key:literal $(, $index:ident $constant:ident $column:ident)* {
            $($(#[$field_meta:meta])* $field:ident: $type:ty,)*
        }
    )*) => {
        enum Number { $($row),* }

        /// Every table.
        pub const TABLES: &[&Table] = &[$($row::TABLE),*];

        $(
            $(#[$meta])*
            #[derive(Clone, Debug, Default, PartialEq, Eq)]
            pub(crate) struct $row {
                $($(#[$field_meta])* pub $field: $type,)*
            }

            const _: () = {
                #[allow(non_camel_case_types, dead_code)]
                enum Place { $($field),* }

                impl $row {
                    $(pub const $constant: usize = Place::$column as usize;)*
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
                            $field: Cell::from_value(&cells[Place::$field as usize])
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

tables! {
    /// The one row that every round reads first, and that every commit changes.
    #[derive(Copy)]
    struct Head in "realm" key 1 {
        /// Always zero.
        id: u64,
        /// The run of the server that writes. One that finds another's here has been deposed.
        run: u64,
        /// Counts the commits, so that one whose reply was lost can be looked up.
        commits: u64,
        last_account: u64,
        last_character: u64,
        last_item: u64,
        last_transaction: u64,
        /// The transactions up to this one have left the journal.
        pruned: u64,
    }

    struct Account in "accounts" key 1, unique NAME_KEY name_key, unique IDENTITY identity {
        id: u64,
        name: Option<String>,
        name_key: Option<String>,
        /// What checks a password. Only the login role knows its form.
        credential: Option<Vec<u8>>,
        /// Who it is to a studio's own service, or to whoever holds a guest's key.
        identity: Option<String>,
        role: String,
        banned_until: u64,
        ban_reason: String,
        /// Changes whenever its session ends. A session holds while it has this value.
        logins: u64,
        /// The character that it selected last.
        playing: Option<u64>,
        created_at: u64,
        logged_in_at: u64,
    }

    struct Character in "characters" key 1, index ACCOUNT account, unique NAME_KEY name_key, index ERASE_AT erase_at {
        id: u64,
        account: u64,
        name: String,
        name_key: String,
        /// Grows whenever it is selected or dismissed. A connection holds while it has this value.
        lease: u64,
        created_at: u64,
        /// It has been deleted, and can be restored until then.
        erase_at: Option<u64>,
    }

    /// What is written behind.
    struct Save in "saves" key 1 {
        character: u64,
        stay: u64,
        number: u64,
        map: String,
        x: Option<i64>,
        y: Option<i64>,
        z: Option<i64>,
        /// A list of [`Kept`](throng_core::realm::Kept) components, in its wire form.
        kept: Vec<u8>,
        saved_at: u64,
    }

    /// A creature that is dead, or an object that is open or spent.
    struct Mark in "marks" key 1, index INSTANCE instance, index ERASE_AT erase_at {
        /// The next two, with a slash between them.
        id: String,
        /// The map's name, a slash, and the copy.
        instance: String,
        placement: u64,
        until_ms: u64,
        erase_at: u64,
    }

    /// Anybody who has given or taken anything.
    struct Holder in "holders" key 1 {
        holder: String,
        /// The items that it holds. Sources and sinks are not counted.
        items: u64,
        /// Its newest transaction, from which the journal leads to its earlier ones.
        last: u64,
    }

    /// Only a source's is negative, so those of one currency add up to zero.
    struct Balance in "balances" key 2 {
        holder: String,
        currency: String,
        amount: i64,
        /// What it was after the transactions that have left the journal.
        opening: i64,
    }

    struct Item in "items" key 1, index HOLDER holder {
        id: u64,
        holder: String,
        template: String,
        version: u64,
        data: Vec<u8>,
        /// Its newest transaction.
        last: u64,
    }

    struct Transaction in "transactions" key 1, unique ID id {
        /// They count up from one, without a gap.
        number: u64,
        /// Whoever asked for it chose this, so that asking again is harmless.
        id: String,
        reason: String,
        /// It outlasts the journal's retention, because its id may come again at any time.
        is_lasting: bool,
        committed_at: u64,
    }

    /// The journal only grows at its end and has no index: each move names the transactions that
    /// its giver, its taker and its item had before, or zero.
    struct Move in "moves" key 2 {
        number: u64,
        position: u64,
        giver: String,
        taker: String,
        currency: Option<String>,
        amount: i64,
        item: Option<u64>,
        giver_before: u64,
        taker_before: u64,
        item_before: u64,
    }
}
