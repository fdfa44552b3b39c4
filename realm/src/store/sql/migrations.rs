//! The schema's versions, and which releases can use each.

use futures_util::TryStreamExt;

use super::connection::Link;
use super::error::within;
use super::limits::CONNECT_PATIENCE;
use super::modules::CREATE_MODULE_VERSIONS;
use super::{Access, Connection, Database, DatabaseError, Problem, sqlite};
use crate::rows::{Cell, Column, Kind};
use crate::store::{Table, Value, Write};

/// One step from a version of the schema to the next. It is never edited once it is released.
#[derive(Clone, Copy, Debug)]
pub struct Migration {
    /// The release that brought it.
    pub release: &'static str,
    /// A release that knows this version of the schema can run on the result.
    pub oldest_version: usize,
    /// Its statements for SQLite.
    pub sqlite: &'static str,
    /// Its statements for PostgreSQL.
    pub postgres: &'static str,
}

/// The first makes version 1, and so on.
pub const MIGRATIONS: &[Migration] = &[Migration {
    release: "0.1.0",
    oldest_version: 1,
    sqlite: include_str!("../../../migrations/0001_realm.sqlite.sql"),
    postgres: include_str!("../../../migrations/0001_realm.postgres.sql"),
}];

/// A row for each migration that has run. Every release reads it, so its form never changes.
pub(super) const VERSIONS: &Table = &Table {
    number: usize::MAX,
    name: "throng_schema",
    columns: &[
        Column { name: "version", kind: Kind::Integer, is_nullable: false },
        Column { name: "release", kind: Kind::Text, is_nullable: false },
        Column { name: "oldest_version", kind: Kind::Integer, is_nullable: false },
        Column { name: "oldest_release", kind: Kind::Text, is_nullable: false },
    ],
    key_columns: 1,
    indexes: &[],
};

const CREATE_VERSIONS: &str = "CREATE TABLE throng_schema (
    version BIGINT PRIMARY KEY,
    release TEXT NOT NULL,
    oldest_version BIGINT NOT NULL,
    oldest_release TEXT NOT NULL
)";

const SQLITE_COLUMNS: &str = "SELECT tables.name || '.' || columns.name
    FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
    WHERE tables.type = 'table' AND tables.name NOT GLOB 'sqlite_*'";

/// Without the tables that extensions bring.
const POSTGRES_COLUMNS: &str = "SELECT relname || '.' || attname
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
    WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
    AND relkind IN ('r', 'p') AND attnum > 0 AND NOT attisdropped AND NOT EXISTS (
        SELECT FROM pg_depend
        WHERE classid = 'pg_class'::regclass AND objid = pg_class.oid AND deptype = 'e')";

/// What a database says of its schema.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Schema {
    /// The migrations that have run on it.
    pub version: usize,
    /// The release that brought the last of them.
    pub release: String,
    /// The oldest release that can use it.
    pub oldest_release: String,
    /// The modules' migrations that have yet to run.
    pub modules_due: usize,
}

impl Schema {
    /// Looks at a database and changes nothing. One that is empty has none, and so has a file that
    /// does not exist. It fails if this release cannot use the database.
    pub async fn of(database: &Database) -> Result<Option<Self>, DatabaseError> {
        Self::peek(database).await.map_err(|problem| database.blame(problem))
    }

    pub(super) async fn peek(database: &Database) -> Result<Option<Self>, Problem> {
        let mut connection = match database.path() {
            Some(path) => match sqlite::peek(path).await {
                Err(Problem::Missing) => return Ok(None),
                other => Connection::new(Link::Sqlite(other?), database),
            },
            None => Connection::open(database, Access::Read).await?,
        };
        let schema = within(CONNECT_PATIENCE, connection.schema(MIGRATIONS)).await;
        connection.close().await;
        schema
    }
}

impl Connection {
    /// Each of its columns, as `table.column`.
    pub(super) async fn columns(&mut self) -> Result<Vec<String>, Problem> {
        self.texts(self.choose(SQLITE_COLUMNS, POSTGRES_COLUMNS)).await
    }

    /// Fails unless a release that has the `known` migrations can use the database.
    pub(super) async fn schema(&mut self, known: &[Migration]) -> Result<Option<Schema>, Problem> {
        let columns = self.columns().await?;
        if !columns.iter().any(|column| column == "throng_schema.oldest_version") {
            return if columns.is_empty() { Ok(None) } else { Err(Problem::Foreign) };
        }
        let rows: Vec<_> = self.scan(VERSIONS).try_collect().await?;
        let Some(
            [
                Value::Integer(version),
                Value::Text(release),
                Value::Integer(needs),
                Value::Text(oldest),
            ],
        ) = rows.last().map(Vec::as_slice)
        else {
            return Err(Problem::Damaged("throng_schema is empty".into()));
        };
        if usize::try_from(*needs).is_ok_and(|needs| needs > known.len()) {
            return Err(Problem::TooNew(oldest.clone()));
        }
        let version = usize::try_from(*version).ok().filter(|version| *version > 0);
        let version = version.ok_or(Problem::Damaged("throng_schema has no version".into()))?;
        let done = self.module_versions().await?;
        let due = self
            .modules
            .iter()
            .map(|it| it.migrations.len().saturating_sub(*done.get(it.name).unwrap_or(&0)));
        Ok(Some(Schema {
            version,
            release: release.clone(),
            oldest_release: oldest.clone(),
            modules_due: due.sum(),
        }))
    }

    /// The schema of a realm that has all of this release's tables.
    pub(super) async fn current_schema(&mut self) -> Result<Schema, Problem> {
        match self.schema(MIGRATIONS).await?.ok_or(Problem::Missing)? {
            schema if schema.version < MIGRATIONS.len() => Err(Problem::Outdated(schema.release)),
            schema => Ok(schema),
        }
    }

    /// Runs the migrations that are due, within the caller's transaction and under its claim.
    pub(super) async fn apply(&mut self, known: &[Migration]) -> Result<Schema, Problem> {
        let done = self.schema(known).await?.map_or(0, |schema| schema.version);
        if done == 0 {
            self.run(CREATE_VERSIONS).await?;
            self.run(CREATE_MODULE_VERSIONS).await?;
        }
        for (migration, version) in known.iter().zip(1i64..).skip(done) {
            self.run(self.choose(migration.sqlite, migration.postgres)).await?;
            let row = vec![
                version.into_value(),
                Value::Text(migration.release.into()),
                (migration.oldest_version as u64).into_value(),
                Value::Text(known[migration.oldest_version - 1].release.into()),
            ];
            self.insert(VERSIONS, vec![row]).await?;
        }
        self.apply_modules().await?;
        self.schema(known).await?.ok_or(Problem::Missing)
    }

    /// Runs all that are due in one transaction, or none.
    pub(super) async fn migrate(&mut self, known: &[Migration]) -> Result<Schema, Problem> {
        if let Some(schema) =
            self.schema(known).await?.filter(|it| it.version >= known.len() && it.modules_due == 0)
        {
            return Ok(schema);
        }
        self.run(self.choose("BEGIN IMMEDIATE", "BEGIN")).await?;
        let schema = self.apply(known).await?;
        self.run("COMMIT").await?;
        Ok(schema)
    }

    pub(super) async fn insert(
        &mut self,
        table: &'static Table,
        inserts: Vec<Vec<Value>>,
    ) -> Result<(), Problem> {
        self.write(Write { table, deletes: Vec::new(), updates: Vec::new(), inserts }).await
    }
}

/// Brings a database that no server is using up to the last of `migrations`, which start with
/// [`MIGRATIONS`]. An empty one becomes a realm.
pub async fn migrate(
    database: &Database,
    migrations: &[Migration],
) -> Result<Schema, DatabaseError> {
    let (mut connection, _claim) =
        Connection::claim(database).await.map_err(|problem| database.blame(problem))?;
    let schema = connection.migrate(migrations).await;
    connection.close().await;
    schema.map_err(|problem| database.blame(problem))
}
