//! SQLite: its settings, its files, and statements of many rows.
//!
//! While a connection is open, nothing else in the process may open the database's file: closing
//! any descriptor of a file releases all of the process's POSIX locks on it.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use sqlx::query::Query;
use sqlx::sqlite::{SqliteArguments, SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{AssertSqlSafe, ConnectOptions, Sqlite, SqliteConnection};

use super::connection::{assignments, decode, names, select};
use super::limits::{
    CACHE_BYTES, CACHED_STATEMENTS, CHECKPOINT_BYTES, LOCK_PATIENCE, PAGE_BYTES,
    ROWS_PER_STATEMENT, SPANS_PER_STATEMENT,
};
use super::{Access, Problem};
use crate::store::{Cells, Table, Value, Write};

/// The device and the inode of a database's file, and of its log.
pub(super) type Identity = [(u64, u64); 2];

fn options(path: &Path) -> Result<SqliteConnectOptions, Problem> {
    match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Err(Problem::Missing),
        Err(error) => Err(error.into()),
        Ok(metadata) if !metadata.is_file() => Err(Problem::Foreign),
        Ok(_) => Ok(SqliteConnectOptions::new()
            .filename(path)
            .busy_timeout(LOCK_PATIENCE)
            .statement_cache_capacity(CACHED_STATEMENTS)
            .row_buffer_size(4 * ROWS_PER_STATEMENT)
            .thread_name(|_| "sqlite".into())
            .disable_statement_logging()),
    }
}

pub(super) async fn connect(path: &Path, access: Access) -> Result<SqliteConnection, Problem> {
    let options = match access {
        Access::Read => options(path)?.read_only(true),
        Access::Write => options(path)?
            .page_size(PAGE_BYTES as u32)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full)
            .pragma("cache_size", (CACHE_BYTES / PAGE_BYTES).to_string())
            .pragma("wal_autocheckpoint", (CHECKPOINT_BYTES / PAGE_BYTES).to_string())
            .pragma("journal_size_limit", (2 * CHECKPOINT_BYTES).to_string())
            .pragma("temp_store", "MEMORY"),
    };
    Ok(options.connect().await?)
}

/// Connects for a brief look that leaves nothing behind. An ordinary reader would make a log.
pub(super) async fn peek(path: &Path) -> Result<SqliteConnection, Problem> {
    let is_at_rest = !beside(path, "-wal").exists();
    Ok(options(path)?.read_only(true).immutable(is_at_rest).connect().await?)
}

/// One of the files that belong to a database. SQLite follows links before it names them.
pub(super) fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.canonicalize().unwrap_or_else(|_| path.into()).into_os_string();
    name.push(suffix);
    name.into()
}

pub(super) fn lock(path: &Path) -> Result<File, Problem> {
    let file =
        OpenOptions::new().append(true).create(true).mode(0o600).open(beside(path, "-lock"))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Problem::InUse),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

/// Makes an empty file for its owner alone, unless there is one. SQLite's others get its mode.
pub(super) fn create(path: &Path) -> io::Result<()> {
    match OpenOptions::new().write(true).create_new(true).mode(0o600).open(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        other => other.and_then(|_| sync_folder_of(path)),
    }
}

pub(super) fn sync_folder_of(path: &Path) -> io::Result<()> {
    File::open(path.parent().unwrap_or(path))?.sync_all()
}

/// SQLite goes on committing to files that have been deleted, so the store checks for itself.
pub(super) fn identity(path: &Path) -> Option<Identity> {
    let of = |path: &Path| path.metadata().ok().map(|it| (it.dev(), it.ino()));
    Some([of(path)?, of(&beside(path, "-wal"))?])
}

pub(super) async fn any_of(
    link: &mut SqliteConnection,
    table: &Table,
    column: usize,
    values: &[Value],
) -> Result<Vec<Cells>, Problem> {
    let (mut found, name) = (Vec::with_capacity(values.len()), table.columns[column].name);
    for values in values.chunks(ROWS_PER_STATEMENT) {
        let size = values.len().next_power_of_two();
        let sql = format!("{} WHERE {name} IN ({})", select(table), repeated("?", size));
        let padded = values.iter().cycle().take(size).cloned();
        for row in query(sql, padded).fetch_all(&mut *link).await? {
            found.push(decode(&row, table.columns)?);
        }
    }
    Ok(found)
}

pub(super) async fn within(
    link: &mut SqliteConnection,
    table: &Table,
    column: usize,
    spans: &[Range<Vec<u8>>],
    limit: usize,
) -> Result<Vec<Cells>, Problem> {
    let (mut found, name, empty) = (Vec::new(), table.columns[column].name, Range::default());
    let filter = format!("{name} >= ? AND {name} < ? ORDER BY {name} LIMIT {limit}");
    let one = format!("SELECT * FROM ({} WHERE {filter})", select(table));
    for spans in spans.chunks(SPANS_PER_STATEMENT) {
        let size = spans.len().next_power_of_two();
        let padded = (0..size).map(|at| spans.get(at).unwrap_or(&empty));
        let ends: Vec<_> =
            padded.flat_map(|it| [it.start.clone(), it.end.clone()]).map(Value::Bytes).collect();
        let sql = vec![one.as_str(); size].join(" UNION ALL ");
        for row in query(sql, ends.into_iter()).fetch_all(&mut *link).await? {
            found.push(decode(&row, table.columns)?);
        }
    }
    Ok(found)
}

/// Returns how many rows it has updated.
pub(super) async fn write(link: &mut SqliteConnection, write: Write) -> Result<u64, Problem> {
    let Write { table, deletes, updates, inserts } = write;
    let (name, width, key_width) = (table.name, table.columns.len(), table.key_columns);
    let (keys, (set, matches)) = (names(&table.columns[..key_width]), assignments(table));

    // Without the SELECT, a key of two columns is looked up by a scan.
    let delete = |rows| format!("DELETE FROM {name} WHERE ({keys}) IN (SELECT * FROM ({rows}))");
    in_batches(link, deletes, key_width, delete).await?;
    // A failure ends the transaction anyway, and OR FAIL saves a journal for each statement.
    let update =
        |rows| format!("UPDATE OR FAIL {name} SET {set} FROM ({rows}) AS given WHERE {matches}");
    let updated = in_batches(link, updates, width, update).await?;
    let insert = |rows| format!("INSERT OR FAIL INTO {name} ({}) {rows}", names(table.columns));
    in_batches(link, inserts, width, insert).await?;
    Ok(updated)
}

/// Runs the statement that `sql` makes of a `VALUES` list, until all rows have been in one.
async fn in_batches(
    link: &mut SqliteConnection,
    rows: Vec<impl IntoIterator<Item = Value>>,
    width: usize,
    sql: impl Fn(String) -> String,
) -> Result<u64, Problem> {
    let (mut rows, mut affected) = (rows.into_iter(), 0);
    while let Some(exponent) = rows.len().min(ROWS_PER_STATEMENT).checked_ilog2() {
        let (size, row) = (1 << exponent, format!("({})", repeated("?", width)));
        let values = rows.by_ref().take(size).flat_map(|row| row.into_iter().take(width));
        let query = query(sql(format!("VALUES {}", repeated(&row, size))), values);
        affected += query.execute(&mut *link).await?.rows_affected();
    }
    Ok(affected)
}

/// Placeholders are `?`, because SQLite finds each numbered one by a linear search.
fn query(
    sql: String,
    values: impl Iterator<Item = Value>,
) -> Query<'static, Sqlite, SqliteArguments> {
    values.fold(sqlx::query(AssertSqlSafe(sql)), |query, value| match value {
        Value::Null => query.bind(None::<i64>),
        Value::Integer(number) => query.bind(number),
        Value::Text(text) => query.bind(text),
        Value::Bytes(bytes) => query.bind(bytes),
    })
}

fn repeated(text: &str, count: usize) -> String {
    vec![text; count].join(",")
}
