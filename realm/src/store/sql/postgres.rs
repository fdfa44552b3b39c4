//! PostgreSQL: a session's settings, the lock that makes it the one writer, and statements that
//! take an array for each column.

use std::ops::Range;

use sqlx::postgres::{PgArguments, PgConnectOptions};
use sqlx::query::Query;
use sqlx::{AssertSqlSafe, ConnectOptions, Executor, PgConnection, Postgres};

use super::connection::{assignments, decode, names, select};
use super::limits::{CACHED_STATEMENTS, LOCK_PATIENCE, SILENCE};
use super::{Access, Problem};
use crate::rows::Cell;
use crate::store::{Cells, Column, Kind, Table, Value, Write};

/// The first half of the advisory lock's key. The second is the schema, as each can hold a realm.
pub(super) const LOCK_CLASS: i32 = i32::from_be_bytes(*b"THRG");

/// Tells a session from all others: its process, and when that started.
pub(super) type Session = String;

const SESSION: &str = "pid || ' ' || extract(epoch FROM backend_start)";

pub(super) async fn connect(
    options: &PgConnectOptions,
    access: Access,
) -> Result<PgConnection, Problem> {
    let mut link = options
        .clone()
        .application_name(options.get_application_name().unwrap_or("throng"))
        .statement_cache_capacity(CACHED_STATEMENTS)
        .disable_statement_logging()
        .connect()
        .await?;
    let encoding: String = sqlx::query_scalar("SHOW server_encoding").fetch_one(&mut link).await?;
    if encoding != "UTF8" {
        return Err(Problem::Encoding(encoding));
    }

    let (lock_ms, probe_s) = (LOCK_PATIENCE.as_millis(), SILENCE.as_secs() / 4);
    let mut settings = format!(
        "SET lock_timeout = {lock_ms}; SET jit = off; SET tcp_keepalives_idle = {probe_s};
         SET tcp_keepalives_interval = {probe_s}; SET tcp_keepalives_count = 3;"
    );
    if access == Access::Write {
        // Every statement finds its rows by a key. A plan that was made while a table was small
        // would go on scanning it. A commit waits for the disk and for any synchronous replica, whatever
        // the server is set to now or later.
        settings += &format!(
            "SET idle_in_transaction_session_timeout = {0}; SET tcp_user_timeout = {0};
             SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;
             SELECT set_config('synchronous_commit', CASE WHEN it IN ('off', 'local') THEN 'on' ELSE it END, false)
             FROM current_setting('synchronous_commit') AS it",
            SILENCE.as_millis()
        );
    }
    link.execute(AssertSqlSafe(settings)).await?;
    Ok(link)
}

/// Makes this session the one writer, unless another is.
pub(super) async fn try_lock(link: &mut PgConnection) -> Result<Option<Session>, Problem> {
    let lock = "SELECT pg_try_advisory_lock($1, oid::integer) FROM pg_namespace
                WHERE nspname = current_schema()";
    match sqlx::query_scalar(lock).bind(LOCK_CLASS).fetch_optional(&mut *link).await? {
        Some(true) => session(link).await.map(Some),
        Some(false) => Ok(None),
        None => Err(Problem::Failed("search_path names no schema that the user may use".into())),
    }
}

pub(super) async fn session(link: &mut PgConnection) -> Result<Session, Problem> {
    let sql = format!("SELECT {SESSION} FROM pg_stat_activity WHERE pid = pg_backend_pid()");
    Ok(sqlx::query_scalar(AssertSqlSafe(sql)).fetch_one(link).await?)
}

/// Ends an earlier session of our own, if it has not noticed that we are gone. One that is still
/// committing is left to finish, as it may be waiting for a synchronous replica.
pub(super) async fn end(link: &mut PgConnection, session: &Session) -> Result<(), Problem> {
    let sql = format!(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
         WHERE {SESSION} = $1 AND wait_event_type = 'Client'"
    );
    sqlx::query(AssertSqlSafe(sql)).bind(session).execute(link).await?;
    Ok(())
}

pub(super) async fn any_of(
    link: &mut PgConnection,
    table: &Table,
    column: usize,
    values: &[Value],
) -> Result<Vec<Cells>, Problem> {
    let Column { name, kind, .. } = table.columns[column];
    let sql = format!("{} WHERE {name} = ANY($1)", select(table));
    let rows = bind(sqlx::query(AssertSqlSafe(sql)), kind, values.iter()).fetch_all(link).await?;
    rows.iter().map(|row| decode(row, table.columns)).collect()
}

pub(super) async fn within(
    link: &mut PgConnection,
    table: &Table,
    column: usize,
    spans: &[Range<Vec<u8>>],
    limit: usize,
) -> Result<Vec<Cells>, Problem> {
    let name = table.columns[column].name;
    let filter = format!("{name} >= span.low AND {name} < span.high ORDER BY {name} LIMIT {limit}");
    let sql = format!(
        "SELECT hits.* FROM unnest($1, $2) AS span (low, high), LATERAL ({} WHERE {filter}) AS hits",
        select(table)
    );
    let (lows, highs): (Vec<_>, Vec<_>) =
        spans.iter().map(|it| (it.start.clone(), it.end.clone())).unzip();
    let rows = sqlx::query(AssertSqlSafe(sql)).bind(lows).bind(highs).fetch_all(link).await?;
    rows.iter().map(|row| decode(row, table.columns)).collect()
}

/// Returns how many rows it has updated.
pub(super) async fn write(link: &mut PgConnection, write: Write) -> Result<u64, Problem> {
    let Write { table, deletes, updates, inserts } = write;
    let (name, columns, keys) = (table.name, table.columns, &table.columns[..table.key_columns]);
    let (set, matches) = assignments(table);

    let delete = |given| format!("DELETE FROM {name} USING {given} WHERE {matches}");
    with_arrays(link, &deletes, keys, delete).await?;
    let update = |given| format!("UPDATE {name} SET {set} FROM {given} WHERE {matches}");
    let updated = with_arrays(link, &updates, columns, update).await?;
    let insert = |given| format!("INSERT INTO {name} ({}) SELECT * FROM {given}", names(columns));
    with_arrays(link, &inserts, columns, insert).await?;
    Ok(updated)
}

/// Runs the statement that `sql` makes of a table of the rows.
async fn with_arrays(
    link: &mut PgConnection,
    rows: &[impl AsRef<[Value]>],
    columns: &[Column],
    sql: impl Fn(String) -> String,
) -> Result<u64, Problem> {
    if rows.is_empty() {
        return Ok(0);
    }
    let list = |prefix: &str| {
        (1..=columns.len()).map(|place| format!("{prefix}{place}")).collect::<Vec<_>>().join(", ")
    };
    let sql = sql(format!("unnest({}) AS given ({})", list("$"), list("column")));
    let mut query = sqlx::query(AssertSqlSafe(sql));
    for (place, column) in columns.iter().enumerate() {
        query = bind(query, column.kind, rows.iter().map(|row| &row.as_ref()[place]));
    }
    Ok(query.execute(link).await?.rows_affected())
}

fn bind<'v>(
    query: Query<'static, Postgres, PgArguments>,
    kind: Kind,
    values: impl Iterator<Item = &'v Value>,
) -> Query<'static, Postgres, PgArguments> {
    match kind {
        Kind::Integer => query.bind(values.map(i64::from_value).collect::<Vec<_>>()),
        Kind::Text => query.bind(values.map(String::from_value).collect::<Vec<_>>()),
        Kind::Bytes => query.bind(values.map(Vec::<u8>::from_value).collect::<Vec<_>>()),
    }
}
