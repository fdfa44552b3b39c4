//! One connection to either engine.

use std::fs::File;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use sqlx::{AssertSqlSafe, ColumnIndex, Decode, Executor, PgConnection, Row, Type};
use sqlx::{Connection as _, SqliteConnection};
use throng_core::module::Manifest;

use super::database::Engine;
use super::error::within;
use super::limits::{CLAIM_PATIENCE, CONNECT_PATIENCE};
use super::{Database, Problem, Schema, postgres, sqlite};
use crate::store::{Cells, Column, Filter, Kind, Read, Table, Value, Write};

const TEXT: &[Column] = &[Column { name: "text", kind: Kind::Text, is_nullable: false }];

/// What a [`Connection`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Access {
    Read,
    Write,
}

/// A connection. After a failure, drop it: that ends its transaction.
pub struct Connection {
    pub(super) link: Link,
    pub(super) modules: Arc<[Manifest]>,
}

pub(super) enum Link {
    Sqlite(SqliteConnection),
    Postgres(PgConnection),
}

/// Keeps other servers and commands that write away from a database. That of PostgreSQL lasts as
/// long as the connection that took it.
pub(super) struct Claim {
    _lock: Option<File>,
}

impl Connection {
    /// Connects to a database that exists, whatever is in it.
    pub async fn open(database: &Database, access: Access) -> Result<Self, Problem> {
        let link = async {
            match &database.engine {
                Engine::Sqlite(path) => sqlite::connect(path, access).await.map(Link::Sqlite),
                Engine::Postgres(it) => postgres::connect(it, access).await.map(Link::Postgres),
            }
        };
        within(CONNECT_PATIENCE, link).await.map(|link| Self::new(link, database))
    }

    pub(super) fn new(link: Link, database: &Database) -> Self {
        Self { link, modules: Arc::clone(&database.modules) }
    }

    /// Connects as the one writer, to a realm that this release can use or to an empty database.
    pub(super) async fn claim(database: &Database) -> Result<(Self, Claim), Problem> {
        Schema::peek(database).await?;
        let start = Instant::now();
        loop {
            match Self::try_claim(database).await {
                Err(Problem::InUse) if start.elapsed() < CLAIM_PATIENCE => {
                    tokio::time::sleep(Duration::from_millis(50)).await;
                }
                other => return other,
            }
        }
    }

    async fn try_claim(database: &Database) -> Result<(Self, Claim), Problem> {
        let _lock = database.path().map(sqlite::lock).transpose()?;
        database.path().map(sqlite::create).transpose()?;
        let mut connection = Self::open(database, Access::Write).await?;
        if let Link::Postgres(link) = &mut connection.link {
            within(CONNECT_PATIENCE, postgres::try_lock(link)).await?.ok_or(Problem::InUse)?;
        }
        Ok((connection, Claim { _lock }))
    }

    /// Unlike dropping it, this waits until SQLite has tidied up its files.
    pub async fn close(self) {
        // There is nothing to do about one that fails to close.
        let _ = match self.link {
            Link::Sqlite(link) => tokio::time::timeout(CONNECT_PATIENCE, link.close()).await,
            Link::Postgres(link) => tokio::time::timeout(CONNECT_PATIENCE, link.close()).await,
        };
    }

    /// Runs statements that have nothing from outside in them.
    pub async fn run(&mut self, sql: &str) -> Result<(), Problem> {
        match &mut self.link {
            Link::Sqlite(link) => _ = link.execute(AssertSqlSafe(sql)).await?,
            Link::Postgres(link) => _ = link.execute(AssertSqlSafe(sql)).await?,
        }
        Ok(())
    }

    /// The same for a query whose rows are one text each.
    pub async fn texts(&mut self, sql: &str) -> Result<Vec<String>, Problem> {
        let rows: Vec<Cells> = self.rows(sql.into(), TEXT).try_collect().await?;
        let text = |cell| if let Value::Text(text) = cell { Some(text) } else { None };
        Ok(rows.into_iter().flatten().filter_map(text).collect())
    }

    /// Whichever of the two is for this engine.
    pub(super) fn choose<T>(&self, sqlite: T, postgres: T) -> T {
        if matches!(self.link, Link::Sqlite(_)) { sqlite } else { postgres }
    }

    /// Begins a transaction once no other writer has one. It sees all that they have committed.
    pub async fn begin_writing(&mut self) -> Result<(), Problem> {
        let postgres = "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT FROM realm FOR UPDATE";
        self.run(self.choose("BEGIN IMMEDIATE", postgres)).await
    }

    /// All of a table's rows, in the order of their keys. Copies are compared across engines, so text
    /// goes by its bytes whatever the database's locale.
    pub(super) fn scan(&mut self, table: &Table) -> BoxStream<'_, Result<Cells, Problem>> {
        let by_bytes = self.choose("", r#" COLLATE "C""#);
        let key =
            |it: &Column| [it.name, if it.kind == Kind::Text { by_bytes } else { "" }].concat();
        let keys = Vec::from_iter(table.columns[..table.key_columns].iter().map(key)).join(", ");
        self.rows(format!("{} ORDER BY {keys}", select(table)), table.columns)
    }

    /// Moves all of SQLite's log into the file. A reader that prevents it shows only in the result.
    pub(super) async fn empty_log(&mut self) -> Result<(), Problem> {
        const BUSY: &[Column] = &[Column { name: "busy", kind: Kind::Integer, is_nullable: false }];
        let rows: Vec<Cells> =
            self.rows("PRAGMA wal_checkpoint(TRUNCATE)".into(), BUSY).try_collect().await?;
        if rows == [[Value::Integer(0)]] { Ok(()) } else { Err(Problem::InUse) }
    }

    pub(super) async fn read(&mut self, read: &Read) -> Result<Vec<Cells>, Problem> {
        let &Read { table, column, ref filter } = read;
        match (filter, &mut self.link) {
            (Filter::AnyOf(values), Link::Sqlite(link)) => {
                sqlite::any_of(link, table, column, values).await
            }
            (Filter::AnyOf(values), Link::Postgres(link)) => {
                postgres::any_of(link, table, column, values).await
            }
            (Filter::Within { spans, limit }, Link::Sqlite(link)) => {
                sqlite::within(link, table, column, spans, *limit).await
            }
            (Filter::Within { spans, limit }, Link::Postgres(link)) => {
                postgres::within(link, table, column, spans, *limit).await
            }
            (Filter::UpTo { value, limit }, _) => {
                let (name, keys) =
                    (table.columns[column].name, &table.columns[..table.key_columns]);
                let filter = format!("{name} <= {value} ORDER BY {name}, {}", names(keys));
                let sql = format!("{} WHERE {filter} LIMIT {limit}", select(table));
                self.rows(sql, table.columns).try_collect().await
            }
        }
    }

    pub(super) async fn write(&mut self, write: Write) -> Result<(), Problem> {
        let (name, updates) = (write.table.name, write.updates.len() as u64);
        let updated = match &mut self.link {
            Link::Sqlite(link) => sqlite::write(link, write).await?,
            Link::Postgres(link) => postgres::write(link, write).await?,
        };
        if updated != updates {
            return Err(Problem::BadRow(format!("a row to change is missing from {name}")));
        }
        Ok(())
    }

    pub(super) fn rows(
        &mut self,
        sql: String,
        columns: &'static [Column],
    ) -> BoxStream<'_, Result<Cells, Problem>> {
        let sql = AssertSqlSafe(sql);
        match &mut self.link {
            Link::Sqlite(link) => link.fetch(sql).map(|row| decode(&row?, columns)).boxed(),
            Link::Postgres(link) => link.fetch(sql).map(|row| decode(&row?, columns)).boxed(),
        }
    }
}

pub(super) fn names(columns: &[Column]) -> String {
    columns.iter().map(|column| column.name).collect::<Vec<_>>().join(", ")
}

pub(super) fn select(table: &Table) -> String {
    format!("SELECT {} FROM {}", names(table.columns), table.name)
}

/// The parts of an `UPDATE` from rows that are called `given`, with `column1` and so on: what it
/// sets, and how it finds each row.
pub(super) fn assignments(table: &Table) -> (String, String) {
    let pair = |(column, place): (&Column, usize)| format!("{} = given.column{place}", column.name);
    let pairs: Vec<_> = table.columns.iter().zip(1..).map(pair).collect();
    let (keys, others) = pairs.split_at(table.key_columns);
    (others.join(", "), keys.join(" AND "))
}

pub(super) fn decode<'r, R: Row>(row: &'r R, columns: &[Column]) -> Result<Cells, Problem>
where
    usize: ColumnIndex<R>,
    i64: Decode<'r, R::Database> + Type<R::Database>,
    String: Decode<'r, R::Database> + Type<R::Database>,
    Vec<u8>: Decode<'r, R::Database> + Type<R::Database>,
{
    let mut cells = Vec::with_capacity(columns.len());
    for (place, column) in columns.iter().enumerate() {
        let value = match column.kind {
            Kind::Integer => row.try_get::<Option<_>, _>(place)?.map(Value::Integer),
            Kind::Text => row.try_get::<Option<_>, _>(place)?.map(Value::Text),
            Kind::Bytes => row.try_get::<Option<_>, _>(place)?.map(Value::Bytes),
        };
        let value = value.or(column.is_nullable.then_some(Value::Null));
        cells.push(value.ok_or_else(|| Problem::BadRow(format!("{} is null", column.name)))?);
    }
    Ok(cells)
}
