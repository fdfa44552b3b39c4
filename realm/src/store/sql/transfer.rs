//! Moves a whole realm: to a backup, from one, or to another database. Each takes place whole or
//! not at all, and only once what has been written has been read back and verified.

use std::path::Path;

use futures_util::TryStreamExt;

use super::draft::Draft;
use super::limits::ROWS_PER_COPY;
use super::{Connection, Database, DatabaseError, MIGRATIONS, Problem, Schema};
use super::{Snapshot, Verified, sqlite};
use crate::rows::{Head, Row};
use crate::store::TABLES;

/// A realm that has been written somewhere.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Copied {
    /// What is there now.
    pub verified: Verified,
    /// The tables and the columns of the source that are not the realm's, and were not copied.
    /// From SQLite to SQLite everything is.
    pub left_out: Vec<String>,
}

/// What to do with a database that has something in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum IfOccupied {
    Refuse,
    Replace,
}

/// Writes a realm, whose server may be running, to a new SQLite file.
///
/// One whose books do not balance is written too, as it may be all that there is: see the findings.
pub async fn backup(source: &Database, file: &Path) -> Result<Copied, DatabaseError> {
    let target = Database::file(file);
    let (path, blame) = (target.path().unwrap_or(file), |problem| target.blame(problem));
    if path.symlink_metadata().is_ok() {
        return Err(blame(Problem::Exists));
    }
    let mut snapshot = Snapshot::open(source).await?;
    let left_out = snapshot.left_out_of(&target).await?;
    let expected = match source.path() {
        // Its server may commit again before the file is cloned.
        Some(_) => None,
        None => Some(snapshot.verify().await?),
    };
    let (draft, verified) = draft(snapshot, path, expected).await.map_err(blame)?;
    draft.publish(path).map_err(blame)?;
    Ok(Copied { verified, left_out })
}

/// Puts the realm of a backup into a database that no server is using.
pub async fn restore(
    file: &Path,
    target: &Database,
    if_occupied: IfOccupied,
) -> Result<Copied, DatabaseError> {
    let source = Database::file(file).with_modules(&target.modules);
    let schema = Schema::of(&source).await?.ok_or_else(|| source.blame(Problem::Missing))?;
    if schema.version >= MIGRATIONS.len() && schema.modules_due == 0 {
        return install(&source, target, if_occupied).await;
    }
    let migrated = async {
        let draft = Draft::beside(target.path().or(source.path()).unwrap_or(file), target)?;
        draft.clone_file(source.path().unwrap_or(file)).await?;
        draft.build(None).await.map(|()| draft)
    };
    let draft = migrated.await.map_err(|problem| source.blame(problem))?;
    install(&draft.database(), target, if_occupied).await
}

/// Puts a realm into an empty database. No server may be using either.
pub async fn copy(source: &Database, target: &Database) -> Result<Copied, DatabaseError> {
    Schema::of(source).await?.ok_or_else(|| source.blame(Problem::Missing))?;
    let (holder, _claim) = Connection::claim(source).await.map_err(|it| source.blame(it))?;
    let copied =
        install(source, &target.clone().with_modules(&source.modules), IfOccupied::Refuse).await;
    holder.close().await;
    copied
}

async fn install(
    source: &Database,
    target: &Database,
    if_occupied: IfOccupied,
) -> Result<Copied, DatabaseError> {
    let mut snapshot = Snapshot::open(source).await?;
    let left_out = snapshot.left_out_of(target).await?;
    let expected = snapshot.verify().await?.balanced().map_err(|problem| source.blame(problem))?;
    let verified = match target.path() {
        Some(path) => install_file(snapshot, path, expected, if_occupied).await,
        None => install_rows(snapshot, target, expected, if_occupied).await,
    };
    Ok(Copied { verified: verified.map_err(|problem| target.blame(problem))?, left_out })
}

async fn install_file(
    source: Snapshot,
    path: &Path,
    expected: Verified,
    if_occupied: IfOccupied,
) -> Result<Verified, Problem> {
    let path = &sqlite::beside(path, "");
    let (target, _lock) = (Database::file(path), sqlite::lock(path)?);
    if if_occupied == IfOccupied::Refuse && Schema::peek(&target).await?.is_some() {
        let mut old = Connection::open(&target, super::Access::Read).await?;
        let vacant = old.check_vacant().await;
        old.close().await;
        vacant?;
    }
    let (draft, verified) = draft(source, path, Some(expected)).await?;
    draft.replace(path).await?;
    Ok(verified)
}

async fn install_rows(
    mut source: Snapshot,
    target: &Database,
    expected: Verified,
    if_occupied: IfOccupied,
) -> Result<Verified, Problem> {
    let (mut connection, _claim) = Connection::claim(target).await?;
    connection
        .run("BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL enable_seqscan = on")
        .await?;
    let schema = connection.apply(MIGRATIONS).await?;
    if schema.version > MIGRATIONS.len() {
        return Err(Problem::WouldDrop(schema.release));
    } else if if_occupied == IfOccupied::Refuse {
        connection.check_vacant().await?;
    }
    connection.take_rows_of(&mut source).await?;
    let verified = same(connection.verify().await?, Some(expected))?;
    connection.run("COMMIT").await?;
    connection.close().await;
    source.close().await;
    Ok(verified)
}

async fn draft(
    mut source: Snapshot,
    path: &Path,
    expected: Option<Verified>,
) -> Result<(Draft, Verified), Problem> {
    let (draft, database) = (Draft::beside(path, &source.database)?, source.database.clone());
    if let Some(file) = database.path() {
        source.close().await;
        draft.clone_file(file).await?;
    } else {
        draft.build(Some(&mut source)).await?;
        source.close().await;
    }
    let verified = same(draft.verify().await?, expected)?;
    Ok((draft, verified))
}

fn same(copy: Verified, source: Option<Verified>) -> Result<Verified, Problem> {
    let differs = |it: Verified| it.digest != copy.digest || it.findings != copy.findings;
    if source.is_some_and(differs) { Err(Problem::Differs) } else { Ok(copy) }
}

impl Snapshot {
    /// Fails if some of that may be the realm's own, from a later release.
    async fn left_out_of(&mut self, target: &Database) -> Result<Vec<String>, DatabaseError> {
        if self.database.path().is_some() && target.path().is_some() {
            return Ok(Vec::new());
        } else if self.schema.version > MIGRATIONS.len() {
            return Err(self.database.blame(Problem::WouldDrop(self.schema.release.clone())));
        }
        self.unknown().await.map_err(|problem| self.database.blame(problem))
    }
}

impl Connection {
    /// A realm is vacant if all that has happened to it is that a server ran on it.
    async fn check_vacant(&mut self) -> Result<(), Problem> {
        for table in TABLES {
            let filter = if table.number == Head::TABLE.number {
                "WHERE last_account <> 0 OR last_transaction <> 0"
            } else {
                ""
            };
            let sql = format!("SELECT 'row' FROM {} {filter} LIMIT 1", table.name);
            if !self.texts(&sql).await?.is_empty() {
                return Err(Problem::NotEmpty);
            }
        }
        Ok(())
    }

    /// Replaces its rows, within the caller's transaction.
    pub(super) async fn take_rows_of(&mut self, source: &mut Snapshot) -> Result<(), Problem> {
        for table in TABLES.iter().chain(&self.module_tables().await?) {
            // After a TRUNCATE, a reader that began before it would see an empty table.
            self.run(&format!("DELETE FROM {}", table.name)).await?;
        }
        for table in TABLES.iter().chain(&source.connection.module_tables().await?) {
            let mut batches = source.connection.scan(table).try_chunks(ROWS_PER_COPY);
            while let Some(rows) = batches.try_next().await.map_err(|error| error.1)? {
                self.insert(table, rows).await?;
            }
        }
        Ok(())
    }
}
