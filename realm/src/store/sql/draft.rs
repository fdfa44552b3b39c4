//! A realm in a temporary SQLite file, which gets its name only once it is whole.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;

use tempfile::TempPath;

use super::connection::Link;
use super::{Access, Connection, Database, MIGRATIONS, Problem, Snapshot, Verified, sqlite};

/// Only its owner can read it, and it is deleted when it is dropped.
pub(super) struct Draft(TempPath, Database);

impl Draft {
    /// An empty file in the folder of `path`, for a realm with the modules of `like`.
    pub fn beside(path: &Path, like: &Database) -> Result<Self, Problem> {
        let mut builder = tempfile::Builder::new();
        let file = builder.prefix(".throng-draft-").tempfile_in(path.parent().unwrap_or(path))?;
        let database = Database::file(file.path()).with_modules(&like.modules);
        Ok(Self(file.into_temp_path(), database))
    }

    pub fn database(&self) -> Database {
        self.1.clone()
    }

    /// Fills it with the latest state of a SQLite database, with all that is in that.
    pub async fn clone_file(&self, source: &Path) -> Result<(), Problem> {
        let mut link = sqlite::connect(source, Access::Read).await?;
        let vacuum = sqlx::query("VACUUM INTO ?").bind(self.0.to_string_lossy());
        let done = vacuum.execute(&mut link).await;
        Connection::new(Link::Sqlite(link), &self.1).close().await;
        Ok(done.map(drop)?)
    }

    /// Migrates it, and adds the rows of `source`.
    pub async fn build(&self, source: Option<&mut Snapshot>) -> Result<(), Problem> {
        let mut connection = Connection::open(&self.database(), Access::Write).await?;
        let built = async {
            // One that fails is thrown away, and one that is kept is synced.
            connection.run("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN").await?;
            connection.apply(MIGRATIONS).await?;
            if let Some(source) = source {
                connection.take_rows_of(source).await?;
            }
            connection.run("COMMIT").await
        };
        let built = built.await;
        connection.close().await;
        built
    }

    pub async fn verify(&self) -> Result<Verified, Problem> {
        let mut connection = Connection::open(&self.database(), Access::Read).await?;
        let verified = connection.verify().await;
        connection.close().await;
        verified
    }

    /// Gives it a name that no file has.
    pub fn publish(self, path: &Path) -> Result<(), Problem> {
        File::open(&self.0)?.sync_all()?;
        self.0.persist_noclobber(path).map_err(|failed| match failed.error.kind() {
            ErrorKind::AlreadyExists => Problem::Exists,
            _ => failed.error.into(),
        })?;
        Ok(sqlite::sync_folder_of(path)?)
    }

    /// Puts it in the place of a database whose lock the caller holds.
    pub async fn replace(self, path: &Path) -> Result<(), Problem> {
        File::open(&self.0)?.sync_all()?;
        // The old log must be gone before the new file comes, or SQLite would replay it there.
        // Emptying it first keeps the old database whole until then, if it can be opened at all.
        match Connection::open(&Database::file(path), Access::Write).await {
            Ok(mut old) => {
                let emptied = old.empty_log().await;
                old.close().await;
                emptied.or_else(unless_lost)?;
            }
            Err(problem) => unless_lost(problem)?,
        }
        for suffix in ["-wal", "-shm", "-journal"] {
            match fs::remove_file(sqlite::beside(path, suffix)) {
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.into()),
                _ => {}
            }
        }
        sqlite::sync_folder_of(path)?;
        self.0.persist(path).map_err(|failed| failed.error)?;
        Ok(sqlite::sync_folder_of(path)?)
    }
}

fn unless_lost(problem: Problem) -> Result<(), Problem> {
    match problem {
        Problem::Missing | Problem::Foreign | Problem::Damaged(_) => Ok(()),
        other => Err(other),
    }
}
