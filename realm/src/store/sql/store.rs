//! Carries out the realm's jobs, and reconnects after any failure.

use tracing::warn;

use super::connection::{Claim, Link};
use super::error::within;
use super::limits::JOB_PATIENCE;
use super::{Access, Connection, Database, DatabaseError, MIGRATIONS, Problem, Schema};
use super::{postgres, sqlite};
use crate::store::{Found, Job, StoreError};

/// What to do with a database that holds no realm yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum IfMissing {
    Create,
    Refuse,
}

/// The one writer of a database.
pub struct SqlStore {
    database: Database,
    /// It is taken out for each job and put back only after success, so a job that fails or is
    /// cancelled leaves no transaction open.
    writer: Option<Writer>,
    /// The last of our PostgreSQL sessions that held the claim.
    session: Option<postgres::Session>,
    _claim: Claim,
}

struct Writer {
    connection: Connection,
    is_in_transaction: bool,
    /// Without the claim it only reads, which lets the realm find out that it has been deposed.
    has_claim: bool,
    files: Option<sqlite::Identity>,
}

impl SqlStore {
    /// Claims a database, and runs the migrations that are due.
    pub async fn open(database: &Database, if_missing: IfMissing) -> Result<Self, DatabaseError> {
        Self::try_open(database, if_missing).await.map_err(|problem| database.blame(problem))
    }

    async fn try_open(database: &Database, if_missing: IfMissing) -> Result<Self, Problem> {
        if if_missing == IfMissing::Refuse {
            Schema::peek(database).await?.ok_or(Problem::Missing)?;
        }
        let (mut connection, _claim) = Connection::claim(database).await?;
        connection.migrate(MIGRATIONS).await?;
        let mut session = None;
        if let Link::Postgres(link) = &mut connection.link {
            session = Some(postgres::session(link).await?);
            if connection.texts("SHOW fsync").await? == ["off"] {
                warn!("PostgreSQL has fsync off, so a power cut can destroy the realm; turn it on");
            }
        }
        let writer = Some(Writer::new(connection, database, true).await?);
        Ok(Self { database: database.clone(), writer, session, _claim })
    }

    /// Does a job, or fails within 15 seconds.
    pub async fn carry_out(&mut self, job: Job) -> Result<Found, StoreError> {
        Ok(within(JOB_PATIENCE, self.work(job)).await?)
    }

    /// Gives the database up. SQLite's is then one file.
    pub async fn close(self) {
        if let Some(writer) = self.writer {
            writer.connection.close().await;
        }
    }

    async fn work(&mut self, job: Job) -> Result<Found, Problem> {
        let mut writer = match self.writer.take() {
            Some(writer) => writer,
            None => self.reconnect().await.map_err(|problem| match problem {
                Problem::BadRow(cause) => Problem::Failed(cause),
                other => other,
            })?,
        };
        let found = writer.work(job, &self.database).await;
        match found {
            Ok(_) => self.writer = Some(writer),
            Err(_) => writer.connection.close().await,
        }
        found
    }

    async fn reconnect(&mut self) -> Result<Writer, Problem> {
        if self.database.path().is_some() {
            // Opening it for writing would change a file that somebody has put in its place.
            Schema::peek(&self.database).await?.ok_or(Problem::Missing)?;
        }
        let (mut connection, mut has_claim) =
            (Connection::open(&self.database, Access::Write).await?, true);
        if let (Link::Postgres(link), Some(session)) = (&mut connection.link, &mut self.session) {
            postgres::end(link, session).await?;
            match postgres::try_lock(link).await? {
                Some(new) => *session = new,
                None => has_claim = false,
            }
        }
        connection.current_schema().await?;
        Writer::new(connection, &self.database, has_claim).await
    }
}

impl Writer {
    async fn new(
        mut connection: Connection,
        database: &Database,
        has_claim: bool,
    ) -> Result<Self, Problem> {
        // The realm would take a missing row for a fresh start, and give out old ids again.
        if connection.texts("SELECT 'here' FROM realm WHERE id = 0").await?.is_empty() {
            return Err(Problem::Damaged("the table realm has lost its row".into()));
        }
        let files = database.path().and_then(sqlite::identity);
        Ok(Self { connection, is_in_transaction: false, has_claim, files })
    }

    async fn work(&mut self, job: Job, database: &Database) -> Result<Found, Problem> {
        if !self.is_in_transaction {
            self.check_files(database)?;
            self.connection.begin_writing().await?;
            self.is_in_transaction = true;
        }
        let mut found = Found::new();
        match job {
            Job::Read(reads) => {
                for read in &reads {
                    let rows = self.connection.read(read).await?;
                    found.extend(rows.into_iter().map(|cells| (read.table, cells)));
                }
            }
            Job::Commit(_) if !self.has_claim => return Err(Problem::InUse),
            Job::Commit(writes) => {
                for write in writes {
                    self.connection.write(write).await?;
                }
                self.connection.run("COMMIT").await?;
                self.is_in_transaction = false;
                self.check_files(database)?;
            }
        }
        Ok(found)
    }

    fn check_files(&self, database: &Database) -> Result<(), Problem> {
        if database.path().and_then(sqlite::identity) != self.files {
            return Err(Problem::Failed("its files have been moved or deleted".into()));
        }
        Ok(())
    }
}
