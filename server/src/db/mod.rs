//! `throng db`: an operator's work on the realm's database.

mod history;
mod import;
mod transfer;
mod verify;

use std::path::PathBuf;

use anyhow::Result;

use serde_json::json;
use throng_realm::store::sql::{self, MIGRATIONS, Schema};

pub(crate) use self::history::DEFAULT_PAGE;
use crate::config::{self, Config};
use crate::realm::{Whereabouts, runtime};
use crate::report::Format;

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(subcommand)]
    command: Command,
    /// Take the data folder and the database from the server's TOML file
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The server's data folder [default: throng-data]
    #[arg(long, global = true, value_name = "DIR")]
    data: Option<PathBuf>,
    /// A postgres:// URL, sqlite:FILE, or sqlite [default: the one that the data folder remembers]
    #[arg(long, global = true, value_name = "URL")]
    database: Option<String>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Bring the schema up to this release, as a server does when it starts
    Migrate(Format),
    /// Check that the books balance; the server may be running
    Verify(verify::Flags),
    /// Write the realm to one new file; the server may be running
    Backup(transfer::Backup),
    /// Put the realm of a backup into the database
    Restore(transfer::Restore),
    /// Copy the realm into an empty database, such as from SQLite to PostgreSQL
    Copy(transfer::Copy),
    /// Take in accounts, characters and holdings from another server; this one must be stopped
    Import(import::Flags),
    /// Look up a holder, an item or a transaction in the journal
    History(history::Flags),
}

pub(crate) fn run(flags: &Flags) -> Result<()> {
    let Flags { config, data, database, .. } = flags;
    let config =
        Config::load(config::Flags::of_realm(config.clone(), data.clone(), database.clone()))?;
    let whereabouts = Whereabouts::find(&config)?;
    runtime()?.block_on(async {
        match &flags.command {
            Command::Migrate(format) => migrate(&whereabouts, *format).await,
            Command::Verify(flags) => verify::run(&whereabouts, flags).await,
            Command::Backup(flags) => transfer::backup(&whereabouts, flags).await,
            Command::Restore(flags) => transfer::restore(&whereabouts, flags).await,
            Command::Copy(flags) => transfer::copy(&whereabouts, flags).await,
            Command::Import(flags) => import::run(config, flags).await,
            Command::History(flags) => history::run(&whereabouts, flags).await,
        }
    })
}

async fn migrate(whereabouts: &Whereabouts, format: Format) -> Result<()> {
    let database = &whereabouts.database;
    let before = Schema::of(database).await?;
    let version_before = before.as_ref().map_or(0, |schema| schema.version);
    whereabouts.make_folder()?;
    let schema = match before
        .filter(|schema| schema.version >= MIGRATIONS.len() && schema.modules_due == 0)
    {
        Some(schema) => schema,
        None => sql::migrate(database, MIGRATIONS).await?,
    };
    whereabouts.remember_if_first()?;
    format.print(&json!({
        "database": database.to_string(),
        "applied": schema.version.saturating_sub(version_before),
        "schema_version": schema.version,
        "oldest_release": schema.oldest_release,
    }))
}
