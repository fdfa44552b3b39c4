//! One consistent state of a realm, which is read while its server goes on writing.

use std::hash::{DefaultHasher, Hash, Hasher};

use futures_util::TryStreamExt;

use super::migrations::VERSIONS;
use super::modules::MODULE_VERSIONS;
use super::{Access, Connection, Database, DatabaseError, Problem, Schema};
use crate::ledger::{Audit, Findings};
use crate::limits::LISTED_PROBLEMS;
use crate::rows::{Head, Row};
use crate::store::TABLES;

/// A realm as it was when this was opened. It takes no lock that a writer waits for.
pub struct Snapshot {
    pub(super) connection: Connection,
    pub(super) database: Database,
    pub(super) schema: Schema,
}

/// What checking a whole realm has found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verified {
    /// Its schema.
    pub schema: Schema,
    /// Those of the audit, and those of SQLite's check of its own file.
    pub findings: Findings,
    /// The rows of all tables.
    pub rows: u64,
    /// It is the same for the same rows, in either engine, within one process.
    pub(super) digest: u64,
}

impl Snapshot {
    /// Connects to a realm.
    pub async fn open(database: &Database) -> Result<Self, DatabaseError> {
        Self::try_open(database).await.map_err(|problem| database.blame(problem))
    }

    async fn try_open(database: &Database) -> Result<Self, Problem> {
        if database.path().is_some() {
            Schema::peek(database).await?.ok_or(Problem::Missing)?;
        }
        let mut connection = Connection::open(database, Access::Read).await?;
        let postgres = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";
        connection.run(connection.choose("BEGIN", postgres)).await?;
        let schema = connection.current_schema().await?;
        Ok(Self { connection, database: database.clone(), schema })
    }

    /// Reads every row, and checks the books.
    pub async fn verify(&mut self) -> Result<Verified, DatabaseError> {
        self.connection.verify().await.map_err(|problem| self.database.blame(problem))
    }

    /// Unlike dropping it, this waits until the connection has ended.
    pub async fn close(self) {
        self.connection.close().await;
    }

    /// The tables and the columns in it that this release does not know.
    pub(super) async fn unknown(&mut self) -> Result<Vec<String>, Problem> {
        let of_modules = self.connection.module_tables().await?;
        let unknown = |name: String| {
            let (table, column) = name.split_once('.')?;
            match TABLES
                .iter()
                .chain(&of_modules)
                .chain([&VERSIONS, &MODULE_VERSIONS])
                .find(|known| known.name == table)
            {
                Some(known) if known.columns.iter().any(|it| it.name == column) => None,
                Some(_) => Some(name),
                None => Some(table.into()),
            }
        };
        let mut names: Vec<_> =
            self.connection.columns().await?.into_iter().filter_map(unknown).collect();
        names.sort();
        names.dedup();
        Ok(names)
    }
}

impl Verified {
    pub(super) fn balanced(self) -> Result<Self, Problem> {
        match self.findings.listed.first() {
            Some(first) => Err(Problem::Unbalanced(first.clone())),
            None => Ok(self),
        }
    }
}

impl Connection {
    /// Checks what the open transaction sees.
    pub(super) async fn verify(&mut self) -> Result<Verified, Problem> {
        let (schema, mut flaws) = (self.current_schema().await?, Vec::new());
        if let Some(check) = self.choose(Some("PRAGMA integrity_check"), None) {
            let lines = self.texts(check).await?.into_iter().filter(|line| line != "ok");
            flaws.extend(lines.map(|line| format!("the file is damaged: {line}")));
        }

        let (mut audit, mut digest) = (Audit::default(), DefaultHasher::new());
        let (mut rows, mut heads) = (0, 0);
        let is_audited = |number| Audit::tables().any(|table| table.number == number);
        let others = TABLES.iter().copied().filter(|table| !is_audited(table.number));
        for table in
            Audit::tables().chain(others).chain(self.module_tables().await?).collect::<Vec<_>>()
        {
            let mut scan = self.scan(table);
            while let Some(cells) = scan.try_next().await? {
                audit.take(table, &cells);
                (table.name, &cells).hash(&mut digest);
                rows += 1;
                heads += u64::from(table.number == Head::TABLE.number);
            }
        }
        if heads != 1 {
            flaws.push(format!("the table realm has {heads} rows, and not one"));
        }

        let mut findings = audit.finish();
        findings.problems += flaws.len() as u64;
        findings.listed.splice(..0, flaws);
        findings.listed.truncate(LISTED_PROBLEMS);
        Ok(Verified { schema, findings, rows, digest: digest.finish() })
    }
}
