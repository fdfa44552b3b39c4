//! What goes wrong with a database, and what to do about it.

use std::time::Duration;

use sqlx::postgres::PgDatabaseError;

use super::Database;
use crate::store::StoreError;

/// Why a database cannot be used for something.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe them")]
pub enum Problem {
    #[error(
        "there is no realm here; name the right data folder or database, in a cluster a realm node's"
    )]
    Missing,
    #[error("this is not a realm, and has been left as it is; name a realm or an empty database")]
    Foreign,
    #[error("it is damaged ({0}); restore a backup with `throng db restore --replace`")]
    Damaged(String),
    #[error(
        "it needs throng {0} or later, and has been left as it is; upgrade, or restore an older backup into an empty database"
    )]
    TooNew(String),
    #[error("its schema is that of throng {0}; run `throng db migrate`, or use that release")]
    Outdated(String),
    #[error("throng {0} has added to its schema, which this release would drop; use that release")]
    WouldDrop(String),
    #[error("the module {0} cannot use it, and it has been left as it is: {1}; correct the module")]
    Module(&'static str, String),
    #[error(
        "its tables of the module {0} are those of an earlier release; run `throng db migrate`"
    )]
    ModuleOutdated(&'static str),
    #[error("another server or `throng db` command is using this database; stop that first")]
    InUse,
    #[error(
        "it holds a realm already; name an empty database, or use `throng db restore --replace`"
    )]
    NotEmpty,
    #[error("it exists already; choose a new name")]
    Exists,
    #[error(
        "its books do not balance ({0}), so it has not been used; `throng db verify` lists what is wrong"
    )]
    Unbalanced(String),
    #[error("the copy differs from its source, and has been discarded; check the disks")]
    Differs,
    #[error("its encoding is {0}; make one with `createdb --encoding UTF8 --template template0`")]
    Encoding(String),
    #[error("a row is not valid ({0}); correct it, or restore a backup")]
    BadRow(String),
    #[error("{0}")]
    Failed(String),
}

/// A [`Problem`] with its database. It is shown as one line with the cause and the cure.
#[derive(Debug, thiserror::Error)]
#[error("{database}: {problem}{}", self.cure())]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct DatabaseError {
    pub database: Database,
    pub problem: Problem,
}

impl DatabaseError {
    fn cure(&self) -> &'static str {
        match (&self.problem, self.database.path()) {
            (Problem::Failed(_), Some(_)) => {
                "; check that its folder can be written to and has room, and that no other program has it locked"
            }
            (Problem::Failed(_), None) => {
                "; check that PostgreSQL runs there, that the database exists, and that the user may log in and create tables"
            }
            _ => "",
        }
    }
}

impl Database {
    pub(super) fn blame<P: Into<Problem>>(&self, problem: P) -> DatabaseError {
        DatabaseError { database: self.clone(), problem: problem.into() }
    }
}

impl From<sqlx::Error> for Problem {
    fn from(error: sqlx::Error) -> Self {
        const CORRUPT: u32 = 11;
        const TOO_BIG: u32 = 18;
        const CONSTRAINT: u32 = 19;
        const MISMATCH: u32 = 20;
        const NOT_A_DATABASE: u32 = 26;

        let cause = cause(&error);
        let sqlx::Error::Database(error) = error else {
            let is_row = matches!(error, sqlx::Error::ColumnDecode { .. });
            return if is_row { Self::BadRow(cause) } else { Self::Failed(cause) };
        };
        if let Some(error) = error.try_downcast_ref::<PgDatabaseError>() {
            // The classes "data exception" and "integrity constraint violation".
            let is_row = matches!(error.code().get(..2), Some("22" | "23"));
            return if is_row { Self::BadRow(cause) } else { Self::Failed(cause) };
        }
        match error.code().and_then(|code| code.parse::<u32>().ok()).map(|code| code & 0xff) {
            Some(TOO_BIG | CONSTRAINT | MISMATCH) => Self::BadRow(cause),
            Some(CORRUPT) => Self::Damaged(cause),
            Some(NOT_A_DATABASE) => Self::Foreign,
            _ => Self::Failed(cause),
        }
    }
}

impl From<std::io::Error> for Problem {
    fn from(error: std::io::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

impl From<Problem> for StoreError {
    fn from(problem: Problem) -> Self {
        match problem {
            Problem::BadRow(cause) => Self::Rejected(cause),
            Problem::Missing => Self::Unavailable("the realm has vanished from it".into()),
            other => Self::Unavailable(other.to_string()),
        }
    }
}

/// The error without sqlx's preamble.
pub(super) fn cause(error: &sqlx::Error) -> String {
    match error {
        sqlx::Error::Database(error) => error.message().into(),
        sqlx::Error::Io(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
            "the connection was cut".into()
        }
        sqlx::Error::Io(error) => error.to_string(),
        sqlx::Error::Configuration(error) => error.to_string(),
        other => other.to_string(),
    }
}

/// Gives up on `work` when it takes too long.
pub(super) async fn within<T>(
    patience: Duration,
    work: impl Future<Output = Result<T, Problem>>,
) -> Result<T, Problem> {
    let silent = |_| Problem::Failed(format!("no answer within {} s", patience.as_secs()));
    tokio::time::timeout(patience, work).await.map_err(silent)?
}
