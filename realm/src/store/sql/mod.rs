//! The realm in SQLite or PostgreSQL. Everything here needs a Tokio runtime.

mod connection;
mod database;
mod error;
mod limits;
mod migrations;
mod postgres;
mod sqlite;
mod store;

pub use self::connection::{Access, Connection};
pub use self::database::{BadUrl, Database};
pub use self::error::{DatabaseError, Problem};
pub use self::migrations::{MIGRATIONS, Migration, Schema, migrate};
pub use self::store::{IfMissing, SqlStore};
