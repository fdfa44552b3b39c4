//! Watches a realm's pulse in PostgreSQL, and takes the database over.

use std::time::Duration;

use super::database::Engine;
use super::error::within;
use super::postgres::LOCK_CLASS;
use super::{Access, Connection, Database, DatabaseError, Problem};
use crate::Halt;
use crate::cluster::numbered;
use crate::rows::Head;

/// The name that the sessions of a cluster's realms go by. No other is ever ended by a standby.
const APPLICATION: &str = "throng realm";
/// A standby must not be the last to notice that the database is back.
const PATIENCE: Duration = Duration::from_secs(2);

/// A connection that looks at a realm from outside. After a failure it makes a new one.
pub struct Standby {
    database: Database,
    connection: Option<Connection>,
}

impl Standby {
    /// There is none for SQLite.
    pub fn new(database: &Database) -> Option<Self> {
        let Engine::Postgres(options) = &database.engine else { return None };
        let engine = Engine::Postgres(options.clone().application_name(APPLICATION).into());
        Some(Self { database: Database { engine, ..database.clone() }, connection: None })
    }

    /// The database, as a realm that can be taken over opens it.
    pub fn database(&self) -> &Database {
        &self.database
    }

    /// The realm's pulse, which is zero in an empty database, and whether any session is its writer.
    pub async fn look(&mut self) -> Result<(u64, bool), DatabaseError> {
        let is_held = !self.ask(&format!("SELECT 'held' {}", writers())).await?.is_empty();
        Ok((self.read_head("pulse").await?, is_held))
    }

    /// Why the realm with that number could never take this database over, if it could not.
    pub async fn misfit(&mut self, number: u8) -> Result<Option<Halt>, DatabaseError> {
        let last_character = self.read_head("last_character").await?;
        Ok(numbered(Head { last_character, ..Head::default() }, number).err())
    }

    /// Ends the writer's session, if it is a realm's and PostgreSQL is only waiting for it. So a
    /// migration, a commit that waits for a replica and a `throng db` command are left to finish.
    pub async fn depose(&mut self) -> Result<(), DatabaseError> {
        let sql = format!(
            "SELECT pg_terminate_backend(pid)::text {} AND application_name = '{APPLICATION}' AND wait_event_type = 'Client'",
            writers()
        );
        self.ask(&sql).await.map(drop)
    }

    async fn read_head(&mut self, column: &str) -> Result<u64, DatabaseError> {
        if self.ask("SELECT 'here' WHERE to_regclass('realm') IS NOT NULL").await?.is_empty() {
            return Ok(0);
        }
        let values = self.ask(&format!("SELECT {column}::text FROM realm")).await?;
        Ok(values.first().and_then(|it| it.parse().ok()).unwrap_or(0))
    }

    async fn ask(&mut self, sql: &str) -> Result<Vec<String>, DatabaseError> {
        let work = async {
            let mut connection = match self.connection.take() {
                Some(connection) => connection,
                None => Connection::open(&self.database, Access::Read).await?,
            };
            let texts = connection.texts(sql).await?;
            self.connection = Some(connection);
            Ok::<_, Problem>(texts)
        };
        within(PATIENCE, work).await.map_err(|problem| self.database.blame(problem))
    }
}

/// An advisory lock with two keys shows them as `classid` and `objid`.
fn writers() -> String {
    format!(
        "FROM pg_locks JOIN pg_stat_activity USING (pid)
        WHERE locktype = 'advisory' AND granted AND classid = {LOCK_CLASS} AND objsubid = 2
        AND objid = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
    )
}
