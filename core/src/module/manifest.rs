//! What is known of a module before it is installed.

use throng_codec::limits::{FIRST_GAME_TAG, FIRST_MODULE_TAG};

use crate::realm::tables::Table;

/// What a module is called, and what it needs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Manifest {
    /// Up to 24 of a-z, 0-9 and `_`. It names its config section, its metrics, and its source and
    /// its sink in the ledger. The names of its components and tables begin with it.
    pub name: &'static str,
    /// One line for operators.
    pub purpose: &'static str,
    /// It is on unless the config says otherwise.
    pub is_on_by_default: bool,
    /// An overloaded shard gives it up before anything else, with its entities.
    pub is_optional: bool,
    /// The time that it may take in one tick of one shard, unless the config says otherwise.
    pub budget_us: u32,
    /// Its [tables](crate::tables), as the last of its migrations leaves them.
    pub tables: &'static [&'static Table],
    /// They run in order when a server starts, each once.
    pub migrations: &'static [Migration],
    pub(super) first_tag: u32,
}

impl Manifest {
    /// One that is on by default, has 2 ms a tick, and has no tables.
    pub const fn new(name: &'static str, purpose: &'static str) -> Self {
        Self {
            name,
            purpose,
            is_on_by_default: true,
            is_optional: false,
            budget_us: 2000,
            tables: &[],
            migrations: &[],
            first_tag: FIRST_GAME_TAG,
        }
    }

    /// For Throng's own modules, whose messages have tags below those of games.
    #[doc(hidden)]
    pub const fn with_reserved_tags(self) -> Self {
        Self { first_tag: FIRST_MODULE_TAG, ..self }
    }

    /// Clears [`is_on_by_default`](Self::is_on_by_default).
    pub const fn off_by_default(self) -> Self {
        Self { is_on_by_default: false, ..self }
    }

    /// Sets [`is_optional`](Self::is_optional).
    pub const fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    /// Sets its tables, and the migrations that make them.
    pub const fn with_tables(
        self,
        tables: &'static [&'static Table],
        migrations: &'static [Migration],
    ) -> Self {
        Self { tables, migrations, ..self }
    }
}

/// One step of a module's schema. It only adds, so that the module's previous release can run on the
/// result, and it is never edited once it has run anywhere.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Migration {
    /// Its statements for SQLite.
    pub sqlite: &'static str,
    /// Its statements for PostgreSQL.
    pub postgres: &'static str,
}

impl Migration {
    /// Takes the fields in order.
    pub const fn new(sqlite: &'static str, postgres: &'static str) -> Self {
        Self { sqlite, postgres }
    }
}
