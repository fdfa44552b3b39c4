//! The realm in SQLite or PostgreSQL. Everything here needs a Tokio runtime.

mod connection;
mod database;
mod draft;
mod error;
mod inquiries;
mod journal;
mod limits;
mod migrations;
mod modules;
mod postgres;
mod snapshot;
mod sqlite;
mod standby;
mod store;
mod transfer;

pub use self::connection::{Access, Connection};
pub use self::database::{BadUrl, Database};
pub use self::error::{DatabaseError, Problem};
pub use self::inquiries::{Flow, Namesake};
pub use self::journal::{Entry, Extract, Line, Question, Subject, Unknown};
pub use self::migrations::{MIGRATIONS, Migration, Schema, migrate};
pub use self::snapshot::{Snapshot, Verified};
pub use self::standby::Standby;
pub use self::store::{IfMissing, SqlStore};
pub use self::transfer::{Copied, IfOccupied, backup, copy, restore};
