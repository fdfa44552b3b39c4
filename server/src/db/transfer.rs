//! `throng db backup`, `restore` and `copy`.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use serde_json::json;
use throng_realm::store::sql::{self, Copied, Database, IfOccupied, Problem};
use tracing::{info, warn};

use super::verify::report;
use crate::data_folder::DataFolder;
use crate::realm::Whereabouts;
use crate::report::Format;

#[derive(clap::Args)]
pub(super) struct Backup {
    /// The file to write, which must not exist
    file: PathBuf,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Args)]
pub(super) struct Restore {
    /// A file that `throng db backup` wrote
    file: PathBuf,
    /// Destroy the realm that is in the database now
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Args)]
pub(super) struct Copy {
    /// An empty database: a postgres:// URL, sqlite:FILE, or sqlite for the data folder's
    #[arg(long, value_name = "URL")]
    to: String,
    #[command(flatten)]
    format: Format,
}

pub(super) async fn backup(whereabouts: &Whereabouts, flags: &Backup) -> Result<()> {
    let (source, target) = (&whereabouts.database, Database::file(&flags.file));
    let copied = sql::backup(source, &flags.file).await?;
    print(flags.format, source, &target, &copied)?;
    if let Some(first) = copied.verified.findings.listed.first() {
        bail!(
            "{target}: it has been written, but its books do not balance ({first}) and it cannot be restored; keep your earlier backups"
        );
    }
    Ok(())
}

pub(super) async fn restore(whereabouts: &Whereabouts, flags: &Restore) -> Result<()> {
    let (source, target) = (Database::file(&flags.file), &whereabouts.database);
    if !flags.file.is_file() {
        bail!("{source}: there is no such file; name one that `throng db backup` wrote");
    }
    refuse_if_served(whereabouts)?;
    whereabouts.make_folder()?;
    let if_occupied = if flags.replace { IfOccupied::Replace } else { IfOccupied::Refuse };
    let copied = sql::restore(&flags.file, target, if_occupied).await.map_err(|error| {
        let is_backup = error.database == source;
        match error.problem {
            Problem::Missing | Problem::Foreign if is_backup => {
                anyhow!("{source}: this is no backup; name a file that `throng db backup` wrote")
            }
            Problem::Damaged(cause) if is_backup => {
                anyhow!("{source}: this backup is damaged ({cause}); use another")
            }
            Problem::Foreign if target.path().is_some() => {
                anyhow!("{target}: this is not a realm; to destroy it, add --replace")
            }
            _ => error.into(),
        }
    })?;
    whereabouts.remember_if_first()?;
    print(flags.format, &source, target, &copied)
}

pub(super) async fn copy(whereabouts: &Whereabouts, flags: &Copy) -> Result<()> {
    let source = &whereabouts.database;
    let target = Database::parse(&flags.to, whereabouts.folder())
        .map_err(|error| anyhow!("--to: {error}"))?;
    if target == *source {
        bail!("--to: the realm is in {source} already; name another database");
    }
    refuse_if_served(whereabouts)?;
    let copied = sql::copy(source, &target).await?;
    info!("the source is unchanged; to use the copy, start the server with its URL as --database");
    print(flags.format, source, &target, &copied)
}

/// A server that is reconnecting has no claim on its database for the moment.
fn refuse_if_served(whereabouts: &Whereabouts) -> Result<()> {
    let folder = whereabouts.folder();
    if whereabouts.is_remembered() && DataFolder::new(folder.into()).node().is_ok() {
        bail!("{}: a server is running on this data folder; stop it first", folder.display());
    }
    Ok(())
}

fn print(format: Format, source: &Database, target: &Database, copied: &Copied) -> Result<()> {
    if let left_out @ [_, ..] = copied.left_out.as_slice() {
        warn!(?left_out, "these tables and columns are not the realm's, and have not been copied");
    }
    let mut report = report(target, &copied.verified);
    report["source"] = json!(source.to_string());
    report["left_out"] = json!(copied.left_out);
    format.print(&report)
}
